// Copies values, rounding each to the nearest bfloat16 with ties to even. The results are still stored as f32.
//
// Joined after common.wgsl.
// `item` is the index of a vec4 in `rounded`.

struct Params {
    first_group: u32,
    items: u32,
    // The index in `exact` of the first vec4 to copy.
    first_vector: u32,
}

@group(0) @binding(1) var<storage, read> exact: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> rounded: array<vec4f>;

fn work(item: u32) {
    let bits = bitcast<vec4u>(exact[params.first_vector + item]);
    rounded[item] = bitcast<vec4f>((bits + 0x7fffu + ((bits >> vec4u(16)) & vec4u(1))) & vec4u(0xffff0000u));
}
