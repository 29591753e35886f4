// An item is one query of one head, which sees the keys up to its own position.

struct Params {
    first_group: u32,
    items: u32,
    first_position: u32,
    positions: u32,
    head_width: u32,
}

@group(0) @binding(1) var<storage, read_write> scores: array<vec4f>;

fn work(item: u32) {
    let position = params.first_position + item % params.positions;
    let row = item / params.positions * CONTEXT + position;
    _ = softmax(row * CONTEXT / 4u, CONTEXT / 4u, position + 1u, inverseSqrt(f32(params.head_width)));
}
