// Workgroup tiles: the group fetches a square of A
// and one of B together, into its own fast memory.
// Each number that is fetched serves 16 threads.

@group(0) @binding(0) var<uniform> n: u32;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> c: array<f32>;

// A workgroup computes a square of C with this side.
const TILE = 16u;

var<workgroup> a_tile: array<array<f32, TILE>, TILE>;
var<workgroup> b_tile: array<array<f32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_id) me: vec3u,
) {
    let row = thread.y;
    let col = thread.x;
    var sum = 0.0;
    for (var start = 0u; start < n; start += TILE) {
        a_tile[me.y][me.x] = a[row * n + start + me.x];
        b_tile[me.y][me.x] = b[(start + me.y) * n + col];
        // Wait until the whole group has fetched.
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) {
            sum += a_tile[me.y][k] * b_tile[k][me.x];
        }
        // Wait again, before the tiles are overwritten.
        workgroupBarrier();
    }
    c[row * n + col] = sum;
}
