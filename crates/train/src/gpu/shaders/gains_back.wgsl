// Backward pass of layer norm with respect to its gains and biases. The gains' gradient is the sum over rows of
// gradient * normalized, and the biases' gradient is the sum over rows of gradient.
//
// Joined after common.wgsl.
// `item` is one vec4 of the gains together with the same vec4 of the biases. `part` is the partial sum that it belongs
// to, `v` is a vec4 within a row, and `row` is a token of the batch.

struct Params {
    first_group: u32,
    items: u32,
    // The index in `gradients` of the first partial sum.
    gradient_offset: u32,
    // The number of rows that each partial sum covers.
    rows_per_part: u32,
    // The distance in `gradients` from one partial sum to the next.
    part_stride: u32,
    // Nonzero to add to `gradients`, and zero to overwrite it.
    accumulate: u32,
    // The length of a row, in vec4s.
    row_vectors: u32,
}

@group(0) @binding(1) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(2) var<storage, read> normalized: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> gradients: array<vec4f>;

fn work(item: u32) {
    let part = item / params.row_vectors;
    let v = item % params.row_vectors;
    let at = params.gradient_offset + part * params.part_stride + v;
    var gains = select(vec4f(), gradients[at], params.accumulate != 0u);
    var biases = select(vec4f(), gradients[at + params.row_vectors], params.accumulate != 0u);
    for (var row = part * params.rows_per_part; row < (part + 1u) * params.rows_per_part; row++) {
        let upstream = gradient[row * params.row_vectors + v];
        gains += upstream * normalized[row * params.row_vectors + v];
        biases += upstream;
    }
    gradients[at] = gains;
    gradients[at + params.row_vectors] = biases;
}
