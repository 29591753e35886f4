// An item is one vec4 of weights. The input starts with the learning rate and the two corrections.

struct Params {
    first_group: u32,
    items: u32,
    first: u32,
    parts: u32,
    decayed: u32,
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
    let mean = BETAS.x * moments[item] + (1.0 - BETAS.x) * gradient;
    let square = BETAS.y * moments[params.items + item] + (1.0 - BETAS.y) * gradient * gradient;
    moments[item] = mean;
    moments[params.items + item] = square;
    let at = params.first + item;
    let kept = select(1.0, 1.0 - input[0] * DECAY, at < params.decayed);
    weights[at] = weights[at] * kept - input[0] * input[1] * mean / (sqrt(square * input[2]) + EPSILON);
}
