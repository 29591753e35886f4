//! The one store of what this visit has measured. Views read it, and only the lab writes to it.

use std::collections::BTreeMap;

use kernels::cpu::Instructions;
use kernels::measure::Timing;
use kernels::{Fault, Op};
use leptos::prelude::*;

use super::{AdapterInfo, NoGpu};

/// One of the two racers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Cpu,
    Gpu,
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
}

/// A run that is under way.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub op: Op,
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
    TabWasHidden,
    NoSimd,
    /// A side failed at this size.
    Failed(Side, usize, Fault),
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
    pub progress: ArcRwSignal<Option<Progress>>,
    /// The notices of the last run, each with that run's operation.
    pub notices: ArcRwSignal<Vec<(Op, Notice)>>,
}

impl Results {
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
