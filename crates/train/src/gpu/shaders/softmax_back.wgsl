// Backward pass of attention's softmax: turns the gradient of the probabilities into the gradient of the unscaled
// scores, in place. A masked key has probability zero, so its gradient is zero without further masking.
//
// Joined after common.wgsl.
// `row` is one query of one head, and `at` runs over the vec4s of that row.

struct Params {
    first_group: u32,
    items: u32,
    // The dimension of a head. Attention scores are divided by its square root.
    head_width: u32,
}

@group(0) @binding(1) var<storage, read> probabilities: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> gradient: array<vec4f>;

fn work(row: u32) {
    let start = row * CONTEXT / 4u;
    var products = vec4f();
    for (var at = start; at < start + CONTEXT / 4u; at++) {
        products += probabilities[at] * gradient[at];
    }
    let mean = dot(products, ONES);
    let scale = inverseSqrt(f32(params.head_width));
    for (var at = start; at < start + CONTEXT / 4u; at++) {
        gradient[at] = probabilities[at] * scale * (gradient[at] - mean);
    }
}
