// The roofline's probes, as `probe/mod.rs` defines them. Neighbouring threads read neighbouring vec4s.

struct Params {
    first_group: u32,
    // It is 1, which the compiler must not know.
    one: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4f>;

const BLOCK = HEIGHT * WIDTH;
const HALF = BLOCK / 2u;

// A thread has eight outputs, THREADS apart, from the first half of a block and perhaps the second.
fn pairwise(group: u32, thread: u32) {
    let to = group * 8u * THREADS + thread;
    let at = to / HALF * BLOCK + to % HALF;
    var sum$e = x[at + $eu * THREADS];
    if ARITHMETIC {
        let one = vec4f(f32(params.one));
        for (var round = 0u; round < ROUNDS; round += 16u) {
            sum$e = fma(sum$e, one, one); // $u
        }
    } else {
        sum$e += x[at + HALF + $eu * THREADS];
    }
    out[to + $eu * THREADS] = sum$e;
}

// A thread has one output, and walks down its column of a block.
fn columnwise(group: u32, thread: u32) {
    let to = group * THREADS + thread;
    let block = to / WIDTH * BLOCK;
    let top = block + to % WIDTH;
    var sum = vec4f();
    for (var row = 0u; row < HEIGHT; row += 4u) {
        let numbers$i = x[top + (row + $iu) * WIDTH];
        if WEIGHTED {
            let weights = x[block + row / 4u];
            sum = fma(vec4f(weights[$i]), numbers$i, sum);
        } else {
            sum += numbers$i;
        }
    }
    out[to] = sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if PAIRWISE {
        pairwise(params.first_group + group.x, thread);
    } else {
        columnwise(params.first_group + group.x, thread);
    }
}
