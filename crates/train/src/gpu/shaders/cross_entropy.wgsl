// An item is a row. It writes the row's loss, and turns its scores into their gradient.

struct Params {
    first_group: u32,
    items: u32,
    batch: u32,
    at: u32,
    answers: u32,
    symbols: u32,
    vectors: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> losses: array<f32>;
@group(0) @binding(3) var<storage, read_write> scores: array<vec4f>;

fn work(row: u32) {
    let start = row * params.vectors;
    let right = u32(input[params.answers + row]);
    let score = scores[start + right / 4u][right % 4u];
    losses[params.at + u32(input[3]) + row] = softmax(start, params.vectors, params.symbols, 1.0) - score;
    for (var v = 0u; v < params.vectors; v++) {
        let answer = vec4f(4u * v + vec4u(0, 1, 2, 3) == vec4u(right));
        scores[start + v] = (scores[start + v] - answer) / f32(params.batch);
    }
}
