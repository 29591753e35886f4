//! Assembles shaders from the templates in `shaders/`, and compiles them into pipelines.
//!
//! A template is WGSL with one addition: a line that contains a `$` variable is repeated once for each of the
//! variable's values, counting from 0. This unrolls loops that shader compilers would leave rolled. Substitution is
//! plain text replacement, so `$iu` becomes the literals `0u`, `1u` and so on, and comments are affected too.

use super::{Gpu, MatmulKernel};
use crate::probe::{HEIGHT, Probe, ROUNDS, WIDTH};
use crate::{Layout, MAX_HEAD_WIDTH};

/// The number of threads in one workgroup of the probe shader.
pub(super) const PROBE_THREADS: usize = 64;
const SOFTMAX: &str = include_str!("shaders/softmax_common.wgsl");

/// Identifies one variant of a shader. It is the key of the pipeline cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shader {
    /// A matmul kernel, with its access patterns for A, B and C.
    Matmul(MatmulKernel, [Access; 3]),
    /// The softmax with one workgroup for each row.
    Softmax,
    /// The softmax with one thread for each row, for software adapters.
    SoftmaxByThread,
    /// A roofline probe.
    Probe(Probe),
    /// Fused attention, for a head width of this many vec4s.
    FusedAttention(usize),
    /// WGSL supplied by another crate, as pieces that are concatenated without any templating.
    Custom(&'static [&'static str]),
}

/// How a kernel loads or stores a 4 x 4 block of a matrix.
///
/// A matrix is viewed as a set of lines that run along the depth. For the inputs, the depth is the summed dimension
/// k, so the lines are the rows of A or the columns of B. For C, the lines are its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Adjacent lines are contiguous in memory, so each vec4 holds one element from each of four lines.
    Across,
    /// Each line is contiguous in memory, so each vec4 holds four consecutive elements of one line.
    Along,
    /// The sixteen elements are accessed one at a time, which works for any layout.
    Scalars,
}

impl Access {
    /// Picks the fastest access pattern for a batch of `depth` x `lines` matrices that lie `batch_step` apart.
    /// Vector access needs every block to be complete and aligned to four elements.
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

    /// Returns WGSL that declares the input matrix `name` at `binding`, and defines the function `load_<name>`.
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
    /// Builds the variant's complete WGSL: generated constants, then the template files, with their lines unrolled.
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

/// Repeats each line for every combination of values of the variables in it. `variables` gives each name with its
/// number of values, and the first one listed changes slowest.
fn unroll(source: &str, variables: &[(&str, usize)]) -> String {
    let expand = |line: &str| match variables.iter().find(|(name, _)| line.contains(name)) {
        Some(&(name, count)) => {
            (0..count).map(|value| unroll(&line.replace(name, &value.to_string()), variables)).collect()
        }
        None => format!("{line}\n"),
    };
    source.lines().map(expand).collect()
}

/// Returns the name and WGSL of every built-in shader, with each access pattern, so that tests can validate them
/// without a GPU.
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
    /// Returns the pipeline for `shader`, compiling and caching it on first use.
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
