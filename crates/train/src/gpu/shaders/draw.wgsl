// Samples each sequence's next token from its logits at the given temperature, by inverting the cumulative
// distribution. The next token's place in `input` holds a uniform random number in [0, 1), which the sampled token
// overwrites.
//
// Joined after common.wgsl and softmax_common.wgsl.
// `item` is a sequence, `row` is the row of its latest token, and `token` runs over the vocabulary.

struct Params {
    first_group: u32,
    items: u32,
    // The row of the first sequence's latest token.
    first_row: u32,
    // The index in `input` of the token that follows row 0.
    next_token_offset: u32,
    // The vocabulary size. Logits beyond it are padding.
    symbols: u32,
    // The length of a row of logits, in vec4s.
    row_vectors: u32,
}

@group(0) @binding(1) var<storage, read_write> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> scores: array<vec4f>;

fn work(item: u32) {
    let row = params.first_row + item;
    let start = row * params.row_vectors;
    _ = softmax(start, params.row_vectors, params.symbols, 1.0 / input[HEADER_TEMPERATURE]);
    var remaining = input[params.next_token_offset + row];
    var token = 0u;
    for (; token < params.symbols - 1u; token++) {
        remaining -= scores[start + token / 4u][token % 4u];
        if remaining < 0.0 {
            break;
        }
    }
    input[params.next_token_offset + row] = f32(token);
}
