//! How a step is divided between workers.

use std::ops::Range;

use crate::{CONTEXT, Model, OpGraph, Work};

/// The tokens that a worker takes through at once, and so the least that it is given. With fewer, passing
/// the gradient round would cost more than the worker saves.
const PASS: usize = 256;
/// The bytes that all workers may take together. A phone ends a tab at about 1.5 GB.
const MEMORY_BYTES: f64 = 600e6;

/// A model and a batch, shared between workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharding {
    /// The model, of which each worker has a replica.
    pub model: Model,
    /// Tokens in a step.
    pub batch: usize,
    /// How many workers there are.
    pub workers: usize,
}

impl Sharding {
    /// The fewest workers that are as quick as `threads` would be, and fit in memory.
    pub fn new(model: Model, batch: usize, threads: usize) -> Self {
        let alone = Self { model, batch, workers: 1 };
        let (passes, most) = (alone.passes(), (MEMORY_BYTES / alone.plan(0).bytes()) as usize);
        Self { workers: passes.div_ceil(passes.div_ceil(threads.min(most).max(1))), ..alone }
    }

    /// The sharding as plain numbers, to cross into a worker.
    pub fn to_words(self) -> [usize; 6] {
        let Model { symbols, width, heads, layers } = self.model;
        [symbols, width, heads, layers, self.batch, self.workers]
    }

    /// The inverse of [`Sharding::to_words`].
    pub fn from_words([symbols, width, heads, layers, batch, workers]: [usize; 6]) -> Self {
        Self { model: Model { symbols, width, heads, layers }, batch, workers }
    }

    fn passes(&self) -> usize {
        self.batch.div_ceil(PASS)
    }

    /// The sequences in a pass.
    pub fn together(&self) -> usize {
        self.batch.min(PASS) / CONTEXT
    }

    /// The sequences of the batch that a worker takes.
    pub fn sequences(&self, worker: usize) -> Range<usize> {
        let start = |worker: usize| worker * self.passes() / self.workers * self.together();
        start(worker)..start(worker + 1)
    }

    /// The weights that a worker updates.
    pub fn shard(&self, worker: usize) -> Range<usize> {
        let len = self.model.weights().div_ceil(self.workers).next_multiple_of(4);
        worker * len..(worker + 1) * len
    }

    /// What a worker holds and does.
    pub fn plan(&self, worker: usize) -> OpGraph {
        let (batch, sequences, shard) = (self.batch, self.together(), self.shard(worker));
        let passes = self.sequences(worker).len() / sequences;
        let work =
            Work { batch, sequences, passes, parts: 1, shard, addends: self.workers, backlog: 1, rounded: false };
        OpGraph::new(self.model, &work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn a_worker_is_added_only_where_it_shortens_the_step() {
        let workers = |size, batch, threads| Sharding::new(Model::new(size, 70), batch, threads).workers;
        assert_eq!([128, 256, 512, 4096].map(|batch| workers(Size::Small, batch, 16)), [1, 1, 2, 16]);
        assert_eq!([1, 3, 6, 12].map(|threads| workers(Size::Small, 4096, threads)), [1, 3, 6, 8]);
        assert_eq!(workers(Size::Large, 4096, 64), 8);
    }
}
