//! The native benchmark. It checks and then times every CPU and GPU kernel, on any wgpu adapter.
//!
//! `cargo bench -p kernels -- [matmul|attention] [SIZE...]`. `WGPU_ADAPTER_NAME` and `WGPU_BACKEND`
//! choose the adapter. It exits with a failure if any kernel gives a wrong result.

use std::error::Error;
use std::process::ExitCode;

use kernels::cpu::{self, Scratch};
use kernels::gpu::{self, Gpu, GpuProbeRunner, Loaded};
use kernels::ladder::{FIRST_GPU_RUNG, RUNGS, SIZES, score};
use kernels::measure::sweep::predict;
use kernels::measure::{Case, Precision, Resident, Timing, measure};
use kernels::probe::{MOST_BLOCKS, survey};
use kernels::{Fault, Host, NativeHost, Op, Problem};

const DEFAULT_SIZES: [usize; 3] = [256, 1024, 4096];
/// A kernel skips a size if its previous time predicts that one run would take longer than this many seconds.
const LONGEST_RUN_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Rung {
    Cpu(cpu::Kernel),
    Gpu(gpu::Kernel),
}

/// Runs a CPU kernel on the current thread, with its own copy of a case's arrays.
struct Thread {
    kernel: cpu::Kernel,
    problem: Problem,
    inputs: Vec<Vec<f32>>,
    output: Vec<f32>,
    scratch: Scratch,
}

impl Resident for Thread {
    async fn run(&mut self, repeats: u32, _: &impl Host) -> Result<(), Fault> {
        let Self { kernel, problem, inputs, output, scratch } = self;
        for _ in 0..repeats {
            match std::hint::black_box(&problem) {
                Problem::Matmul(shape) => cpu::matmul(*kernel, shape, &inputs[0], &inputs[1], output, scratch),
                Problem::Attention(shape) => {
                    cpu::attention(*kernel, shape, [&inputs[0], &inputs[1], &inputs[2]], output, scratch)
                }
            }
        }
        Ok(())
    }

    async fn read(&mut self, output: &mut [f32], _: &impl Host) -> Result<(), Fault> {
        output.copy_from_slice(&self.output);
        Ok(())
    }
}

/// Times one kernel with its data already on the device. For a GPU kernel, it also returns the time with the upload
/// and download included.
async fn time_rung(
    rung: Rung,
    gpu: &Gpu,
    case: &mut Case,
    host: &NativeHost,
) -> Result<(Timing, Option<Timing>), Fault> {
    match rung {
        Rung::Cpu(kernel) => {
            let (inputs, output) = (case.inputs.clone(), vec![f32::NAN; case.output.len()]);
            let mut thread = Thread { kernel, problem: case.problem, inputs, output, scratch: Scratch::default() };
            Ok((measure(case, &mut thread, host).await?, None))
        }
        Rung::Gpu(kernel) => {
            let mut loaded = Loaded::new(gpu, kernel, &case.problem, &case.inputs, host).await?;
            Ok((measure(case, &mut loaded, host).await?, Some(loaded.time_with_copies(case, host).await?)))
        }
    }
}

/// Prints the speed of every kernel for `op` at each size. Returns whether all of them gave correct results.
async fn bench_kernels(op: Op, sizes: &[usize], gpu: &Gpu) -> Result<bool, Fault> {
    let host = NativeHost::default();
    let rungs =
        cpu::Kernel::all(op).iter().copied().map(Rung::Cpu).chain(gpu::Kernel::all(op).into_iter().map(Rung::Gpu));
    let mut rungs: Vec<(Rung, Option<(usize, f64)>)> = rungs.map(|rung| (rung, None)).collect();
    let mut all_right = true;
    for &size in sizes {
        let mut case = Case::new(op.problem(size), 1, &host).await?;
        let gflops = case.problem.flop() / 1e9;
        println!(
            "\n{} at {size}, in GFLOP/s. The trial picks {}.",
            op.name(),
            gpu.fastest(&case.problem, &host).await?.name()
        );
        println!("  {:<26}{:>10}{:>22}{:>13}", "", "median", "slowest to fastest", "with copies");
        for (rung, last) in &mut rungs {
            let name = match rung {
                Rung::Cpu(kernel) => format!("CPU thread, {}", kernel.name(op)),
                Rung::Gpu(kernel) => format!("GPU, {}", kernel.name()),
            };
            if last.is_some_and(|last| predict(op, last, size) > LONGEST_RUN_SECONDS) {
                println!("  {name:<26}{:>10}", "too slow");
                continue;
            }
            match time_rung(*rung, gpu, &mut case, &host).await {
                Ok((timing, with_copies)) => {
                    let (quickest, slowest) = timing.spread();
                    let spread = format!("{:.1} to {:.1}", gflops / slowest, gflops / quickest);
                    let copies = with_copies.map_or(String::new(), |timing| format!("{:.1}", gflops / timing.median()));
                    println!("  {name:<26}{:>10.1}{spread:>22}{copies:>13}", gflops / timing.median());
                    *last = Some((size, timing.median()));
                }
                Err(fault) => {
                    println!("  {name:<26}failed: {fault}");
                    all_right = false;
                }
            }
        }
    }
    Ok(all_right)
}

/// Prints the GPU's roofline, and the speed of each shader in the page's ladder figure, including the f16 shader if
/// the GPU supports it. Returns whether all the shaders gave correct results.
async fn bench_roofline_and_shaders(sizes: &[usize], gpu: &Gpu) -> Result<bool, Fault> {
    let host = NativeHost::default();
    let roof = survey(&mut GpuProbeRunner::new(gpu, MOST_BLOCKS)?, MOST_BLOCKS, &|_| (), &host).await?;
    let [peak, bandwidth, copy] = [roof.peak(), roof.bandwidth(), roof.copy].map(|rate| rate / 1e9);
    println!(
        "\nThe roof: {peak:.1} GFLOP/s and {bandwidth:.1} GB/s. Copies reach {copy:.1} GB/s, and a launch takes {:.0} µs.",
        1e6 * roof.launch
    );
    let mut all_right = true;
    for rung in
        RUNGS[FIRST_GPU_RUNG..].iter().filter(|rung| gpu.has_f16() || Precision::of(rung.source) == Precision::Single)
    {
        let (kernel, mut last) = (gpu.compile(rung.source, &host).await?, None);
        for &size in sizes.iter().filter(|size| size.is_multiple_of(SIZES[0])) {
            if last.is_some_and(|last| predict(Op::Matmul, last, size) > LONGEST_RUN_SECONDS) {
                break;
            }
            let case = &mut Case::new(Op::Matmul.problem(size), 1, &host).await?;
            let loaded = &mut kernel.load(case, &host).await?;
            match score(case, loaded, kernel.precision, &host).await {
                Ok(score) => {
                    println!(
                        "  {:<16} at {size:>5}{:>10.1} GFLOP/s, off by {:.1e}",
                        rung.id,
                        score.rate() / 1e9,
                        score.error
                    );
                    last = Some((size, score.timing.median()));
                }
                Err(fault) => {
                    println!("  {:<16} at {size:>5} failed: {fault}", rung.id);
                    all_right = false;
                }
            }
        }
    }
    Ok(all_right)
}

async fn run() -> Result<bool, Box<dyn Error>> {
    let (mut ops, mut sizes) = (Vec::new(), Vec::new());
    for argument in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        match Op::ALL.into_iter().find(|op| op.name() == argument) {
            Some(op) => ops.push(op),
            None => {
                sizes.push(argument.parse().map_err(|_| format!("`{argument}` is not matmul, attention or a size"))?)
            }
        }
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, None).await?;
    let info = adapter.get_info();
    println!("{} ({:?}, {:?}, {} {})", info.name, info.device_type, info.backend, info.driver, info.driver_info);
    let gpu = Gpu::open(&adapter).await?;
    let mut all_right = true;
    for op in Op::ALL.into_iter().filter(|op| ops.is_empty() || ops.contains(op)) {
        let sizes = if sizes.is_empty() { &DEFAULT_SIZES } else { &sizes[..] };
        all_right &= bench_kernels(op, sizes, &gpu).await?
            & (op != Op::Matmul || bench_roofline_and_shaders(sizes, &gpu).await?);
    }
    Ok(all_right)
}

fn main() -> ExitCode {
    let all_right = pollster::block_on(run()).inspect_err(|error| eprintln!("error: {error}"));
    if all_right.unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
