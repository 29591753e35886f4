// Workgroup tiles and register tiles together, as on the fast path of native libraries. The group
// fetches 16 steps of A and B into workgroup memory, and each thread multiplies blocks out of there.

const SPREAD = 4u * THREADS;
// Blocks along a side of the group's tile, and blocks in the 16 steps of one matrix.
const SIDE = BLOCKS * THREADS;
const STAGED = 4u * SIDE;

// The blocks of A, then those of B. The rows of a block lie far apart, so that neighbouring threads
// read neighbouring vectors.
var<workgroup> staged: array<vec4f, 8u * STAGED>;

fn stage(index: u32, block: mat4x4f) {
    staged[index + $iu * 2u * STAGED] = block[$i];
}

fn unstage(index: u32) -> mat4x4f {
    return mat4x4f(
        staged[index + $iu * 2u * STAGED],
    );
}

@compute @workgroup_size(THREADS, THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = tile_of(group.x, 4u * SIDE);
    let me = thread.y * THREADS + thread.x;
    let a_strip = rows_of_a(tile.batch, tile.row + 4u * (me / 4u));
    let b_strip = cols_of_b(tile.batch, tile.col + 4u * (me % SIDE));
    let my_step = select((me - STAGED) / SIDE, me % 4u, me < STAGED);
    var sum$r_$c = mat4x4f();
    for (var start = 0u; start < params.depth; start += 16u) {
        let p = start + 4u * my_step;
        if p < params.depth && me < STAGED {
            stage(me, load_a(a_strip, p));
        } else if p < params.depth && me < 2u * STAGED {
            stage(me, load_b(b_strip, p));
        }
        workgroupBarrier();
        let steps = min(4u, (params.depth - start + 3u) / 4u);
        for (var step = 0u; step < steps; step++) {
            let a$r = unstage(4u * ($ru * THREADS + thread.y) + step);
            let b$c = unstage(STAGED + step * SIDE + $cu * THREADS + thread.x);
            sum$r_$c = multiply_add(a$r, b$c, sum$r_$c);
        }
        workgroupBarrier();
    }
    store(tile.batch, tile.row + $ru * SPREAD + 4u * thread.y, tile.col + $cu * SPREAD + 4u * thread.x, sum$r_$c);
}
