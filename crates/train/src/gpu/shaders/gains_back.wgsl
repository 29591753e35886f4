// An item is one vec4 of a layer norm's gains and of its biases, in one part.

struct Params {
    first_group: u32,
    items: u32,
    at: u32,
    rows: u32,
    step: u32,
    accumulate: u32,
    vectors: u32,
}

@group(0) @binding(1) var<storage, read> gradient: array<vec4f>;
@group(0) @binding(2) var<storage, read> normal: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> gradients: array<vec4f>;

fn work(item: u32) {
    let part = item / params.vectors;
    let v = item % params.vectors;
    let at = params.at + part * params.step + v;
    var gains = select(vec4f(), gradients[at], params.accumulate != 0u);
    var biases = select(vec4f(), gradients[at + params.vectors], params.accumulate != 0u);
    for (var row = part * params.rows; row < (part + 1u) * params.rows; row++) {
        let back = gradient[row * params.vectors + v];
        gains += back * normal[row * params.vectors + v];
        biases += back;
    }
    gradients[at] = gains;
    gradients[at + params.vectors] = biases;
}
