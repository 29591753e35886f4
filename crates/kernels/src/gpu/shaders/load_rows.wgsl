// Loads a 4 x 4 block as four vec4 rows. A block past the edge reads the last one in its place.

@group(0) @binding(BINDING) var<storage, read> MATRIX: array<vec4f>;

fn load_MATRIX(batch: u32, row: u32, col: u32) -> mat4x4f {
    let matrix = params.MATRIX;
    let first = at(matrix, batch, min(row, matrix.rows - 4u), min(col, matrix.cols - 4u)) >> 2u;
    return mat4x4f(
        MATRIX[first + $iu * (matrix.row_step >> 2u)],
    );
}

