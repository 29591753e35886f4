// An item is one vec4, which is rounded to the nearest bfloat16. A tie goes to the even one.

struct Params {
    first_group: u32,
    items: u32,
    first: u32,
}

@group(0) @binding(1) var<storage, read> exact: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> rounded: array<vec4f>;

fn work(item: u32) {
    let bits = bitcast<vec4u>(exact[params.first + item]);
    rounded[item] = bitcast<vec4f>((bits + 0x7fffu + ((bits >> vec4u(16)) & vec4u(1))) & vec4u(0xffff0000u));
}
