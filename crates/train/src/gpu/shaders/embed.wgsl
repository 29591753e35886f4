// An item is one vec4 of one row: the sum of its token's embedding and its position's.

struct Params {
    first_group: u32,
    items: u32,
    first_row: u32,
    vectors: u32,
    tokens: u32,
    sequences: u32,
    slots: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read> weights: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> stream: array<vec4f>;

fn work(item: u32) {
    let row = params.first_row + item / params.vectors;
    let v = item % params.vectors;
    let token = u32(input[params.tokens + row]);
    let position = params.slots + row / params.sequences;
    stream[row * params.vectors + v] = weights[token * params.vectors + v] + weights[position * params.vectors + v];
}
