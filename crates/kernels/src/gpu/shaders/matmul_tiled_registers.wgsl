// Matmul with both workgroup tiles and register tiles, as in native GPU libraries. The workgroup
// copies 16 steps of the sum from A and B into workgroup memory. Each thread then multiplies blocks
// from there into its BLOCKS x BLOCKS blocks of 4 x 4 outputs, which stay in registers.
//
// This file comes last, after matmul_common.wgsl (`params`, `tile_of`), blocks.wgsl (strips,
// `multiply_add`), two load_*.wgsl files (`load_a`, `load_b`) and a store_*.wgsl (`store`). A
// workgroup has THREADS x THREADS threads.
//
// Template variables (see matmul_common.wgsl): r and c, each from 0 to BLOCKS - 1, are the row and
// the column of a block among this thread's blocks. i, from 0 to 3, picks one vector of a block.

// The distance between one thread's blocks, in rows or columns of C.
const SPREAD = 4u * THREADS;
// The number of blocks along a side of the workgroup's tile, which is also the number of strips
// that the tile needs from each input.
const SIDE = BLOCKS * THREADS;
// The number of blocks staged from each input: 16 steps are four blocks from each strip.
const STAGED = 4u * SIDE;

// The staged blocks. With `step` from 0 to 3 counting blocks along a strip, a block of A has index
// 4 * strip + step, and a block of B has index STAGED + step * SIDE + strip. The four vectors of a
// block lie 2 * STAGED apart, so that neighbouring threads access neighbouring vectors.
var<workgroup> staged: array<vec4f, 8u * STAGED>;

// Writes a block to workgroup memory.
fn stage(index: u32, block: mat4x4f) {
    staged[index + $iu * 2u * STAGED] = block[$i];
}

// Reads a block back from workgroup memory.
fn unstage(index: u32) -> mat4x4f {
    return mat4x4f(
        staged[index + $iu * 2u * STAGED],
    );
}

@compute @workgroup_size(THREADS, THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = tile_of(group.x, 4u * SIDE);
    // Thread number `me` fetches the staged block with index `me`. The first STAGED threads fetch
    // from A, the next STAGED fetch from B, and any others fetch nothing.
    let me = thread.y * THREADS + thread.x;
    let a_strip = rows_of_a(tile.batch, tile.row + 4u * (me / 4u));
    let b_strip = cols_of_b(tile.batch, tile.col + 4u * (me % SIDE));
    // Which of its strip's four staged blocks this thread fetches.
    let my_step = select((me - STAGED) / SIDE, me % 4u, me < STAGED);
    var sum$r_$c = mat4x4f();
    // `start` is the first of the 16 steps of the sum that are staged.
    for (var start = 0u; start < params.depth; start += 16u) {
        let p = start + 4u * my_step;
        if p < params.depth && me < STAGED {
            stage(me, load_a(a_strip, p));
        } else if p < params.depth && me < 2u * STAGED {
            stage(me, load_b(b_strip, p));
        }
        workgroupBarrier();
        // The number of blocks that were staged from each strip, which can be under 4 at the end.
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
