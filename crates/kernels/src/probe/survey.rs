//! Measures one device's roof, in the same way on a CPU and on a GPU.

use super::{BLOCK, Pattern, Probe};
use crate::measure::time;
use crate::{Fault, Host};

/// The blocks of the probes of memory: 126 MB, which passes a desktop chip's caches and fits a GPU's usual binding.
pub const MOST_BLOCKS: usize = 320;
/// The blocks whose copy is timed: 12.6 MB.
const COPIED_BLOCKS: usize = 32;
/// The probe of arithmetic grows until a run lasts this many seconds, so that it fills a large GPU.
const MIN_ARITHMETIC_SECONDS: f64 = 0.02;

/// A device that can run the probes.
pub trait ProbeRunner {
    /// The fewest blocks that keep all of it busy.
    fn least_blocks(&self) -> usize;

    /// Copies the first `blocks` of `pattern` into its memory, and waits until they are there.
    async fn load(&mut self, pattern: &Pattern, blocks: usize, host: &impl Host) -> Result<(), Fault>;

    /// Runs `probe` on all that was loaded, `repeats` times over, and waits.
    async fn run(&mut self, probe: Probe, repeats: u32, host: &impl Host) -> Result<(), Fault>;

    /// Copies back as many of the last run's outputs as `numbers` holds, from position `start` on.
    async fn read(&mut self, start: usize, numbers: &mut [f32], host: &impl Host) -> Result<(), Fault>;

    /// Starts a job with nothing to do, and waits until it is done.
    async fn launch(&mut self, host: &impl Host) -> Result<(), Fault>;
}

/// One checked and timed operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// Its arithmetic.
    pub flop: f64,
    /// Its inputs and its output, once each.
    pub bytes: f64,
    /// The time of a run.
    pub seconds: f64,
}

impl Reading {
    /// FLOP a second.
    pub fn rate(&self) -> f64 {
        self.flop / self.seconds
    }
}

/// What the probes found.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey {
    /// Seconds to start an empty job and hear that it is done.
    pub launch: f64,
    /// Bytes a second from the program's memory into the device's.
    pub copy: f64,
    /// One for each of [`Probe::ALL`].
    pub readings: Vec<Reading>,
}

impl Survey {
    /// The peak, in FLOP a second.
    pub fn peak(&self) -> f64 {
        self.readings.iter().map(Reading::rate).fold(0.0, f64::max)
    }

    /// The most bytes a second that any probe of memory moved.
    pub fn bandwidth(&self) -> f64 {
        self.readings[1..].iter().map(|reading| reading.bytes / reading.seconds).fold(0.0, f64::max)
    }
}

/// Surveys a device in at most `most_blocks` of memory. `on_progress` hears what share is done.
pub async fn survey(
    runner: &mut impl ProbeRunner,
    most_blocks: usize,
    on_progress: &dyn Fn(f64),
    host: &impl Host,
) -> Result<Survey, Fault> {
    let (pattern, least) = (Pattern::default(), runner.least_blocks());
    let [copied, most] = [COPIED_BLOCKS.min(most_blocks), most_blocks].map(|blocks| (blocks / least).max(1) * least);

    runner.load(&pattern, most, host).await?;
    let mut readings = Vec::new();
    for &probe in &Probe::ALL[1..] {
        on_progress(0.2 * (readings.len() + 1) as f64);
        readings.push(measure(runner, probe, &pattern, most, host).await?);
    }

    on_progress(0.8);
    let copy = time_each(host, async || runner.load(&pattern, copied, host).await).await?;
    runner.run(Probe::Add, 1, host).await?;
    check(runner, Probe::Add, &pattern, copied, host).await?;
    let launch = time_each(host, async || runner.launch(host).await).await?;

    // The peak comes last, when the device has woken and its clock has risen.
    let mut blocks = least;
    let arithmetic = loop {
        runner.load(&pattern, blocks, host).await?;
        let reading = measure(runner, Probe::Arithmetic, &pattern, blocks, host).await?;
        if reading.seconds >= MIN_ARITHMETIC_SECONDS || blocks == most {
            break reading;
        }
        blocks = (blocks * (1.5 * MIN_ARITHMETIC_SECONDS / reading.seconds).ceil() as usize).min(most);
    };
    readings.insert(0, arithmetic);
    Ok(Survey { launch, copy: (4 * copied * BLOCK) as f64 / copy, readings })
}

/// The median seconds of `step`, after one to warm up. Repeats share no wait.
async fn time_each(host: &impl Host, mut step: impl AsyncFnMut() -> Result<(), Fault>) -> Result<f64, Fault> {
    step().await?;
    let steps = async |repeats: u32| {
        for _ in 0..repeats {
            step().await?;
        }
        Ok(())
    };
    Ok(time(host, steps).await?.median())
}

async fn measure(
    runner: &mut impl ProbeRunner,
    probe: Probe,
    pattern: &Pattern,
    blocks: usize,
    host: &impl Host,
) -> Result<Reading, Fault> {
    runner.run(probe, 1, host).await?;
    check(runner, probe, pattern, blocks, host).await?;
    // A roof is what the device can do, so the sample that was least disturbed counts.
    let (seconds, _) = time(host, async |repeats| runner.run(probe, repeats, host).await).await?.spread();
    Ok(Reading { flop: blocks as f64 * probe.flop(), bytes: blocks as f64 * probe.bytes(), seconds })
}

/// Compares every output of the first block and of the last.
async fn check(
    runner: &mut impl ProbeRunner,
    probe: Probe,
    pattern: &Pattern,
    blocks: usize,
    host: &impl Host,
) -> Result<(), Fault> {
    for block in [0, blocks - 1] {
        let (start, mut output) = (block * probe.output_len(), vec![f32::NAN; probe.output_len()]);
        runner.read(start, &mut output, host).await?;
        let input: Vec<f32> =
            pattern.pieces(block * BLOCK..(block + 1) * BLOCK).flat_map(|(_, piece)| piece).copied().collect();
        for (index, &got) in output.iter().enumerate() {
            let expected = probe.reference(&input, index);
            if got != expected {
                return Err(Fault::Wrong { index: start + index, got, expected });
            }
        }
    }
    Ok(())
}
