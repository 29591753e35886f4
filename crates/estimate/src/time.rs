//! How long a job takes on a chip.

use content::{Assumptions, Content, Device, Kind, Link, Side};

use crate::Comparison;

/// The size of a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Work {
    /// The number of floating-point operations, where a multiply-add counts as 2.
    pub flop: f64,
    /// The bytes of the inputs and the output, each of which must cross the memory bus once.
    pub bytes: f64,
}

impl Work {
    /// The arithmetic intensity, in FLOP per byte.
    pub fn intensity(self) -> f64 {
        self.flop / self.bytes
    }
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self { flop: 0.0, bytes: 0.0 }, |a, b| Self { flop: a.flop + b.flop, bytes: a.bytes + b.bytes })
    }
}

/// An estimated time, in its three parts. All are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    /// The waiting that no work overlaps, such as a launch.
    pub delay: f64,
    /// The time that the arithmetic takes.
    pub arithmetic: f64,
    /// The time that the memory traffic takes.
    pub memory: f64,
}

impl Time {
    /// The estimate at the f32 peak and the peak bandwidth, for `work` whose data is in the memory of `device` already.
    pub fn of(work: Work, device: &Device, assumptions: &Assumptions) -> Self {
        Self {
            delay: device.delay_us(assumptions).value / 1e6,
            arithmetic: work.flop / (device.fp32_tflops.value * 1e12),
            memory: work.bytes / (device.bandwidth_gb_s.value * 1e9),
        }
    }

    /// The whole time. Arithmetic and memory traffic overlap, so only the slower counts.
    pub fn seconds(self) -> f64 {
        self.delay + self.arithmetic.max(self.memory)
    }

    /// The bottleneck: whichever of the three parts is longest.
    pub fn limit(self) -> Limit {
        match self.arithmetic.max(self.memory) {
            work if self.delay > work => Limit::Delay,
            _ if self.arithmetic > self.memory => Limit::Arithmetic,
            _ => Limit::Memory,
        }
    }

    /// The time to repeat the job `count` times.
    pub fn times(self, count: f64) -> Self {
        Self { delay: count * self.delay, arithmetic: count * self.arithmetic, memory: count * self.memory }
    }
}

/// The part of a [`Time`] that is the bottleneck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The job is bound by overhead, such as kernel launches.
    Delay,
    /// The job is compute-bound.
    Arithmetic,
    /// The job is memory-bound.
    Memory,
}

/// A CPU and a GPU, and the link between their memories.
#[derive(Clone, Copy, PartialEq)]
pub struct Matchup<'a> {
    /// The CPU.
    pub cpu: &'a Device,
    /// The GPU.
    pub gpu: &'a Device,
    /// The interconnect that copies to the GPU cross, or `None` if the two chips share their memory.
    pub link: Option<&'a Link>,
    /// The start-up delays, and the uncertainty factor of the estimates.
    pub assumptions: &'a Assumptions,
}

impl<'a> Matchup<'a> {
    /// Pairs the devices with these ids, over the interconnect that `race.json` names. Returns `None` if either id is
    /// unknown.
    pub fn new(content: &'a Content, cpu: &str, gpu: &str) -> Option<Self> {
        Some(Self::of(content, content.hardware.device(cpu)?, content.hardware.device(gpu)?))
    }

    /// Like [`Self::new`], but takes the devices themselves, which need not be listed in the content.
    pub fn of(content: &'a Content, cpu: &'a Device, gpu: &'a Device) -> Self {
        let hardware = &content.hardware;
        let link = hardware.link(&content.race.link).filter(|_| gpu.kind != Kind::Soc);
        Self { cpu, gpu, link, assumptions: &hardware.assumptions }
    }

    /// The device on one side.
    pub fn device(&self, side: Side) -> &'a Device {
        side.pick(self.cpu, self.gpu)
    }

    /// The CPU's estimated time for `work`.
    pub fn cpu_time(&self, work: Work) -> Time {
        Time::of(work, self.cpu, self.assumptions)
    }

    /// The GPU's estimated time for `work`, with the data already in its memory.
    pub fn gpu_time(&self, work: Work) -> Time {
        Time::of(work, self.gpu, self.assumptions)
    }

    /// Both chips' times for `work`, which is the job at `size`.
    pub fn compare(&self, size: f64, work: Work) -> Comparison {
        Comparison { size, cpu: self.cpu_time(work).seconds(), gpu: self.gpu_time(work).seconds() }
    }

    /// Both chips' times for `work`, which is the job at `size`.
    #[deprecated(note = "renamed to `compare`")]
    pub fn heat(&self, size: f64, work: Work) -> Comparison {
        self.compare(size, work)
    }

    /// The FLOP that the CPU completes before the GPU has launched its kernel.
    pub fn head_start_flop(&self) -> f64 {
        let microseconds = self.assumptions.gpu_launch_us.value - self.assumptions.cpu_start_us.value;
        microseconds.max(0.0) * self.cpu.fp32_tflops.value * 1e6
    }

    /// Seconds to copy the inputs to the GPU and the output back: a launch each way, and the bytes.
    /// Within shared memory, a copy reads each byte and writes it again.
    pub fn copy_seconds(&self, work: Work) -> f64 {
        let gb_s = self.link.map_or(self.gpu.bandwidth_gb_s.value / 2.0, |link| link.gb_s.value);
        2.0 * self.assumptions.gpu_launch_us.value / 1e6 + work.bytes / (gb_s * 1e9)
    }
}
