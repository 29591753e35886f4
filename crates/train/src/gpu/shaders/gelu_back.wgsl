// An item is one vec4.

struct Params {
    first_group: u32,
    items: u32,
}

@group(0) @binding(1) var<storage, read> hidden: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> gradient: array<vec4f>;

fn work(item: u32) {
    let x = hidden[item];
    let share = gate(x);
    gradient[item] *= share + x * (GELU.x + 3.0 * GELU.y * x * x) * share * (1.0 - share);
}
