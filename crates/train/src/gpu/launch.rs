//! Which shader carries out each operation, over how many threads.

use kernels::gpu::{Buffer, Gpu, Kernel, MatmulKernel, Program};
use kernels::{Batched, Fault, Host, Matmul, Problem};

use crate::op::{Array, GRADIENTS, INPUT, LOSSES, MOMENTS, Op, Sums, WEIGHTS};
use crate::{CONTEXT, SAMPLES};

/// Threads in a workgroup, as in `common.wgsl`.
const THREADS: usize = 64;
/// About what a thread spends on one vec4, counted as a product's FLOP.
const VECTOR_WORK: f64 = 200.0;

macro_rules! wgsl {
    ($($file:literal),+) => {{
        static PIECES: &[&str] = &[include_str!("shaders/common.wgsl"), $(include_str!(concat!("shaders/", $file, ".wgsl"))),+];
        PIECES
    }};
}

/// Turns operations into programs on these arrays.
pub struct Launcher<'a> {
    pub gpu: &'a Gpu,
    pub arrays: &'a [Buffer],
}

impl Launcher<'_> {
    pub async fn program(&self, name: &'static str, ops: &[Op], host: &impl Host) -> Result<Program, Fault> {
        let mut program = Program::new(name);
        for op in ops {
            match op {
                Op::Product(batch, arrays) => {
                    let kernel = self.kernel(batch, host).await?;
                    self.gpu.push_matmul(&mut program, kernel, batch, arrays.map(|array| &self.arrays[array]));
                }
                _ => self.push(&mut program, op.clone()),
            }
            host.checkpoint().await?;
        }
        Ok(program)
    }

    /// The kernel that wins the device's trial on a product with as much work.
    async fn kernel(&self, batch: &Batched, host: &impl Host) -> Result<MatmulKernel, Fault> {
        let Matmul { m, k, n, .. } = batch.shape;
        let narrowest = m.min(n);
        let problem = Problem::Matmul(Matmul::new(m * batch.count, k, n));
        Ok(match narrowest {
            ..=SAMPLES => MatmulKernel::Registers4,
            _ => match self.gpu.fastest(&problem, host).await? {
                Kernel::Matmul(kernel) if kernel.tile_side() <= narrowest => kernel,
                _ => MatmulKernel::Registers4,
            },
        })
    }

    fn push(&self, program: &mut Program, op: Op) {
        // There is a thread for each item, and each goes over so many vectors.
        let mut launch =
            |source: &'static [&'static str], (items, vectors): (usize, usize), params: &[usize], arrays: &[Array]| {
                let buffers: Vec<&Buffer> = arrays.iter().map(|&array| &self.arrays[array]).collect();
                let groups = (items.div_ceil(THREADS).max(1), (THREADS * vectors) as f64 * VECTOR_WORK);
                program.push_wgsl(self.gpu, source, ([&[items], params].concat(), &buffers), groups);
            };
        let summed = |sums: Sums, rest: &[usize]| {
            [&[sums.at / 4, sums.rows, sums.step / 4, sums.accumulate.into()], rest].concat()
        };
        match op {
            Op::Product(..) => unreachable!("products have kernels of their own"),
            Op::Embed { rows, width, tokens, to } => {
                let params = [rows.start, width / 4, tokens.at, tokens.sequences, tokens.slots];
                launch(wgsl!("embed"), (rows.len() * width / 4, 1), &params, &[INPUT, WEIGHTS, to]);
            }
            Op::EmbedBack { sums, width, tokens, from } => {
                let threads = (sums.parts * (tokens.slots + CONTEXT) * width / 4, sums.rows.div_ceil(8));
                let params = summed(sums, &[width / 4, tokens.at, tokens.sequences, tokens.slots]);
                launch(wgsl!("embed_back"), threads, &params, &[INPUT, from, GRADIENTS]);
            }
            Op::Norm { rows, width, at, from, normal, scale, to } => {
                let arrays = [WEIGHTS, from, normal, scale, to];
                launch(wgsl!("norm"), (rows.len(), width / 2), &[rows.start, width / 4, at / 4], &arrays);
            }
            Op::NormBack { rows, width, at, from, normal, scale, to, add } => {
                let arrays = [WEIGHTS, from, normal, scale, to];
                launch(wgsl!("norm_back"), (rows, width / 2), &[width / 4, at / 4, add.into()], &arrays);
            }
            Op::GainsBack { sums, width, from, normal } => {
                let threads = (sums.parts * width / 4, sums.rows);
                launch(wgsl!("gains_back"), threads, &summed(sums, &[width / 4]), &[from, normal, GRADIENTS]);
            }
            Op::Softmax { heads, positions, head_width, scores } => {
                let params = [positions.start, positions.len(), head_width];
                launch(wgsl!("shares", "softmax"), (heads * positions.len(), CONTEXT / 2), &params, &[scores]);
            }
            Op::SoftmaxBack { heads, head_width, shares, gradient } => {
                launch(wgsl!("softmax_back"), (heads * CONTEXT, CONTEXT / 2), &[head_width], &[shares, gradient]);
            }
            Op::Gelu { span, from, to } => launch(wgsl!("gelu"), (span.len() / 4, 1), &[span.start / 4], &[from, to]),
            Op::GeluBack { len, input, gradient } => launch(wgsl!("gelu_back"), (len / 4, 1), &[], &[input, gradient]),
            Op::CrossEntropy { rows, batch, tokens, at, scores } => {
                let params = [batch, at, tokens.at + tokens.sequences, tokens.symbols, tokens.slots / 4];
                launch(wgsl!("shares", "cross_entropy"), (rows, tokens.slots), &params, &[INPUT, LOSSES, scores]);
            }
            Op::AdamW { span, parts, decayed } => {
                let arrays = [INPUT, GRADIENTS, MOMENTS, WEIGHTS];
                launch(wgsl!("adamw"), (span.len() / 4, 2 + parts), &[span.start / 4, parts, decayed / 4], &arrays);
            }
            Op::Round { span, from, to } => launch(wgsl!("round"), (span.len() / 4, 1), &[span.start / 4], &[from, to]),
            Op::Draw { position, tokens, scores } => {
                let params =
                    [position * tokens.sequences, tokens.at + tokens.sequences, tokens.symbols, tokens.slots / 4];
                launch(wgsl!("shares", "draw"), (tokens.sequences, tokens.slots), &params, &[INPUT, scores]);
            }
        }
    }
}
