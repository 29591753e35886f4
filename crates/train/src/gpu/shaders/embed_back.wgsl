// An item is one vec4 of one embedding, in one part. It looks for the rows that used it, since WGSL has no atomic floats.

struct Params {
    first_group: u32,
    items: u32,
    at: u32,
    rows: u32,
    step: u32,
    accumulate: u32,
    vectors: u32,
    tokens: u32,
    sequences: u32,
    slots: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read> stream: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> gradients: array<vec4f>;

fn work(item: u32) {
    let len = (params.slots + CONTEXT) * params.vectors;
    let part = item / len;
    let embedding = item % len / params.vectors;
    let v = item % params.vectors;
    let at = params.at + part * params.step + item % len;
    var sum = select(vec4f(), gradients[at], params.accumulate != 0u);
    var first = part * params.rows;
    var end = first + params.rows;
    let is_position = embedding >= params.slots;
    if is_position {
        first = max(first, (embedding - params.slots) * params.sequences);
        end = min(end, (embedding - params.slots + 1u) * params.sequences);
    }
    for (var row = first; row < end; row++) {
        if is_position || u32(input[params.tokens + row]) == embedding {
            sum += stream[row * params.vectors + v];
        }
    }
    gradients[at] = sum;
}
