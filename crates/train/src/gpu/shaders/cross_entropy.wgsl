// Cross-entropy loss and its gradient: writes each token's loss to `losses`, and replaces its logits in `scores` by the
// gradient of the batch's mean loss, which is (softmax - one_hot) / batch_tokens.
//
// Joined after common.wgsl and softmax_common.wgsl.
// `row` is a token of the batch, and `v` is a vec4 within its logits.

struct Params {
    first_group: u32,
    items: u32,
    // The number of tokens in the whole batch.
    batch_tokens: u32,
    // The index in `losses` of the loss of row 0. The input header's offset is added to it.
    loss_offset: u32,
    // The index in `input` of the token that row 0 should predict.
    target_offset: u32,
    // The vocabulary size. Logits beyond it are padding.
    symbols: u32,
    // The length of a row of logits, in vec4s.
    row_vectors: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> losses: array<f32>;
@group(0) @binding(3) var<storage, read_write> scores: array<vec4f>;

fn work(row: u32) {
    let start = row * params.row_vectors;
    let target_token = u32(input[params.target_offset + row]);
    let target_logit = scores[start + target_token / 4u][target_token % 4u];
    let at = params.loss_offset + u32(input[HEADER_LOSS_OFFSET]) + row;
    losses[at] = softmax(start, params.row_vectors, params.symbols, 1.0) - target_logit;
    for (var v = 0u; v < params.row_vectors; v++) {
        let one_hot = vec4f(4u * v + vec4u(0, 1, 2, 3) == vec4u(target_token));
        scores[start + v] = (scores[start + v] - one_hot) / f32(params.batch_tokens);
    }
}
