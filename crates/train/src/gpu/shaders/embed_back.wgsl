// Backward pass of the embedding lookup: sums each row of the residual stream's gradient into the gradients of its
// token embedding and its position embedding. WGSL has no atomic add for floats, so rows cannot be scattered to their
// embeddings. Each thread instead owns a piece of one embedding and gathers the rows that used it.
//
// Joined after common.wgsl.
// `item` is one vec4 of the gradient. `part` is the partial sum that it belongs to, `embedding` is the row of the
// embedding table (tokens first, then positions), and `v` is a vec4 within that row. `row` is a token of the batch.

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
    // The index in `input` of the token of row 0.
    token_offset: u32,
    // The number of sequences, which is the number of rows at each position.
    sequences: u32,
    // The number of token embeddings. The position embeddings follow them.
    padded_symbols: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read> stream: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> gradients: array<vec4f>;

fn work(item: u32) {
    let table_vectors = (params.padded_symbols + CONTEXT) * params.row_vectors;
    let part = item / table_vectors;
    let embedding = item % table_vectors / params.row_vectors;
    let v = item % params.row_vectors;
    let at = params.gradient_offset + part * params.part_stride + item % table_vectors;
    var sum = select(vec4f(), gradients[at], params.accumulate != 0u);
    var first = part * params.rows_per_part;
    var end = first + params.rows_per_part;
    let is_position = embedding >= params.padded_symbols;
    if is_position {
        // Rows are ordered by position, so the rows that used a position embedding are contiguous.
        first = max(first, (embedding - params.padded_symbols) * params.sequences);
        end = min(end, (embedding - params.padded_symbols + 1u) * params.sequences);
    }
    for (var row = first; row < end; row++) {
        if is_position || u32(input[params.token_offset + row]) == embedding {
            sum += stream[row * params.row_vectors + v];
        }
    }
    gradients[at] = sum;
}
