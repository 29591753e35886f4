// An item is a sequence. Its next token is the one at which the shares, added up in order, pass a random share.

struct Params {
    first_group: u32,
    items: u32,
    first_row: u32,
    next: u32,
    symbols: u32,
    vectors: u32,
}

@group(0) @binding(1) var<storage, read_write> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> scores: array<vec4f>;

fn work(item: u32) {
    let row = params.first_row + item;
    let start = row * params.vectors;
    _ = softmax(start, params.vectors, params.symbols, 1.0 / input[0]);
    var chance = input[params.next + row];
    var token = 0u;
    for (; token < params.symbols - 1u; token++) {
        chance -= scores[start + token / 4u][token % 4u];
        if chance < 0.0 {
            break;
        }
    }
    input[params.next + row] = f32(token);
}
