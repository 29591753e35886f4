//! A tick-by-tick toy model of how one CPU core and one GPU multiprocessor handle memory latency and branches.

/// Ticks that a fetch from memory takes.
pub const MEMORY_TICKS: usize = 14;
/// Ticks that a fetch from a core's cache takes.
pub const CACHE_TICKS: usize = 1;
/// Ticks of arithmetic that follow each fetch.
pub const WORK_TICKS: usize = 2;
/// The number of fetches that each batch of tasks makes. On a GPU, a batch stands for a warp.
pub const FETCHES: usize = 3;
/// The number of resident batches that a multiprocessor needs to hide memory latency completely.
pub const MOST_BATCHES: usize = (MEMORY_TICKS + WORK_TICKS) / WORK_TICKS;
/// Ticks of code that all lanes run before a branch, and again after it.
pub const COMMON_TICKS: usize = 2;
/// Ticks that one path of a branch takes.
pub const WAY_TICKS: usize = 4;
/// The maximum number of paths in a branch.
pub const MOST_WAYS: usize = 8;

/// What one row of a timeline does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tick {
    /// The row has not started, or has finished.
    Idle,
    /// The row does arithmetic.
    Work,
    /// The row waits for the cache.
    Cache,
    /// The row waits for main memory.
    Memory,
    /// The row's lanes are masked off while other lanes run their path of a branch.
    Masked,
}

/// The activity of one core or multiprocessor over time. Each row is a batch of tasks, or the lanes that take one path
/// of a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    /// Each row's activity per tick, from tick 0 until the row finishes.
    pub rows: Vec<Vec<Tick>>,
}

fn run(tick: Tick, count: usize) -> impl Iterator<Item = Tick> + Clone {
    std::iter::repeat_n(tick, count)
}

impl Timeline {
    /// The timeline of a CPU core with a warm cache that runs batches one after another. It includes every batch that
    /// starts within `ticks`.
    pub fn core_fetching(ticks: usize) -> Self {
        let length = FETCHES * (CACHE_TICKS + WORK_TICKS);
        let batch = run(Tick::Cache, CACHE_TICKS).chain(run(Tick::Work, WORK_TICKS)).cycle().take(length);
        Self {
            rows: (0..ticks.div_ceil(length))
                .map(|row| run(Tick::Idle, row * length).chain(batch.clone()).collect())
                .collect(),
        }
    }

    /// The timeline of a multiprocessor with `batches` resident batches, which runs whichever batch's data arrives
    /// first.
    pub fn multiprocessor_fetching(batches: usize) -> Self {
        let (mut rows, mut lanes_free) = (vec![Vec::new(); batches], 0);
        for _ in 0..FETCHES {
            for row in &mut rows {
                // Delay the fetch so that its data arrives just as the lanes become free.
                let start = lanes_free.max(row.len() + MEMORY_TICKS);
                row.resize(start - MEMORY_TICKS, Tick::Idle);
                row.extend(run(Tick::Memory, MEMORY_TICKS).chain(run(Tick::Work, WORK_TICKS)));
                lanes_free = row.len();
            }
        }
        Self { rows }
    }

    /// The timeline of branch divergence: lanes that share an instruction stream run each of `ways` paths one after
    /// another. A CPU core with a single task is the case `ways == 1`.
    pub fn branching(ways: usize) -> Self {
        let row = |own: usize| {
            let branch = (0..ways).flat_map(|way| run(if way == own { Tick::Work } else { Tick::Masked }, WAY_TICKS));
            run(Tick::Work, COMMON_TICKS).chain(branch).chain(run(Tick::Work, COMMON_TICKS)).collect()
        };
        Self { rows: (0..ways).map(row).collect() }
    }

    /// The number of ticks until all rows have finished.
    pub fn ticks(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The number of ticks until the first row has finished.
    pub fn latency(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// What each row does at `tick`.
    pub fn at(&self, tick: usize) -> impl Iterator<Item = Tick> {
        self.rows.iter().map(move |row| row.get(tick).copied().unwrap_or(Tick::Idle))
    }

    /// The number of rows that have finished after `ticks`.
    pub fn finished(&self, ticks: usize) -> usize {
        self.rows.iter().filter(|row| row.len() <= ticks).count()
    }

    /// The fraction of the first row's ticks that are spent on arithmetic.
    pub fn own_share(&self) -> f64 {
        self.rows[0].iter().filter(|&&tick| tick == Tick::Work).count() as f64 / self.latency() as f64
    }

    /// The fraction of ticks in which the lanes do arithmetic, in the steady state where the batches overlap.
    pub fn busy_share(&self) -> f64 {
        let overlapping = self.at(self.latency() - 1).filter(|&tick| tick != Tick::Idle).count();
        self.own_share() * overlapping as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_batches_fill_the_waits_and_none_is_quicker() {
        for batches in 1..=MOST_BATCHES {
            let timeline = Timeline::multiprocessor_fetching(batches);
            let working = |tick| timeline.at(tick).filter(|&tick| tick == Tick::Work).count();
            assert!((0..timeline.ticks()).all(|tick| working(tick) <= 1), "two batches have the lanes at once");
            assert_eq!((MEMORY_TICKS..MEMORY_TICKS + 16).map(working).sum::<usize>(), 2 * batches);
            assert_eq!((timeline.latency(), timeline.busy_share()), (48, batches as f64 / 8.0));
        }
    }

    #[test]
    fn a_core_answers_sooner_from_its_cache() {
        let core = Timeline::core_fetching(62);
        assert_eq!((core.latency(), core.finished(62), core.finished(17), core.busy_share()), (9, 6, 1, 2.0 / 3.0));
    }

    #[test]
    fn every_way_of_a_branch_costs_all_lanes_its_time() {
        let (one, four) = (Timeline::branching(1), Timeline::branching(4));
        assert_eq!((one.latency(), one.own_share()), (8, 1.0));
        assert_eq!((four.latency(), four.own_share()), (20, 0.4));
        assert_eq!(four.at(6).collect::<Vec<_>>(), [Tick::Masked, Tick::Work, Tick::Masked, Tick::Masked]);
    }
}
