// The four microbenchmarks that measure a GPU's roofline. The input is a series of blocks, each a
// row-major matrix of HEIGHT rows. Every index counts vec4s, and neighbouring threads read
// neighbouring vec4s.
//
// This file is joined with no other. `shader.rs` puts constants before it: THREADS in a workgroup,
// HEIGHT and WIDTH (in vec4s) of a block, ROUNDS, and three flags that choose the probe:
//   PAIRWISE and ARITHMETIC: apply x = x * 1 + 1 to the first half of each block, ROUNDS times.
//   PAIRWISE only: add the two halves of each block.
//   WEIGHTED: sum each block's rows, weighted by its first HEIGHT numbers (matrix times vector).
//   No flag: sum each block's rows.
//
// The file is a template. A dollar sign and a letter make a template variable, and a line that has
// any is repeated for every combination of their values. A `u` straight after a variable is WGSL's
// suffix for an unsigned literal. The variables are:
//   e, from 0 to 7: which of a thread's eight outputs in `pairwise`.
//   u, from 0 to 15: which of 16 unrolled rounds. It appears only in a trailing comment, which must
//     stay, because that comment is what makes its line repeat.
//   i, from 0 to 3: which of the four rows that `columnwise` reads together.

// Mirrored by `ProbeParams` in `params.rs`.
struct Params {
    // Added to the workgroup ID, so that a long job can be split into several dispatches.
    first_group: u32,
    // Always 1. It is a parameter so that the compiler cannot optimise the multiply-adds away.
    one: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> x: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> out: array<vec4f>;

const BLOCK = HEIGHT * WIDTH;
const HALF = BLOCK / 2u;

// The two elementwise probes. Each thread computes eight outputs that lie THREADS apart. They are
// independent of each other, which hides the latency of a multiply-add.
fn pairwise(group: u32, thread: u32) {
    // `to` is the thread's first output, and `at` is the matching input in a block's first half.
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

// The two reductions. Each thread computes one output by summing down one column of a block.
fn columnwise(group: u32, thread: u32) {
    // `to` is the thread's output, `block` is where its block starts, and `top` is the first
    // element of its column.
    let to = group * THREADS + thread;
    let block = to / WIDTH * BLOCK;
    let top = block + to % WIDTH;
    var sum = vec4f();
    for (var row = 0u; row < HEIGHT; row += 4u) {
        let numbers$i = x[top + (row + $iu) * WIDTH];
        if WEIGHTED {
            // The weights of these four rows are one vec4 near the start of the block.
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
