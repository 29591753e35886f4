// Workgroup tiles. The threads of a group fetch a square of A and one of B together, and all read
// them from fast workgroup memory. That divides reads from main memory by the side of the square.

@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

var<workgroup> a_tile: array<array<f32, THREADS>, THREADS>;
var<workgroup> b_tile: array<array<f32, THREADS>, THREADS>;

@compute @workgroup_size(THREADS, THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tile = tile_of(group.x, THREADS);
    let row = tile.row + thread.y;
    let col = tile.col + thread.x;
    // Threads past the edge of C still fetch, and so reach every barrier.
    let a_row = min(row, params.rows - 1u);
    let b_col = min(col, params.cols - 1u);
    var sum = 0.0;
    for (var start = 0u; start < params.depth; start += THREADS) {
        let p = start + thread.xy;
        let inside = min(p, vec2u(params.depth - 1u));
        a_tile[thread.y][thread.x] = select(0.0, a[at(params.a, tile.batch, a_row, inside.x)], p.x == inside.x);
        b_tile[thread.y][thread.x] = select(0.0, b[at(params.b, tile.batch, inside.y, b_col)], p.y == inside.y);
        workgroupBarrier();
        for (var step = 0u; step < THREADS; step++) {
            sum += a_tile[thread.y][step] * b_tile[step][thread.x];
        }
        workgroupBarrier();
    }
    if row == a_row && col == b_col {
        let index = at(params.c, tile.batch, row, col);
        c[index] = sum + select(0.0, c[index], params.accumulate != 0u);
    }
}
