// An item is one vec4.

struct Params {
    first_group: u32,
    items: u32,
    first: u32,
}

@group(0) @binding(1) var<storage, read> hidden: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4f>;

fn work(item: u32) {
    let x = hidden[params.first + item];
    out[params.first + item] = x * gate(x);
}
