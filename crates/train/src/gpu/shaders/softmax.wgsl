// Causal softmax for attention: turns scores into probabilities in place. `scores` holds a CONTEXT x CONTEXT matrix for
// each head of each sequence, with a row for each query. A query attends only to the keys up to its own position.
//
// Joined after common.wgsl and softmax_common.wgsl.
// `item` is one query of one head. `position` is the query's position in its sequence, and `row` is its row in
// `scores`.

struct Params {
    first_group: u32,
    items: u32,
    // The position of the first query to compute.
    first_position: u32,
    // The number of queries to compute in each head.
    positions: u32,
    // The dimension of a head. Attention scores are divided by its square root.
    head_width: u32,
}

@group(0) @binding(1) var<storage, read_write> scores: array<vec4f>;

fn work(item: u32) {
    let position = params.first_position + item % params.positions;
    let row = item / params.positions * CONTEXT + position;
    _ = softmax(row * CONTEXT / 4u, CONTEXT / 4u, position + 1u, inverseSqrt(f32(params.head_width)));
}
