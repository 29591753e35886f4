// Stores what lies inside C of a 4 x 4 block, in any layout.

@group(0) @binding(3) var<storage, read_write> c: array<f32>;

fn store(batch: u32, row: u32, col: u32, block: mat4x4f) {
    for (var cell = 0u; cell < 16u; cell++) {
        let i = cell >> 2u;
        let j = cell & 3u;
        if row + i < params.rows && col + j < params.cols {
            let index = at(params.c, batch, row + i, col + j);
            c[index] = block[i][j] + select(0.0, c[index], params.accumulate != 0u);
        }
    }
}

