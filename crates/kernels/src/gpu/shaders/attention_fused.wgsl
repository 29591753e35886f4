// Fused attention: the n x n scores never reach memory. Each thread owns one query, and keeps a
// running maximum, total and weighted sum while the keys go by. The group fetches eight keys and
// values at a time into workgroup memory. A head is padded with zeros to VECTORS vec4s.

struct Params {
    first_group: u32,
    tokens: u32,
    width: u32,
    causal: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> q: array<f32>;
@group(0) @binding(2) var<storage, read> k: array<f32>;
@group(0) @binding(3) var<storage, read> v: array<f32>;
@group(0) @binding(4) var<storage, read_write> out: array<f32>;

const QUERIES = 64u;
const KEYS = 8u;
// Finite, because WGSL may assume that there are no infinities.
const MASKED = -1e38;

var<workgroup> keys: array<vec4f, KEYS * VECTORS>;
var<workgroup> values: array<vec4f, KEYS * VECTORS>;

// Where the four numbers of a token's vec4 lie, held inside the head.
fn places(head: u32, token: u32, vector: u32) -> vec4u {
    let start = (head * params.tokens + min(token, params.tokens - 1u)) * params.width;
    return start + min(4u * vector + vec4u(0, 1, 2, 3), vec4u(params.width - 1u));
}

fn padded(numbers: vec4f, vector: u32) -> vec4f {
    return select(vec4f(), numbers, 4u * vector + vec4u(0, 1, 2, 3) < vec4u(params.width));
}

fn load_query(head: u32, token: u32, vector: u32) -> vec4f {
    let at = places(head, token, vector);
    return padded(vec4f(q[at.x], q[at.y], q[at.z], q[at.w]), vector) / sqrt(f32(params.width));
}

fn fetch(head: u32, first_key: u32, slot: u32) {
    if slot < KEYS * VECTORS {
        let at = places(head, first_key + slot / VECTORS, slot % VECTORS);
        keys[slot] = vec4f(k[at.x], k[at.y], k[at.z], k[at.w]);
        values[slot] = vec4f(v[at.x], v[at.y], v[at.z], v[at.w]);
    }
}

// Padding lands on the head's last number, which is written last and so wins.
fn store(head: u32, token: u32, vector: u32, numbers: vec4f) {
    let at = places(head, token, vector);
    out[at.w] = numbers.w;
    out[at.z] = numbers.z;
    out[at.y] = numbers.y;
    out[at.x] = numbers.x;
}

@compute @workgroup_size(QUERIES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let bands = (params.tokens + QUERIES - 1u) / QUERIES;
    let head = (params.first_group + group.x) / bands;
    let first_query = (params.first_group + group.x) % bands * QUERIES;
    // Threads past the last query carry on, so that they reach every barrier.
    let token = first_query + thread;
    let causal = params.causal != 0u;
    let group_sees = select(params.tokens, min(params.tokens, first_query + QUERIES), causal);
    let seen = select(params.tokens, token + 1u, causal);

    let query$v = load_query(head, token, $vu);
    var mixed$v = vec4f();
    var highest = MASKED;
    var total = 0.0;
    for (var first_key = 0u; first_key < group_sees; first_key += KEYS) {
        fetch(head, first_key, thread + $su * QUERIES);
        workgroupBarrier();
        for (var key = 0u; key < KEYS; key += 4u) {
            var products$j = vec4f();
            products$j = fma(query$v, keys[(key + $ju) * VECTORS + $vu], products$j);
            let unmasked = vec4f(
                dot(products$j, vec4f(1.0)),
            );
            let visible = first_key + key + vec4u(0, 1, 2, 3) < vec4u(seen);
            let scores = select(vec4f(MASKED), unmasked, visible);
            let raised = max(highest, max(max(scores.x, scores.y), max(scores.z, scores.w)));
            // Fast exponentials can go wrong far outside their range, and e^-100 is zero already.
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
