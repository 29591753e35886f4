//! Turns the files in `shaders/` into WGSL, and WGSL into pipelines.
//!
//! The files are WGSL with one addition. A line that mentions a `$` variable is written out once
//! for each of its values, which unrolls loops that shader compilers leave rolled.

use super::{Gpu, MatmulKernel};
use crate::probe::{HEIGHT, Probe, ROUNDS, WIDTH};
use crate::{Layout, MAX_HEAD_WIDTH};

/// Threads in a workgroup of a probe.
pub(super) const PROBE_THREADS: usize = 64;
const SOFTMAX: &str = include_str!("shaders/softmax_common.wgsl");

/// One variant of one shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shader {
    /// A matmul kernel, with how it reaches A, B and C.
    Matmul(MatmulKernel, [Access; 3]),
    Softmax,
    SoftmaxByThread,
    Probe(Probe),
    /// Fused attention for heads of this many vec4s.
    FusedAttention(usize),
    /// Another crate's WGSL, in pieces.
    Custom(&'static [&'static str]),
}

/// How a kernel reaches a 4 x 4 block of a matrix, seen as lines that run along some depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Four vec4s, each across four lines.
    Across,
    /// Four vec4s, each along one line.
    Along,
    /// Sixteen numbers, which works for any layout.
    Scalars,
}

impl Access {
    /// The quickest way into `depth` x `lines` matrices that lie `batch_step` apart.
    pub fn best(layout: Layout, depth: usize, lines: usize, batch_step: usize) -> Self {
        let aligned = |sizes: &[usize]| [layout.offset, depth, batch_step].iter().chain(sizes).all(|x| x % 4 == 0);
        if layout.col == 1 && aligned(&[layout.row, lines]) {
            Self::Across
        } else if layout.row == 1 && aligned(&[layout.col]) {
            Self::Along
        } else {
            Self::Scalars
        }
    }

    /// WGSL that binds the input `name` and defines `load_<name>`.
    fn loader(self, name: &str, binding: usize) -> String {
        let source = match self {
            Self::Across => include_str!("shaders/load_across.wgsl"),
            Self::Along => include_str!("shaders/load_along.wgsl"),
            Self::Scalars => include_str!("shaders/load_scalars.wgsl"),
        };
        source.replace("MATRIX", name).replace("BINDING", &binding.to_string())
    }
}

impl Shader {
    fn source(self) -> String {
        match self {
            Self::Matmul(kernel, [a, b, c]) => {
                let (threads, blocks) = kernel.geometry();
                let mut source = format!("const THREADS = {threads}u;\nconst BLOCKS = {blocks}u;\n");
                source += include_str!("shaders/matmul_common.wgsl");
                if blocks > 0 {
                    source += include_str!("shaders/blocks.wgsl");
                    source += &(a.loader("a", 1) + &b.loader("b", 2));
                    source += match c {
                        Access::Across => include_str!("shaders/store_rows.wgsl"),
                        Access::Along | Access::Scalars => include_str!("shaders/store_scalars.wgsl"),
                    };
                }
                unroll(&(source + kernel.source()), &[("$r", blocks), ("$c", blocks), ("$i", 4)])
            }
            Self::Custom(pieces) => pieces.concat(),
            Self::Softmax => [SOFTMAX, include_str!("shaders/softmax.wgsl")].concat(),
            Self::SoftmaxByThread => [SOFTMAX, include_str!("shaders/softmax_by_thread.wgsl")].concat(),
            Self::Probe(probe) => {
                let sizes = [("THREADS", PROBE_THREADS), ("HEIGHT", HEIGHT), ("WIDTH", WIDTH / 4), ("ROUNDS", ROUNDS)];
                let choices = [
                    ("PAIRWISE", probe.output_len() > WIDTH),
                    ("ARITHMETIC", probe == Probe::Arithmetic),
                    ("WEIGHTED", probe == Probe::MatVec),
                ];
                let source = sizes.map(|(name, size)| format!("const {name} = {size}u;\n")).concat()
                    + &choices.map(|(name, choice)| format!("const {name} = {choice};\n")).concat();
                unroll(&(source + include_str!("shaders/probes.wgsl")), &[("$u", 16), ("$e", 8), ("$i", 4)])
            }
            Self::FusedAttention(vectors) => {
                let source = format!("const VECTORS = {vectors}u;\n{}", include_str!("shaders/attention_fused.wgsl"));
                unroll(&source, &[("$v", vectors), ("$j", 4), ("$s", vectors.div_ceil(8))])
            }
        }
    }
}

/// Repeats each line for every value of the variables in it. The first variable changes slowest.
fn unroll(source: &str, variables: &[(&str, usize)]) -> String {
    let expand = |line: &str| match variables.iter().find(|(name, _)| line.contains(name)) {
        Some(&(name, count)) => {
            (0..count).map(|value| unroll(&line.replace(name, &value.to_string()), variables)).collect()
        }
        None => format!("{line}\n"),
    };
    source.lines().map(expand).collect()
}

/// The WGSL of every kernel, with every way of reaching a matrix, for checking without a GPU.
pub fn all_shaders() -> Vec<(String, String)> {
    let accesses = [Access::Across, Access::Along, Access::Scalars];
    let matmuls =
        MatmulKernel::ALL.into_iter().flat_map(|kernel| accesses.map(|access| Shader::Matmul(kernel, [access; 3])));
    let others = [
        Shader::Softmax,
        Shader::SoftmaxByThread,
        Shader::FusedAttention(1),
        Shader::FusedAttention(MAX_HEAD_WIDTH / 4),
    ];
    matmuls
        .chain(others)
        .chain(Probe::ALL.map(Shader::Probe))
        .map(|shader| (format!("{shader:?}"), shader.source()))
        .collect()
}

impl Gpu {
    /// The pipeline for `shader`, compiled on first use.
    pub(super) fn pipeline(&self, shader: Shader) -> wgpu::ComputePipeline {
        let mut pipelines = self.pipelines.borrow_mut();
        if let Some((_, pipeline)) = pipelines.iter().find(|(known, _)| *known == shader) {
            return pipeline.clone();
        }
        let source = wgpu::ShaderSource::Wgsl(shader.source().into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        pipelines.push((shader, pipeline.clone()));
        pipeline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_repeat_for_the_variables_that_they_mention() {
        let unrolled = unroll("start\nx$c_$r\ny$c", &[("$r", 2), ("$c", 2)]);
        assert_eq!(unrolled, "start\nx0_0\nx1_0\nx0_1\nx1_1\ny0\ny1\n");
    }

    #[test]
    fn vector_loads_need_whole_aligned_blocks() {
        let dense = Layout::row_major(8);
        assert_eq!(Access::best(dense, 4, 8, 32), Access::Across);
        assert_eq!(Access::best(dense.transposed(), 8, 4, 0), Access::Along);
        assert_eq!(Access::best(dense, 3, 8, 0), Access::Scalars);
        assert_eq!(Access::best(dense.starting_at(0, 1), 4, 4, 0), Access::Scalars);
        assert_eq!(Access::best(dense, 4, 8, 33), Access::Scalars);
    }
}
