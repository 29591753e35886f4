// Embedding lookup: sets each row of the residual stream to the sum of its token embedding and its position embedding.
//
// Joined after common.wgsl.
// `item` is one vec4 of the output. `row` is a token of the batch, and `v` is a vec4 within that row.

struct Params {
    first_group: u32,
    items: u32,
    // The first row to compute.
    first_row: u32,
    // The length of a row, in vec4s.
    row_vectors: u32,
    // The index in `input` of the token of row 0.
    token_offset: u32,
    // The number of sequences, which is the number of rows at each position.
    sequences: u32,
    // The number of token embeddings. The position embeddings follow them.
    padded_symbols: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read> weights: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> stream: array<vec4f>;

fn work(item: u32) {
    let row = params.first_row + item / params.row_vectors;
    let v = item % params.row_vectors;
    let token = u32(input[params.token_offset + row]);
    let position_embedding = params.padded_symbols + row / params.sequences;
    stream[row * params.row_vectors + v] =
        weights[token * params.row_vectors + v] + weights[position_embedding * params.row_vectors + v];
}
