// One AdamW update: sums the partial gradients in order, updates the first and second moments, and applies weight decay
// and the bias-corrected step to the weights. `moments` holds all first moments and then all second moments. The
// constants must match those in op.rs.
//
// Joined after common.wgsl.
// `item` is a vec4 of weights, counted from `first_vector`. `part` is one of the partial gradients.

struct Params {
    first_group: u32,
    items: u32,
    // The index in `weights` of the first vec4 to update.
    first_vector: u32,
    // The number of partial gradients, each `items` vec4s long.
    parts: u32,
    // Weight decay applies only below this index in `weights`, which leaves out the layer norms.
    decay_end: u32,
}

@group(0) @binding(1) var<storage, read> input: array<f32>;
@group(0) @binding(2) var<storage, read> gradients: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> moments: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> weights: array<vec4f>;

const BETAS = vec2f(0.9, 0.99);
const EPSILON = 1e-8;
const DECAY = 0.1;

fn work(item: u32) {
    var gradient = vec4f();
    for (var part = 0u; part < params.parts; part++) {
        gradient += gradients[part * params.items + item];
    }
    let first_moment = BETAS.x * moments[item] + (1.0 - BETAS.x) * gradient;
    let second_moment = BETAS.y * moments[params.items + item] + (1.0 - BETAS.y) * gradient * gradient;
    moments[item] = first_moment;
    moments[params.items + item] = second_moment;
    let at = params.first_vector + item;
    let rate = input[HEADER_LEARNING_RATE];
    let decay_factor = select(1.0, 1.0 - rate * DECAY, at < params.decay_end);
    let denominator = sqrt(second_moment * input[HEADER_SECOND_CORRECTION]) + EPSILON;
    weights[at] = weights[at] * decay_factor - rate * input[HEADER_FIRST_CORRECTION] * first_moment / denominator;
}
