// Loads a 4 x 4 block of any layout, one number at a time, with zeros past the edges.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<f32>;

fn load_MATRIX(batch: u32, row: u32, col: u32) -> mat4x4f {
    let matrix = params.MATRIX;
    let rows = row + vec4u(0, 1, 2, 3);
    let cols = col + vec4u(0, 1, 2, 3);
    let starts = at(matrix, batch, 0u, 0u) + min(rows, vec4u(matrix.rows - 1u)) * matrix.row_step;
    let steps = min(cols, vec4u(matrix.cols - 1u)) * matrix.col_step;
    let at$i = starts[$i] + steps;
    let row$i = vec4f(MATRIX[at$i.x], MATRIX[at$i.y], MATRIX[at$i.z], MATRIX[at$i.w]);
    return mat4x4f(
        select(vec4f(), row$i, (cols < vec4u(matrix.cols)) & vec4<bool>(rows[$i] < matrix.rows)),
    );
}

