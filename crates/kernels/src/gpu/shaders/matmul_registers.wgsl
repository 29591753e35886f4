// Matmul with register tiles: each thread keeps BLOCKS x BLOCKS blocks of 4 x 4 outputs in
// registers, so each number that it reads serves 4 x BLOCKS multiply-adds. The code is unrolled by
// the template, because registers cannot be indexed at run time.
//
// This file comes last, after matmul_common.wgsl (`params`, `tile_of`), blocks.wgsl (strips,
// `multiply_add`), two load_*.wgsl files (`load_a`, `load_b`) and a store_*.wgsl (`store`). A
// workgroup has THREADS x THREADS threads.
//
// Template variables (see matmul_common.wgsl): r and c, each from 0 to BLOCKS - 1, are the row and
// the column of a block among this thread's blocks. A line with both is repeated for every pair.

// The distance between one thread's blocks, in rows or columns of C. The threads' blocks are
// interleaved, so that neighbouring threads read neighbouring numbers.
const SPREAD = 4u * THREADS;

@compute @workgroup_size(THREADS, THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = tile_of(group.x, BLOCKS * SPREAD);
    // Block (r, c) of this thread has its top left at this row and column of C.
    let row$r = tile.row + $ru * SPREAD + 4u * thread.y;
    let col$c = tile.col + $cu * SPREAD + 4u * thread.x;
    // If the thread's first block is outside C, so are all its others.
    if row0 >= params.rows || col0 >= params.cols {
        return;
    }
    let a_strip$r = rows_of_a(tile.batch, row$r);
    let b_strip$c = cols_of_b(tile.batch, col$c);
    var sum$r_$c = mat4x4f();
    // p is the position along the sum, which advances by one block of four steps at a time.
    for (var p = 0u; p < a_strip0.depth; p += 4u) {
        let a$r = load_a(a_strip$r, p);
        let b$c = load_b(b_strip$c, p);
        sum$r_$c = multiply_add(a$r, b$c, sum$r_$c);
    }
    store(tile.batch, row$r, col$c, sum$r_$c);
}
