// Softmax with one thread for each row of scores, which it reads four at a time. This version is
// for software adapters, where barriers are very slow. It would be slow on a real GPU, because
// neighbouring threads read addresses that are a whole row apart.
//
// This file follows softmax_common.wgsl, which defines `params` and `keys_seen`.

@group(0) @binding(1) var<storage, read_write> scores: array<vec4f>;

// It must equal SOFTMAX_ROWS in `attention.rs`.
const THREADS = 16u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = (params.first_group + group.x) * THREADS + thread;
    if row >= params.all_rows {
        return;
    }
    // The row is scores[start] to scores[end - 1], counted in vec4s.
    let vectors = params.row_step / 4u;
    let start = row * vectors;
    let end = start + vectors;
    // For each of the four lanes, the index of the first vec4 in which that lane is masked or is
    // padding. So `vec4u(at) < limit` selects the lanes of scores[at] that count.
    let limit = start + (keys_seen(row) + vec4u(3, 2, 1, 0)) / 4u;
    let scale = 1.0 / sqrt(f32(params.width));

    // Find the row's maximum. Subtracting it from every score keeps exp from overflowing.
    var highests = scores[start].xxxx;
    for (var at = start; at < end; at++) {
        highests = max(highests, select(highests, scores[at], vec4u(at) < limit));
    }
    let highest = max(max(highests.x, highests.y), max(highests.z, highests.w));

    // Replace each score with its exponential, or with zero if it is masked, and sum the results.
    var totals = vec4f();
    for (var at = start; at < end; at++) {
        let weights = select(vec4f(), exp((scores[at] - highest) * scale), vec4u(at) < limit);
        scores[at] = weights;
        totals += weights;
    }
    // Normalise the weights so that they sum to 1.
    let share = 1.0 / dot(totals, vec4f(1.0));
    for (var at = start; at < end; at++) {
        scores[at] *= share;
    }
}
