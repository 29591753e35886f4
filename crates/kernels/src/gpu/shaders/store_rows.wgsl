// Stores a 4 x 4 block of C as four vec4 rows.

@group(0) @binding(3) var<storage, read_write> c: array<vec4f>;

fn store(batch: u32, row: u32, col: u32, block: mat4x4f) {
    if row < params.rows && col < params.cols {
        let at$i = at(params.c, batch, row + $iu, col) >> 2u;
        c[at$i] = block[$i] + select(vec4f(), c[at$i], params.accumulate != 0u);
    }
}

