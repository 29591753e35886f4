// What every operation but the product shares. Each defines `Params`, and the `work` of one thread on one item.
// Sizes and places in an array of vec4s count vec4s. No thread waits for another, which suits any adapter.

@group(0) @binding(0) var<uniform> params: Params;

const CONTEXT = 64u;
const ONES = vec4f(1.0);

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let item = (params.first_group + group.x) * 64u + thread;
    if item < params.items {
        work(item);
    }
}

// Which of a row's `vector`th four numbers are among its first `count`.
fn among(vector: u32, count: u32) -> vec4<bool> {
    return 4u * vector + vec4u(0, 1, 2, 3) < vec4u(count);
}

// GELU is x times the sigmoid of GELU.x x + GELU.y x³.
const GELU = vec2f(1.5957692, 0.071354814);

fn gate(x: vec4f) -> vec4f {
    return 1.0 / (1.0 + exp(clamp(-x * (GELU.x + GELU.y * x * x), vec4f(-30.0), vec4f(30.0))));
}

