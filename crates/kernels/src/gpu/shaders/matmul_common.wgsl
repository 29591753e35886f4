// What every matmul kernel shares: its parameters, and which part of C a workgroup owns.

// Element (i, j) of product `batch` is at offset + batch * batch_step + i * row_step + j * col_step.
struct Matrix {
    offset: u32,
    row_step: u32,
    col_step: u32,
    batch_step: u32,
}

struct Params {
    first_group: u32,
    groups_down: u32,
    groups_across: u32,
    rows: u32,
    cols: u32,
    depth: u32,
    accumulate: u32,
    @align(16) a: Matrix,
    @align(16) b: Matrix,
    @align(16) c: Matrix,
}

@group(0) @binding(0) var<uniform> params: Params;

// A square of C: the product that it belongs to, and its first row and column.
struct Tile {
    batch: u32,
    row: u32,
    col: u32,
}

fn tile_of(group: u32, side: u32) -> Tile {
    let index = params.first_group + group;
    let band = index / params.groups_across;
    return Tile(band / params.groups_down, band % params.groups_down * side, index % params.groups_across * side);
}

fn at(matrix: Matrix, batch: u32, row: u32, col: u32) -> u32 {
    return matrix.offset + batch * matrix.batch_step + row * matrix.row_step + col * matrix.col_step;
}

