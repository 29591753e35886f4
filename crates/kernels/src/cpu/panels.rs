//! Blocking and packing. Packing copies a block of a matrix into the order in which a kernel will read it. The copy
//! also resolves strides and transposes and pads the edges, so inner loops need no special cases.

use crate::Layout;

/// Splits `0..len` into blocks of `size`, and yields the start and length of each. The last block may be shorter.
#[inline(always)]
pub fn blocks(len: usize, size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..len).step_by(size).map(move |start| (start, size.min(len - start)))
}

/// Copies a depth x width matrix into row-major panels of W columns, padding the last with zeros.
#[inline(never)]
pub fn pack<const W: usize>(from: &[f32], layout: Layout, depth: usize, width: usize, to: &mut [f32]) {
    for ((j, cols), panel) in blocks(width, W).zip(to.chunks_mut(W * depth)) {
        let (rows, _) = panel.as_chunks_mut::<W>();
        if cols == W && layout.col == 1 {
            for (p, row) in rows.iter_mut().enumerate() {
                row.copy_from_slice(&from[layout.at(p, j)..][..W]);
            }
        } else if cols == W && layout.row == 1 {
            let columns: [&[f32]; W] = core::array::from_fn(|c| &from[layout.at(0, j + c)..][..rows.len()]);
            for (p, row) in rows.iter_mut().enumerate() {
                *row = core::array::from_fn(|c| columns[c][p]);
            }
        } else {
            for (p, row) in rows.iter_mut().enumerate() {
                *row = core::array::from_fn(|c| if c < cols { from[layout.at(p, j + c)] } else { 0.0 });
            }
        }
    }
}
