// Stores a 4 x 4 block of C one f32 at a time, skipping elements past the edge of C. It works for
// any strides and alignment.
//
// This file follows matmul_common.wgsl, blocks.wgsl and the loaders, in a register-tiled kernel.
// There are no template variables.

@group(0) @binding(3) var<storage, read_write> c: array<f32>;

// Writes or adds `block`, which is indexed [row][column], with its top left at C[row][col].
fn store(batch: u32, row: u32, col: u32, block: mat4x4f) {
    for (var cell = 0u; cell < 16u; cell++) {
        // i is the row in the block, and j is the column.
        let i = cell >> 2u;
        let j = cell & 3u;
        if row + i < params.rows && col + j < params.cols {
            let index = at(params.c, batch, row + i, col + j);
            c[index] = block[i][j] + select(0.0, c[index], params.accumulate != 0u);
        }
    }
}

