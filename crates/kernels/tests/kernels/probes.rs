use kernels::cpu::{Kernel, Scratch, Task, split_probe};
use kernels::gpu::GpuProbeRunner;
use kernels::probe::{BLOCK, Pattern, Probe, ProbeRunner, survey};
use kernels::{Fault, Host, NativeHost};
use pollster::block_on;

use crate::devices::open_gpu;

const BLOCKS: usize = 5;

fn input() -> Vec<f32> {
    Pattern::default().pieces(0..BLOCKS * BLOCK).flat_map(|(_, piece)| piece).copied().collect()
}

fn expected(probe: Probe) -> Vec<f32> {
    input().chunks(BLOCK).flat_map(|block| (0..probe.output_len()).map(|index| probe.reference(block, index))).collect()
}

#[test]
fn the_probes_count_their_work() {
    let intensities = Probe::ALL.map(|probe| (1000.0 * probe.flop() / probe.bytes()).round());
    assert_eq!(intensities, [256_000.0, 83.0, 246.0, 492.0]);
    let block: Vec<f32> = (0..BLOCK).map(|index| if index < 64 { 3.0 } else { 2.0 }).collect();
    assert_eq!(Probe::ALL.map(|probe| probe.reference(&block, 0)), [1027.0, 5.0, 129.0, 387.0]);
}

#[test]
fn both_devices_give_every_output_exactly() {
    let (gpu, host, input) = (open_gpu(), NativeHost::default(), input());
    let mut runner = GpuProbeRunner::new(&gpu, BLOCKS).unwrap();
    block_on(runner.load(&Pattern::default(), BLOCKS, &host)).unwrap();
    for probe in Probe::ALL {
        let (expected, mut on_cpu) = (expected(probe), Vec::new());
        for share in split_probe(probe, BLOCKS, 2) {
            let (task, block) = (Task::from_words(share.job.to_words()), share.inputs[0]);
            let mut memory: Vec<f32> = block.ranges(0..block.count()).flatten().map(|index| input[index]).collect();
            memory.resize(task.memory_len(), f32::NAN);
            (0..2).for_each(|part| task.run(Kernel::Simd, (part, 2), &mut memory, &mut Scratch::default()));
            on_cpu.extend_from_slice(&memory[task.input_len()..][..share.output.count()]);
        }
        let mut on_gpu = vec![f32::NAN; expected.len()];
        block_on(runner.run(probe, 1, &host)).unwrap();
        block_on(runner.read(0, &mut on_gpu, &host)).unwrap();
        assert!(on_cpu == expected && on_gpu == expected, "{probe:?}");
    }
}

/// A faulty runner that silently skips one of the probes.
struct Skipping<'a>(GpuProbeRunner<'a>, Option<Probe>);

impl ProbeRunner for Skipping<'_> {
    fn least_blocks(&self) -> usize {
        1
    }

    async fn load(&mut self, pattern: &Pattern, blocks: usize, host: &impl Host) -> Result<(), Fault> {
        self.0.load(pattern, blocks, host).await
    }

    async fn run(&mut self, probe: Probe, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        self.0.run(probe, if self.1 == Some(probe) { 0 } else { repeats }, host).await
    }

    async fn read(&mut self, start: usize, numbers: &mut [f32], host: &impl Host) -> Result<(), Fault> {
        self.0.read(start, numbers, host).await
    }

    async fn launch(&mut self, host: &impl Host) -> Result<(), Fault> {
        self.0.launch(host).await
    }
}

#[test]
fn a_survey_reports_only_a_device_that_did_the_work() {
    let (gpu, host) = (open_gpu(), NativeHost::default());
    let surveyed =
        |skipped| block_on(survey(&mut Skipping(GpuProbeRunner::new(&gpu, 8).unwrap(), skipped), 8, &|_| (), &host));
    let honest = surveyed(None).unwrap();
    assert_eq!(honest.readings[1].bytes, (8 * 6 * BLOCK) as f64);
    assert!(honest.launch > 0.0 && honest.copy > 0.0 && honest.bandwidth() > 0.0 && honest.peak() > 0.0);
    for probe in [Probe::Arithmetic, Probe::MatVec] {
        assert!(matches!(surveyed(Some(probe)), Err(Fault::Wrong { .. })), "{probe:?}");
    }
}
