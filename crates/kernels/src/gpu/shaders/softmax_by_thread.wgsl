// One thread takes one row, four scores at a time. It needs no barrier, which a software adapter
// pays dearly for. A real GPU would be slowed by threads that read a row apart.

@group(0) @binding(1) var<storage, read_write> scores: array<vec4f>;

const THREADS = 16u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = (params.first_group + group.x) * THREADS + thread;
    if row >= params.all_rows {
        return;
    }
    let vectors = params.row_step / 4u;
    let start = row * vectors;
    let end = start + vectors;
    // For each of a vector's four places, the first vector in which it is masked or is padding.
    let limit = start + (keys_seen(row) + vec4u(3, 2, 1, 0)) / 4u;
    let scale = 1.0 / sqrt(f32(params.width));

    var highests = scores[start].xxxx;
    for (var at = start; at < end; at++) {
        highests = max(highests, select(highests, scores[at], vec4u(at) < limit));
    }
    let highest = max(max(highests.x, highests.y), max(highests.z, highests.w));

    var totals = vec4f();
    for (var at = start; at < end; at++) {
        let weights = select(vec4f(), exp((scores[at] - highest) * scale), vec4u(at) < limit);
        scores[at] = weights;
        totals += weights;
    }
    let share = 1.0 / dot(totals, vec4f(1.0));
    for (var at = start; at < end; at++) {
        scores[at] *= share;
    }
}
