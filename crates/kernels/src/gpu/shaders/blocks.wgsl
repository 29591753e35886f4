// What the register-tiled kernels share. They work on 4 x 4 blocks, read from strips: four rows of
// A, or four columns of B, which run along the depth of the sum. A block is indexed [step][line].

// Worked out once, because a software adapter lifts nothing out of a loop by itself.
struct Strip {
    // Where each line starts. Lines past the edge repeat the last one, and are never stored.
    lines: vec4u,
    step: u32,
    depth: u32,
}

fn rows_of_a(batch: u32, row: u32) -> Strip {
    let rows = min(row + vec4u(0, 1, 2, 3), vec4u(params.rows - 1u));
    return Strip(at(params.a, batch, 0u, 0u) + rows * params.a.row_step, params.a.col_step, params.depth);
}

fn cols_of_b(batch: u32, col: u32) -> Strip {
    let cols = min(col + vec4u(0, 1, 2, 3), vec4u(params.cols - 1u));
    return Strip(at(params.b, batch, 0u, 0u) + cols * params.b.col_step, params.b.row_step, params.depth);
}

// Adds four steps to the four rows of a block of C.
fn multiply_add(a: mat4x4f, b: mat4x4f, sum: mat4x4f) -> mat4x4f {
    let a$i = a[$i];
    return mat4x4f(
        fma(vec4f(a3[$i]), b[3], fma(vec4f(a2[$i]), b[2], fma(vec4f(a1[$i]), b[1], fma(vec4f(a0[$i]), b[0], sum[$i])))),
    );
}

