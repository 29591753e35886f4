// Backward pass of GELU: multiplies `gradient` in place by GELU's derivative at `hidden`, the forward pass's input.
//
// Joined after common.wgsl.
// `item` is the index of a vec4 in both arrays.

struct Params {
    first_group: u32,
    items: u32,
}

@group(0) @binding(1) var<storage, read> hidden: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> gradient: array<vec4f>;

fn work(item: u32) {
    let x = hidden[item];
    let sigmoid = gelu_sigmoid(x);
    gradient[item] *= sigmoid + x * (GELU.x + 3.0 * GELU.y * x * x) * sigmoid * (1.0 - sigmoid);
}
