//! A small scheduling model: who finishes a job first, and which lanes work meanwhile.
//!
//! A chip is a set of teams. A team is the lanes that share an instruction: a core's vector lanes, or
//! a warp of a multiprocessor. Tasks are dealt out a team's width at a time, to whichever team would
//! finish them first. Memory is left out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use content::{Content, Side};

use crate::Chip;

/// The lanes of a multiprocessor that share an instruction.
pub const WARP_LANES: usize = 32;

/// What both chips are given to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Many tasks with the same steps, none of which waits for another.
    Independent,
    /// One task, in which every step waits for the one before.
    Chain,
    /// Some tasks, in each of which the last result chooses the next step.
    Branchy,
}

/// A kind of work for the scheduling model.
#[deprecated(note = "renamed to `Workload`")]
pub type Job = Workload;

impl Workload {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Independent, Self::Chain, Self::Branchy];

    /// Its name in links.
    pub fn name(self) -> &'static str {
        ["independent", "chain", "branchy"][self as usize]
    }

    /// How many tasks it has.
    pub fn tasks(self) -> usize {
        [250_000, 1, 1_000][self as usize]
    }

    /// The multiply-adds of each task.
    pub fn steps(self) -> f64 {
        [40_000.0, 100_000.0, 1_000.0][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Team {
    unit: usize,
    lanes: Range<usize>,
    /// The seconds of one task, or of a full width of them that keep in step.
    task_seconds: f64,
    /// The tasks that it was dealt.
    tasks: usize,
}

/// One job on one chip.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    job: Workload,
    /// The seconds before any lane starts.
    pub delay: f64,
    teams: Vec<Team>,
}

impl Schedule {
    /// Deals `job` out over `chip`.
    pub fn new(chip: &Chip, job: Workload, content: &Content) -> Self {
        let (assumptions, model) = (&content.hardware.assumptions, &content.architecture);
        let (delay, wait) = match chip.side {
            Side::Cpu => (&assumptions.cpu_start_us, &model.cpu_wait_cycles),
            Side::Gpu => (&assumptions.gpu_launch_us, &model.gpu_wait_cycles),
        };
        let cycles = if job == Workload::Independent { 2.0 / chip.flop_per_cycle() } else { wait.value };
        let (mut teams, mut first_unit) = (Vec::new(), 0);
        for cluster in chip.clusters() {
            let (units, lanes) = (cluster.units.value as usize, cluster.lanes.value as usize);
            let clock = if job == Workload::Chain { cluster.lone_clock_ghz } else { cluster.clock_ghz };
            let task_seconds = job.steps() * cycles / (clock.value * 1e9);
            let width = chip.side.pick(lanes, WARP_LANES);
            // Every unit gets one team's work before any gets a second's.
            for start in (0..lanes).step_by(width) {
                let team = |unit| Team { unit, lanes: start..lanes.min(start + width), task_seconds, tasks: 0 };
                teams.extend((first_unit..first_unit + units).map(team));
            }
            first_unit += units;
        }
        let mut schedule = Self { job, delay: delay.value / 1e6, teams };
        schedule.deal();
        schedule
    }

    fn deal(&mut self) {
        // The bits of positive floats sort as the floats do.
        let bid = |this: &Self, index: usize| {
            let team = &this.teams[index];
            Reverse(((this.turns(team, team.tasks + team.lanes.len()) * team.task_seconds).to_bits(), index))
        };
        let mut bids: BinaryHeap<_> = (0..self.teams.len()).map(|index| bid(self, index)).collect();
        let mut left = self.job.tasks();
        while let Some(Reverse((_, index))) = bids.pop().filter(|_| left > 0) {
            let dealt = left.min(self.teams[index].lanes.len());
            self.teams[index].tasks += dealt;
            left -= dealt;
            bids.push(bid(self, index));
        }
    }

    /// The tasks that `team` works on at once. Lanes whose tasks have parted ways must take turns.
    fn abreast(&self, team: &Team) -> usize {
        if self.job == Workload::Branchy { 1 } else { team.lanes.len() }
    }

    fn turns(&self, team: &Team, tasks: usize) -> f64 {
        tasks.div_ceil(self.abreast(team)) as f64
    }

    /// The seconds until the job is done.
    pub fn seconds(&self) -> f64 {
        self.delay + self.teams.iter().map(|team| self.turns(team, team.tasks) * team.task_seconds).fold(0.0, f64::max)
    }

    /// The tasks that `team` has finished by `seconds`, those in hand, and how far along those are.
    fn state(&self, team: &Team, seconds: f64) -> (usize, usize, f64) {
        if seconds < self.delay {
            return (0, 0, 0.0);
        }
        let turns = (seconds - self.delay) / team.task_seconds;
        let finished = (turns as usize).saturating_mul(self.abreast(team)).min(team.tasks);
        (finished, self.abreast(team).min(team.tasks - finished), turns.fract())
    }

    /// The share of the job that is done by `seconds`.
    pub fn done(&self, seconds: f64) -> f64 {
        if seconds >= self.seconds() {
            return 1.0;
        }
        let states = self.teams.iter().map(|team| self.state(team, seconds));
        states.map(|(finished, in_hand, along)| finished as f64 + in_hand as f64 * along).sum::<f64>()
            / self.job.tasks() as f64
    }

    /// The lanes that are at work at `seconds`, as runs of them within a unit.
    pub fn busy(&self, seconds: f64) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.teams.iter().filter_map(move |team| {
            let (finished, in_hand, _) = self.state(team, seconds);
            let start = team.lanes.start + finished % team.lanes.len();
            (in_hand > 0).then_some((team.unit, start..start + in_hand))
        })
    }
}
