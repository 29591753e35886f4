// Register tiles. A thread keeps BLOCKS x BLOCKS blocks of 4 x 4 outputs in registers, so each
// number that it reads serves 4 x BLOCKS multiply-adds. The code is unrolled, because registers
// cannot be indexed. A thread's blocks are spread out, so that neighbours read neighbouring numbers.

const SPREAD = 4u * THREADS;

@compute @workgroup_size(THREADS, THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = tile_of(group.x, BLOCKS * SPREAD);
    let row$r = tile.row + $ru * SPREAD + 4u * thread.y;
    let col$c = tile.col + $cu * SPREAD + 4u * thread.x;
    if row0 >= params.rows || col0 >= params.cols {
        return;
    }
    let a_strip$r = rows_of_a(tile.batch, row$r);
    let b_strip$c = cols_of_b(tile.batch, col$c);
    var sum$r_$c = mat4x4f();
    for (var p = 0u; p < a_strip0.depth; p += 4u) {
        let a$r = load_a(a_strip$r, p);
        let b$c = load_b(b_strip$c, p);
        sum$r_$c = multiply_add(a$r, b$c, sum$r_$c);
    }
    store(tile.batch, row$r, col$c, sum$r_$c);
}
