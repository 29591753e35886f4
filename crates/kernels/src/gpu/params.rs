//! The uniform parameters of this crate's shaders. Each struct mirrors a WGSL struct, field for field.
//!
//! Every shader's parameters start with `first_group`, the index of a dispatch's first workgroup. Callers set it
//! to 0, and `Dispatch::new` in `program.rs` fills it in, because one stage may be split into many dispatches.
//! Flags are `u32`s that hold 0 or 1, because WGSL allows no `bool` in a uniform buffer.

use bytemuck::{Pod, Zeroable};

use crate::Layout;

/// Mirrors `Matrix` in `matmul_common.wgsl`: where a batch of matrices lies in a buffer, counted in f32s.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct MatrixParams {
    /// The position of element (0, 0) of the first matrix.
    offset: u32,
    /// The stride from one row to the next.
    row_step: u32,
    /// The stride from one column to the next.
    col_step: u32,
    /// The stride from one matrix of the batch to the next.
    batch_step: u32,
}

impl MatrixParams {
    /// Describes matrices that lie `batch_step` apart, the first of them at `layout`.
    pub fn new(layout: Layout, batch_step: usize) -> Self {
        Self {
            offset: layout.offset as u32,
            row_step: layout.row as u32,
            col_step: layout.col as u32,
            batch_step: batch_step as u32,
        }
    }
}

/// Mirrors `Params` in `matmul_common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct MatmulParams {
    pub first_group: u32,
    /// The number of workgroups that cover the height of one C.
    pub groups_down: u32,
    /// The number of workgroups that cover the width of one C.
    pub groups_across: u32,
    /// The number of rows of A and C, m.
    pub rows: u32,
    /// The number of columns of B and C, n.
    pub cols: u32,
    /// The number of terms that this dispatch sums for each output: k, or part of a long k.
    pub depth: u32,
    /// Whether to add the product to C instead of overwriting C.
    pub accumulate: u32,
    /// Unused. It puts `a` on a 16-byte boundary, as `@align(16)` does in the WGSL struct.
    pub padding: u32,
    pub a: MatrixParams,
    pub b: MatrixParams,
    pub c: MatrixParams,
}

/// Mirrors `Params` in `softmax_common.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SoftmaxParams {
    pub first_group: u32,
    /// The number of rows of scores for each head, one for each query.
    pub rows: u32,
    /// The number of scores in a row, one for each key.
    pub keys: u32,
    /// The head width d. Scores are scaled by 1 / √d.
    pub width: u32,
    /// Whether to apply the causal mask.
    pub causal: u32,
    /// The stride from one row to the next: `keys`, rounded up to a multiple of 4.
    pub row_step: u32,
    /// The number of rows in all heads together.
    pub all_rows: u32,
}

/// Mirrors `Params` in `attention_fused.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FusedAttentionParams {
    pub first_group: u32,
    /// The sequence length n.
    pub tokens: u32,
    /// The head width d.
    pub width: u32,
    /// Whether to apply the causal mask.
    pub causal: u32,
}

/// Mirrors `Params` in `probes.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct ProbeParams {
    pub first_group: u32,
    /// Always 1. It is passed at run time so that the shader compiler cannot optimise the multiply-adds away.
    pub one: u32,
}

/// Returns a parameter struct as the 32-bit words of its uniform buffer.
pub(super) fn to_words<T: Pod>(params: T) -> Vec<u32> {
    bytemuck::cast_slice::<T, u32>(&[params]).to_vec()
}
