// Backward pass of layer norm with respect to its input. With g = gradient * gains, the input's gradient is
//     scale * (g - mean(g) - normalized * mean(g * normalized)).
// The result goes to `stream`, which holds the residual stream's gradient during the backward pass.
//
// Joined after common.wgsl.
// `row` is a token of the batch, and `v` is a vec4 within that row.

struct Params {
    first_group: u32,
    items: u32,
    // The length of a row, in vec4s.
    row_vectors: u32,
    // The index in `weights` of the gains. The biases follow them.
    gain_offset: u32,
    // Nonzero to add to `stream`, and zero to overwrite it.
    accumulate: u32,
}

@group(0) @binding(1) var<storage, read> weights: array<vec4f>;
@group(0) @binding(2) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(3) var<storage, read> normalized: array<vec4f>;
@group(0) @binding(4) var<storage, read> scales: array<f32>;
@group(0) @binding(5) var<storage, read_write> stream: array<vec4f>;

fn work(row: u32) {
    let start = row * params.row_vectors;
    var sums = vec4f();
    var products = vec4f();
    for (var v = 0u; v < params.row_vectors; v++) {
        let g = gradient[start + v] * weights[params.gain_offset + v];
        sums += g;
        products += g * normalized[start + v];
    }
    let mean = dot(sums, ONES) / f32(4u * params.row_vectors);
    let projection = dot(products, ONES) / f32(4u * params.row_vectors);
    let scale = scales[row];
    for (var v = 0u; v < params.row_vectors; v++) {
        let g = gradient[start + v] * weights[params.gain_offset + v];
        let projected = g - mean - normalized[start + v] * projection;
        stream[start + v] = projected * scale + select(vec4f(), stream[start + v], params.accumulate != 0u);
    }
}
