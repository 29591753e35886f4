//! A problem with seeded inputs, and the check of its output.

use fastrand::Rng;

use crate::{Fault, Host, MAX_LEN, Problem, reference};

/// Numbers handled between two checkpoints.
const CHUNK: usize = 1 << 18;
/// Seeded rows and columns that are compared, besides those at the edges.
const SAMPLED: usize = 10;

/// A row-major problem with seeded inputs between -1 and 1, and room for its output.
pub struct Case {
    /// What to compute.
    pub problem: Problem,
    /// A and B, or Q, K and V.
    pub inputs: Vec<Vec<f32>>,
    /// Where a device's result goes to be checked.
    pub output: Vec<f32>,
    seed: u64,
}

impl Case {
    /// Draws the inputs. The same seed gives the same numbers.
    pub async fn new(problem: Problem, seed: u64, host: &impl Host) -> Result<Self, Fault> {
        problem.validate(MAX_LEN)?;
        let mut rng = Rng::with_seed(seed);
        let mut inputs = Vec::new();
        for len in problem.input_lens() {
            inputs.push(filled(len, || (rng.u32(..) >> 8) as f32 / (1 << 23) as f32 - 1.0, host).await?);
        }
        let output = filled(problem.output_len(), || f32::NAN, host).await?;
        Ok(Self { problem, inputs, output, seed })
    }

    /// Passes if every output is finite, and a seeded sample that includes the edges equals the
    /// reference to within f32 rounding.
    pub async fn check(&self, host: &impl Host) -> Result<(), Fault> {
        let width = match self.problem {
            Problem::Matmul(shape) => shape.n,
            Problem::Attention(shape) => shape.d,
        };
        for (chunk, numbers) in self.output.chunks(CHUNK).enumerate() {
            if let Some(at) = numbers.iter().position(|x| !x.is_finite()) {
                let index = chunk * CHUNK + at;
                return self.compare(index / width, &[index % width], width);
            }
            host.checkpoint().await?;
        }
        let mut rng = Rng::with_seed(self.seed);
        for row in sample(self.output.len() / width, &mut rng) {
            self.compare(row, &sample(width, &mut rng), width)?;
            host.checkpoint().await?;
        }
        Ok(())
    }

    fn compare(&self, row: usize, cols: &[usize], width: usize) -> Result<(), Fault> {
        let inputs = &self.inputs;
        // Rounding errors add up like a random walk. One missing term is hundreds of times larger.
        let (expected, tolerance): (Vec<f64>, f64) = match &self.problem {
            Problem::Matmul(shape) => (
                cols.iter().map(|&col| reference::matmul_cell(shape, &inputs[0], &inputs[1], row, col)).collect(),
                2e-5 * (shape.k as f64).sqrt(),
            ),
            Problem::Attention(shape) => {
                let whole = reference::attention_row(shape, &inputs[0], &inputs[1], &inputs[2], row);
                (cols.iter().map(|&col| whole[col]).collect(), 2e-5)
            }
        };
        for (col, expected) in cols.iter().zip(expected) {
            let index = row * width + col;
            let got = self.output[index];
            if got.is_nan() || (f64::from(got) - expected).abs() > tolerance {
                return Err(Fault::Wrong { index, got, expected: expected as f32 });
            }
        }
        Ok(())
    }
}

/// The first position below `len`, the last, and a few seeded ones.
fn sample(len: usize, rng: &mut Rng) -> Vec<usize> {
    [0, len - 1].into_iter().chain((0..SAMPLED).map(|_| rng.u32(..len as u32) as usize)).collect()
}

async fn filled(len: usize, mut next: impl FnMut() -> f32, host: &impl Host) -> Result<Vec<f32>, Fault> {
    let mut numbers = Vec::new();
    numbers.try_reserve_exact(len).map_err(|_| Fault::Device(format!("no memory for {} MiB", len >> 18)))?;
    while numbers.len() < len {
        numbers.resize_with(len.min(numbers.len() + CHUNK), &mut next);
        host.checkpoint().await?;
    }
    Ok(numbers)
}
