// Fused attention: computes softmax(Q K^T / sqrt(width)) V for each head in one pass, so the n x n
// scores are never written to memory. Each thread handles one query with an online softmax: it
// keeps a running maximum score, total weight and weighted sum of values as it goes through the
// keys. The workgroup fetches eight keys and values at a time into workgroup memory.
//
// This file is joined with no other. `shader.rs` puts one constant before it: VECTORS, the head
// width in vec4s, rounded up.
//
// The file is a template. A dollar sign and a letter make a template variable, and a line that has
// any is repeated for every combination of their values. A `u` straight after a variable is WGSL's
// suffix for an unsigned literal. The variables are:
//   v, from 0 to VECTORS - 1: which vec4 of a query, key, value or output.
//   j, from 0 to 3: which of the four keys that are scored together.
//   s, from 0 to ceil(VECTORS / 8) - 1: which of a thread's fetches into workgroup memory.

// Mirrored by `FusedAttentionParams` in `params.rs`. q, k, v and out are all row-major arrays of
// heads x tokens x width.
struct Params {
    // Added to the workgroup ID, so that a long job can be split into several dispatches.
    first_group: u32,
    tokens: u32,
    width: u32,
    // 1 if each query attends only to its own and earlier positions, and otherwise 0.
    causal: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> q: array<f32>;
@group(0) @binding(2) var<storage, read> k: array<f32>;
@group(0) @binding(3) var<storage, read> v: array<f32>;
@group(0) @binding(4) var<storage, read_write> out: array<f32>;

// The number of queries, and so of threads, in a workgroup. It must equal FUSED_QUERIES in
// `attention.rs`.
const QUERIES = 64u;
// The number of keys held in workgroup memory at a time.
const KEYS = 8u;
// The score of a masked key. It is finite, because WGSL may assume that there are no infinities.
const MASKED = -1e38;

// The current keys and their values. Vec4 number v of key number `key` is at key * VECTORS + v.
var<workgroup> keys: array<vec4f, KEYS * VECTORS>;
var<workgroup> values: array<vec4f, KEYS * VECTORS>;

// Returns the buffer positions of the four numbers in vec4 number `vector` of a token. Positions
// past the last token, or past the head width, are clamped to the last valid one.
fn places(head: u32, token: u32, vector: u32) -> vec4u {
    let start = (head * params.tokens + min(token, params.tokens - 1u)) * params.width;
    return start + min(4u * vector + vec4u(0, 1, 2, 3), vec4u(params.width - 1u));
}

// Zeroes the lanes of vec4 number `vector` that lie past the head width.
fn padded(numbers: vec4f, vector: u32) -> vec4f {
    return select(vec4f(), numbers, 4u * vector + vec4u(0, 1, 2, 3) < vec4u(params.width));
}

// Loads one vec4 of a query, scaled by 1 / sqrt(width). Its padding lanes are zero, so the padding
// lanes of a key add nothing to a score.
fn load_query(head: u32, token: u32, vector: u32) -> vec4f {
    let at = places(head, token, vector);
    return padded(vec4f(q[at.x], q[at.y], q[at.z], q[at.w]), vector) / sqrt(f32(params.width));
}

// Copies one vec4 of a key, and the same vec4 of its value, to index `slot` in workgroup memory.
fn fetch(head: u32, first_key: u32, slot: u32) {
    if slot < KEYS * VECTORS {
        let at = places(head, first_key + slot / VECTORS, slot % VECTORS);
        keys[slot] = vec4f(k[at.x], k[at.y], k[at.z], k[at.w]);
        values[slot] = vec4f(v[at.x], v[at.y], v[at.z], v[at.w]);
    }
}

// Stores one vec4 of a token's output. `places` maps padding lanes onto the token's last real
// number, so the lanes are written in reverse order and the real value is written last.
fn store(head: u32, token: u32, vector: u32, numbers: vec4f) {
    let at = places(head, token, vector);
    out[at.w] = numbers.w;
    out[at.z] = numbers.z;
    out[at.y] = numbers.y;
    out[at.x] = numbers.x;
}

@compute @workgroup_size(QUERIES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Each head's queries are divided into bands of QUERIES, and one workgroup computes one band.
    let bands = (params.tokens + QUERIES - 1u) / QUERIES;
    let head = (params.first_group + group.x) / bands;
    let first_query = (params.first_group + group.x) % bands * QUERIES;
    // `token` is this thread's query. A thread past the last query cannot return early, because
    // every thread must fetch and must reach every barrier.
    let token = first_query + thread;
    let causal = params.causal != 0u;
    // The number of keys that the whole workgroup needs, and the number that this query attends to.
    let group_sees = select(params.tokens, min(params.tokens, first_query + QUERIES), causal);
    let seen = select(params.tokens, token + 1u, causal);

    let query$v = load_query(head, token, $vu);
    // The online softmax: `highest` is the maximum score so far, `total` is the sum of the weights
    // exp(score - highest), and `mixed` is the sum of the values times those weights.
    var mixed$v = vec4f();
    var highest = MASKED;
    var total = 0.0;
    for (var first_key = 0u; first_key < group_sees; first_key += KEYS) {
        fetch(head, first_key, thread + $su * QUERIES);
        workgroupBarrier();
        // Score four keys at a time. `key` indexes workgroup memory, and lane j of `scores` and
        // `weights` belongs to sequence position first_key + key + j.
        for (var key = 0u; key < KEYS; key += 4u) {
            var products$j = vec4f();
            products$j = fma(query$v, keys[(key + $ju) * VECTORS + $vu], products$j);
            let unmasked = vec4f(
                dot(products$j, vec4f(1.0)),
            );
            let visible = first_key + key + vec4u(0, 1, 2, 3) < vec4u(seen);
            let scores = select(vec4f(MASKED), unmasked, visible);
            let raised = max(highest, max(max(scores.x, scores.y), max(scores.z, scores.w)));
            // `fade` rescales the earlier sums from the old maximum to the new one, `raised`.
            // Exponents are clamped because a fast exp can be wrong far outside its range, and
            // e^-100 is already negligible.
            let fade = exp(max(highest - raised, -100.0));
            let weights = select(vec4f(), exp(max(scores - raised, vec4f(-100.0))), visible);
            highest = raised;
            total = total * fade + dot(weights, vec4f(1.0));
            mixed$v *= fade;
            mixed$v = fma(vec4f(weights[$j]), values[(key + $ju) * VECTORS + $vu], mixed$v);
        }
        workgroupBarrier();
    }
    if token < params.tokens {
        store(head, token, $vu, mixed$v / total);
    }
}
