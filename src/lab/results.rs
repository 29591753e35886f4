//! The one store of what this visit has measured. Views read it, and only the lab writes to it.

use std::collections::BTreeMap;

use content::Trained;
use kernels::cpu::Instructions;
use kernels::ladder::Score;
use kernels::measure::Timing;
use kernels::probe::{Reading, Survey};
use kernels::{Fault, Op};
use leptos::prelude::*;
use train::Lesson;

use super::{AdapterInfo, NoGpu};

/// One of the two racers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Cpu,
    Gpu,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Cpu, Self::Gpu];
}

/// The CPU's checked result at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct CpuResult {
    pub timing: Timing,
    pub kernel: &'static str,
    pub workers: usize,
}

/// The GPU's checked result at one size.
#[derive(Clone, Debug, PartialEq)]
pub struct GpuResult {
    pub timing: Timing,
    pub with_copies: Timing,
    pub kernel: &'static str,
}

/// What was measured at one size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    pub cpu: Option<CpuResult>,
    pub gpu: Option<GpuResult>,
}

/// What is known of the reader's hardware. It is empty until a run has looked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    pub threads: usize,
    pub instructions: Option<Instructions>,
    pub workers_blocked: bool,
    pub adapter: Option<Result<AdapterInfo, NoGpu>>,
}

/// What a run is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Starting,
    Probing(usize),
    ChoosingKernel,
    Timing(Side, usize),
    /// At this rung of the ladder.
    Climbing(usize),
    /// At the reader's kernel.
    Trying,
    Surveying(Side),
    /// Getting the GPU ready to train.
    Preparing,
    Training(Side),
}

/// What a run measures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    /// The race, on this operation.
    Race(Op),
    /// Another figure's job, by the name that the figure gives it.
    Errand(String),
    /// Every rung of the ladder.
    Ladder,
    /// The reader's kernel.
    Own,
    /// Both roofs.
    Roofs,
    /// A model, on both devices.
    Train,
}

/// The ladder, as far as it has been climbed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Climb {
    /// The side of the product. A rung that is too slow for it has its score at a smaller one.
    pub size: usize,
    /// The devices that have taken part.
    pub sides: Vec<Side>,
    /// The workers of the rung with all cores.
    pub workers: usize,
    pub lacks_f16: bool,
    /// By the rung's place.
    pub scores: BTreeMap<usize, Result<Score, Fault>>,
}

/// The reader's kernel, and what came of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub source: String,
    /// The size that it had reached.
    pub size: usize,
    pub outcome: Result<Score, Fault>,
}

/// One device's roof, and the operations that were placed under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Roofed {
    pub survey: Survey,
    pub placed: BTreeMap<(Op, usize), Reading>,
}

/// A lesson, as far as it has been learned.
#[derive(Clone, Debug, PartialEq)]
pub struct Learned {
    pub lesson: Lesson,
    pub run: Trained,
    /// The step that each side would go on from, if it can go on.
    pub resumes: [Option<usize>; 2],
}

/// Both devices' checked seconds for an errand at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lap {
    pub size: usize,
    pub cpu: Option<f64>,
    pub gpu: Option<f64>,
}

/// A run that is under way.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub run: Run,
    pub activity: Activity,
    /// From 0 to 1.
    pub done: f64,
    pub paused: bool,
}

/// Something about the last run that the reader should know.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Stopped,
    /// The sweep had no time for more than this size.
    OutOfTime(usize),
    /// The sweep had no memory for more than this size.
    OutOfMemory(usize),
    /// An errand ended at this size, because the next would take too long or too much memory.
    EndedShort(usize),
    TabWasHidden,
    NoSimd,
    /// A side failed at this size.
    Failed(Side, usize, Fault),
    /// A side failed in the probes of its roof.
    NoRoof(Side, Fault),
    /// Training paused after this many seconds.
    Rested(f64),
    /// A side's loss blew up at this step.
    Diverged(Side, usize),
    /// At this step, the CPU had this loss and the GPU another.
    Disagreed(u32, f64),
    /// A side failed in training.
    Untrained(Side, Fault),
    /// This size lost the device in an earlier run.
    LostBefore(usize),
    /// A size is past the GPU's longest array or, if there is a `memory`, past that many bytes.
    TooLarge {
        size: usize,
        largest: usize,
        memory: Option<f64>,
    },
    TooSlow {
        side: Side,
        size: usize,
        seconds: f64,
        largest: usize,
    },
}

/// Everything measured in this visit, and the state of the run.
#[derive(Clone, Default)]
pub struct Results {
    pub points: ArcRwSignal<BTreeMap<(Op, usize), Point>>,
    pub machine: ArcRwSignal<Machine>,
    /// What the reader calls the machine in an export. This alone is not the lab's to write.
    pub name: ArcRwSignal<String>,
    pub progress: ArcRwSignal<Option<Progress>>,
    /// The notices of the last run, each with that run.
    pub notices: ArcRwSignal<Vec<(Run, Notice)>>,
    /// The laps of each errand, smallest first.
    pub laps: ArcRwSignal<BTreeMap<String, Vec<Lap>>>,
    pub climb: ArcRwSignal<Option<Climb>>,
    pub attempt: ArcRwSignal<Option<Attempt>>,
    /// For each side.
    pub roofs: ArcRwSignal<[Option<Roofed>; 2]>,
    /// The last few lessons that were trained, oldest first.
    pub learned: ArcRwSignal<Vec<Learned>>,
    /// For each side, the most f32 FLOP a second that any matmul or attention has reached.
    pub best_rates: ArcRwSignal<[Option<f64>; 2]>,
}

impl Results {
    /// Whether any run is under way.
    pub fn is_busy(&self) -> bool {
        self.progress.read().is_some()
    }

    /// Whether this run is.
    pub fn is_running(&self, run: &Run) -> bool {
        self.progress.read().as_ref().is_some_and(|progress| progress.run == *run)
    }

    /// Whether the adapter that a run found is a CPU in disguise.
    pub fn has_software_gpu(&self) -> bool {
        self.machine.read().adapter.iter().flatten().any(|adapter| adapter.software)
    }

    /// Takes note of a checked f32 rate.
    pub(super) fn witness(&self, side: Side, rate: f64) {
        if self.best_rates.read_untracked()[side as usize] < Some(rate) {
            self.best_rates.write()[side as usize] = Some(rate);
        }
    }

    /// The laps of one errand.
    pub fn laps_of(&self, errand: &str) -> Vec<Lap> {
        self.laps.read().get(errand).cloned().unwrap_or_default()
    }

    /// The points of one operation, smallest first.
    pub fn points_of(&self, op: Op) -> Vec<(usize, Point)> {
        self.points.read().range((op, 0)..=(op, usize::MAX)).map(|(&(_, size), point)| (size, point.clone())).collect()
    }
}

/// The store. It outlives every view, so results stay when the page changes around them.
pub fn results() -> Results {
    thread_local! {
        static RESULTS: Results = Results::default();
    }
    RESULTS.with(Results::clone)
}
