//! Cuts matrices into blocks, and copies a block into the order in which it will be read. That also
//! absorbs strides and transposes, and pads the edges, so that an inner loop has one form.

use crate::Layout;

/// Start and length of each piece when `len` is cut into pieces of `size`.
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
