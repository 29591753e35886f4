// Softmax with one workgroup for each row of scores. Thread t handles keys t, t + THREADS, and so
// on, so that neighbouring threads read neighbouring scores.
//
// This file follows softmax_common.wgsl, which defines `params` and `keys_seen`.

@group(0) @binding(1) var<storage, read_write> scores: array<f32>;

const THREADS = 16u;

// Each thread's partial maximum and partial sum, through which the threads combine their results.
var<workgroup> highest_of: array<f32, THREADS>;
var<workgroup> total_of: array<f32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = params.first_group + group.x;
    // The position of the row's first score.
    let start = row * params.row_step;
    let seen = keys_seen(row);
    let scale = 1.0 / sqrt(f32(params.width));

    // Find the row's maximum. Subtracting it from every score keeps exp from overflowing.
    var highest = scores[start];
    for (var key = thread; key < seen; key += THREADS) {
        highest = max(highest, scores[start + key]);
    }
    highest_of[thread] = highest;
    workgroupBarrier();
    for (var other = 0u; other < THREADS; other++) {
        highest = max(highest, highest_of[other]);
    }

    // Sum the exponentials of the unmasked scores.
    var total = 0.0;
    for (var key = thread; key < seen; key += THREADS) {
        total += exp((scores[start + key] - highest) * scale);
    }
    total_of[thread] = total;
    workgroupBarrier();
    total = 0.0;
    for (var other = 0u; other < THREADS; other++) {
        total += total_of[other];
    }

    // Overwrite each score with its normalised weight, or with zero if the key is masked.
    for (var key = thread; key < params.keys; key += THREADS) {
        scores[start + key] = select(0.0, exp((scores[start + key] - highest) * scale) / total, key < seen);
    }
}
