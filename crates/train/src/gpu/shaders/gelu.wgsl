// GELU, the MLP's activation function, applied elementwise.
//
// Joined after common.wgsl.
// `item` is a vec4, counted from `first_vector`.

struct Params {
    first_group: u32,
    items: u32,
    // The index in both arrays of the first vec4 to compute.
    first_vector: u32,
}

@group(0) @binding(1) var<storage, read> hidden: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4f>;

fn work(item: u32) {
    let x = hidden[params.first_vector + item];
    out[params.first_vector + item] = x * gelu_sigmoid(x);
}
