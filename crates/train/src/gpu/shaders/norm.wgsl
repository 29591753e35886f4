// Layer norm: normalizes each row of the residual stream to zero mean and unit variance, then applies the gains and
// biases. The backward pass needs the normalized rows and their inverse standard deviations, so these are saved in
// `normalized` and `scales`.
//
// Joined after common.wgsl.
// `item` is a row, counted from `first_row`. `v` is a vec4 within the row.

struct Params {
    first_group: u32,
    items: u32,
    // The first row to compute.
    first_row: u32,
    // The length of a row, in vec4s.
    row_vectors: u32,
    // The index in `weights` of the gains. The biases follow them.
    gain_offset: u32,
}

@group(0) @binding(1) var<storage, read> weights: array<vec4f>;
@group(0) @binding(2) var<storage, read> stream: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> normalized: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> scales: array<f32>;
@group(0) @binding(5) var<storage, read_write> out: array<vec4f>;

const EPSILON = 1e-5;

fn work(item: u32) {
    let row = params.first_row + item;
    let start = row * params.row_vectors;
    let width = f32(4u * params.row_vectors);
    var sums = vec4f();
    for (var v = 0u; v < params.row_vectors; v++) {
        sums += stream[start + v];
    }
    let mean = dot(sums, ONES) / width;
    var squares = vec4f();
    for (var v = 0u; v < params.row_vectors; v++) {
        let centred = stream[start + v] - mean;
        squares += centred * centred;
    }
    let scale = inverseSqrt(dot(squares, ONES) / width + EPSILON);
    scales[row] = scale;
    for (var v = 0u; v < params.row_vectors; v++) {
        let x = (stream[start + v] - mean) * scale;
        normalized[start + v] = x;
        out[start + v] = x * weights[params.gain_offset + v] + weights[params.gain_offset + params.row_vectors + v];
    }
}
