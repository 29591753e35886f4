//! A small scheduling model of when a chip finishes a workload, and which lanes are busy meanwhile.
//!
//! A chip is a set of SIMD groups. A SIMD group is the lanes that share an instruction: a core's vector lanes, or a
//! warp of a multiprocessor. Tasks are assigned one group's width at a time, to whichever group would finish them
//! first. Memory is not modelled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use content::{Content, Side};

use crate::Chip;

/// The warp size: the number of a multiprocessor's lanes that share an instruction.
pub const WARP_LANES: usize = 32;

/// The kind of work that is scheduled on both chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Many tasks with the same steps, none of which waits for another.
    Independent,
    /// One task, in which every step waits for the one before.
    Chain,
    /// Tasks that branch on each result, so that the lanes of a SIMD group diverge.
    Branchy,
}

/// A kind of work for the scheduling model.
#[deprecated(note = "renamed to `Workload`")]
pub type Job = Workload;

impl Workload {
    /// Every workload.
    pub const ALL: [Self; 3] = [Self::Independent, Self::Chain, Self::Branchy];

    /// The workload's name in URLs.
    pub fn name(self) -> &'static str {
        ["independent", "chain", "branchy"][self as usize]
    }

    /// The number of tasks in the workload.
    pub fn tasks(self) -> usize {
        [250_000, 1, 1_000][self as usize]
    }

    /// The multiply-adds of each task.
    pub fn steps(self) -> f64 {
        [40_000.0, 100_000.0, 1_000.0][self as usize]
    }
}

/// The lanes of one core or multiprocessor that share an instruction.
#[derive(Clone, Debug, PartialEq)]
struct SimdGroup {
    unit: usize,
    lanes: Range<usize>,
    /// The seconds that one task takes. A full group of tasks in lockstep takes the same time.
    task_seconds: f64,
    /// The number of tasks assigned to the group.
    tasks: usize,
}

/// The assignment of one workload's tasks to the lanes of one chip.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    workload: Workload,
    /// The seconds before any lane starts.
    pub delay: f64,
    groups: Vec<SimdGroup>,
}

impl Schedule {
    /// Distributes the tasks of `workload` over the lanes of `chip`.
    pub fn new(chip: &Chip, workload: Workload, content: &Content) -> Self {
        let (assumptions, model) = (&content.hardware.assumptions, &content.architecture);
        let (delay, wait) = match chip.side {
            Side::Cpu => (&assumptions.cpu_start_us, &model.cpu_wait_cycles),
            Side::Gpu => (&assumptions.gpu_launch_us, &model.gpu_wait_cycles),
        };
        let cycles = if workload == Workload::Independent { 2.0 / chip.flop_per_cycle() } else { wait.value };
        let (mut groups, mut first_unit) = (Vec::new(), 0);
        for cluster in chip.clusters() {
            let (units, lanes) = (cluster.units.value as usize, cluster.lanes.value as usize);
            let clock = if workload == Workload::Chain { cluster.lone_clock_ghz } else { cluster.clock_ghz };
            let task_seconds = workload.steps() * cycles / (clock.value * 1e9);
            let width = chip.side.pick(lanes, WARP_LANES);
            // Ties go to the lower index, so this order gives every unit one busy group before any has two.
            for start in (0..lanes).step_by(width) {
                let group = |unit| SimdGroup { unit, lanes: start..lanes.min(start + width), task_seconds, tasks: 0 };
                groups.extend((first_unit..first_unit + units).map(group));
            }
            first_unit += units;
        }
        let mut schedule = Self { workload, delay: delay.value / 1e6, groups };
        schedule.assign_tasks();
        schedule
    }

    fn assign_tasks(&mut self) {
        // A min-heap of each group's finish time if it took more tasks. Positive floats sort as their bits do.
        let heap_entry = |this: &Self, index: usize| {
            let group = &this.groups[index];
            Reverse(((this.rounds(group, group.tasks + group.lanes.len()) * group.task_seconds).to_bits(), index))
        };
        let mut finish_times: BinaryHeap<_> = (0..self.groups.len()).map(|index| heap_entry(self, index)).collect();
        let mut left = self.workload.tasks();
        while let Some(Reverse((_, index))) = finish_times.pop().filter(|_| left > 0) {
            let assigned = left.min(self.groups[index].lanes.len());
            self.groups[index].tasks += assigned;
            left -= assigned;
            finish_times.push(heap_entry(self, index));
        }
    }

    /// The number of tasks that `group` runs at once. Divergent tasks must run one after another.
    fn concurrent_tasks(&self, group: &SimdGroup) -> usize {
        if self.workload == Workload::Branchy { 1 } else { group.lanes.len() }
    }

    /// The number of sequential rounds in which `group` runs `tasks` tasks.
    fn rounds(&self, group: &SimdGroup, tasks: usize) -> f64 {
        tasks.div_ceil(self.concurrent_tasks(group)) as f64
    }

    /// The seconds until the workload is done.
    pub fn seconds(&self) -> f64 {
        self.delay
            + self.groups.iter().map(|group| self.rounds(group, group.tasks) * group.task_seconds).fold(0.0, f64::max)
    }

    /// The state of `group` at `seconds`: the number of finished tasks, the number of running tasks, and the running
    /// tasks' progress from 0 to 1.
    fn state(&self, group: &SimdGroup, seconds: f64) -> (usize, usize, f64) {
        if seconds < self.delay {
            return (0, 0, 0.0);
        }
        let rounds = (seconds - self.delay) / group.task_seconds;
        let finished = (rounds as usize).saturating_mul(self.concurrent_tasks(group)).min(group.tasks);
        (finished, self.concurrent_tasks(group).min(group.tasks - finished), rounds.fract())
    }

    /// The share of the workload that is done by `seconds`.
    pub fn done(&self, seconds: f64) -> f64 {
        if seconds >= self.seconds() {
            return 1.0;
        }
        let states = self.groups.iter().map(|group| self.state(group, seconds));
        states.map(|(finished, running, progress)| finished as f64 + running as f64 * progress).sum::<f64>()
            / self.workload.tasks() as f64
    }

    /// The lanes that are busy at `seconds`, as pairs of a unit's index and a range of its lanes.
    pub fn busy(&self, seconds: f64) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.groups.iter().filter_map(move |group| {
            let (finished, running, _) = self.state(group, seconds);
            let start = group.lanes.start + finished % group.lanes.len();
            (running > 0).then_some((group.unit, start..start + running))
        })
    }
}
