// Layer norm. An item is a row.

struct Params {
    first_group: u32,
    items: u32,
    first_row: u32,
    vectors: u32,
    at: u32,
}

@group(0) @binding(1) var<storage, read> weights: array<vec4f>;
@group(0) @binding(2) var<storage, read> stream: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> normal: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> scales: array<f32>;
@group(0) @binding(5) var<storage, read_write> out: array<vec4f>;

const EPSILON = 1e-5;

fn work(item: u32) {
    let row = params.first_row + item;
    let start = row * params.vectors;
    let width = f32(4u * params.vectors);
    var sums = vec4f();
    for (var v = 0u; v < params.vectors; v++) {
        sums += stream[start + v];
    }
    let mean = dot(sums, ONES) / width;
    var squares = vec4f();
    for (var v = 0u; v < params.vectors; v++) {
        let centred = stream[start + v] - mean;
        squares += centred * centred;
    }
    let scale = inverseSqrt(dot(squares, ONES) / width + EPSILON);
    scales[row] = scale;
    for (var v = 0u; v < params.vectors; v++) {
        let x = (stream[start + v] - mean) * scale;
        normal[start + v] = x;
        out[start + v] = x * weights[params.at + v] + weights[params.at + params.vectors + v];
    }
}
