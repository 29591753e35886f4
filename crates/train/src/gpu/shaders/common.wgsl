// The entry point and helpers of every training shader. Matrix multiplication uses the `kernels` crate instead.
//
// launch.rs joins this file in front of one operation's file by plain concatenation, with no template variables. That
// file defines `struct Params`, its storage bindings and `fn work(item)`, which each thread calls for one work item.
// Threads share no workgroup memory and use no barriers, so the shaders suit any adapter.
//
// Every `Params` starts with `first_group`, the index of this dispatch's first workgroup (a launch may be split into
// several dispatches), and `items`, the number of work items in the whole launch. Offsets and lengths count elements of
// the array that they refer to, so they count vec4s in an `array<vec4f>`.

@group(0) @binding(0) var<uniform> params: Params;

// The context length in tokens, which must match `CONTEXT` in model.rs.
const CONTEXT = 64u;
// A dot product with this vector sums the four lanes of a vec4.
const ONES = vec4f(1.0);

// Indices into the header at the start of the `input` array, which must match those in op.rs.
// A training step uses the first four, and sampling uses only the temperature.
const HEADER_LEARNING_RATE = 0u;
const HEADER_FIRST_CORRECTION = 1u;
const HEADER_SECOND_CORRECTION = 2u;
const HEADER_LOSS_OFFSET = 3u;
const HEADER_TEMPERATURE = 0u;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let item = (params.first_group + group.x) * 64u + thread;
    if item < params.items {
        work(item);
    }
}

// Returns which lanes of a row's vec4 number `vector` lie within the first `count` elements of the row.
fn lane_mask(vector: u32, count: u32) -> vec4<bool> {
    return 4u * vector + vec4u(0, 1, 2, 3) < vec4u(count);
}

// GELU's tanh approximation equals x * sigmoid(GELU.x * x + GELU.y * x³). The constants must match those in op.rs.
const GELU = vec2f(1.5957692, 0.071354814);

// Returns the sigmoid factor of GELU. The exponent is clamped so that `exp` cannot overflow.
fn gelu_sigmoid(x: vec4f) -> vec4f {
    return 1.0 / (1.0 + exp(clamp(-x * (GELU.x + GELU.y * x * x), vec4f(-30.0), vec4f(30.0))));
}

