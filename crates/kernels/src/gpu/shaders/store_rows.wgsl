// Stores a 4 x 4 block of C as four vec4s, one for each row. It is used when the rows of C are
// contiguous and aligned and both sides of C are multiples of 4, so that a block is either wholly
// inside C or wholly outside.
//
// This file follows matmul_common.wgsl, blocks.wgsl and the loaders, in a register-tiled kernel.
// Template variable (see matmul_common.wgsl): i, from 0 to 3, is the row in the block.

@group(0) @binding(3) var<storage, read_write> c: array<vec4f>;

// Writes or adds `block`, which is indexed [row][column], with its top left at C[row][col].
fn store(batch: u32, row: u32, col: u32, block: mat4x4f) {
    if row < params.rows && col < params.cols {
        // Shifting right by 2 converts a count of f32s to a count of vec4s.
        let at$i = at(params.c, batch, row + $iu, col) >> 2u;
        c[at$i] = block[$i] + select(vec4f(), c[at$i], params.accumulate != 0u);
    }
}

