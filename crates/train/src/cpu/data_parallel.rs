//! Leads the workers through a step. They share no memory, so numbers go round in a square of mailboxes.
//!
//! Each worker first gets a row of the square, which brings every shard of the weights and takes away
//! its gradient. It then gets a column, which brings every worker's gradient for its own shard and takes away
//! that shard's new weights. The sums are in the workers' order, so a run repeats exactly.

use std::mem::take;
use std::ops::Range;

use futures::future::try_join_all;
use kernels::{Fault, Host};

use super::Sharding;
use crate::op::{Array, GRADIENTS, INPUT, LOSSES, WEIGHTS};
use crate::trainer::{ToTheEnd, mean};
use crate::{CONTEXT, Phase, Split, Trainer, TrainingConfig};

/// Numbers that can be handed to a worker.
pub trait TransferBuffer: Default {
    /// A copy of `numbers`.
    fn of(numbers: &[f32]) -> Self;

    /// What it holds.
    fn numbers(&self) -> Vec<f32>;
}

/// A mailbox, and what a worker does with it.
pub struct Transfer<M> {
    /// The mailbox.
    pub mail: M,
    /// Where in its arrays the worker copies it to, before its work.
    pub to: Option<(Array, usize)>,
    /// Where the worker fills it from, afterwards.
    pub from: Option<(Array, usize)>,
}

/// A thread with a [`Replica`](super::Replica) in it.
pub trait Worker {
    /// Its kind of mailbox.
    type Mail: TransferBuffer;

    /// Unpacks the transfers, runs each range of operations, and fills the transfers. It gives the seconds of each range.
    async fn work(
        &mut self,
        transfers: &mut [Transfer<Self::Mail>],
        stages: &[Range<usize>],
        host: &impl Host,
    ) -> Result<Vec<f64>, Fault>;
}

/// The ranges of one worker's operations.
struct Duties {
    phases: Vec<Phase>,
    passes: Vec<Range<usize>>,
    update: Range<usize>,
    sample: Range<usize>,
}

/// The CPU as one trainer.
pub struct DataParallel<W: Worker> {
    config: TrainingConfig,
    sharding: Sharding,
    workers: Vec<(W, Duties)>,
    /// Between steps, each row holds all the weights.
    square: Vec<Vec<W::Mail>>,
    steps: usize,
    seconds: Split,
    /// The arithmetic of a step.
    pub flop: f64,
}

impl<W: Worker> DataParallel<W> {
    /// Takes on `workers`, which hold the replicas of `sharding` in order.
    pub fn new(config: TrainingConfig, sharding: Sharding, workers: Vec<W>) -> Self {
        let (mut weights, mut flop) = (config.untrained(), 0.0);
        weights.resize(sharding.shard(sharding.workers - 1).end, 0.0);
        let row = |_: &W| weights.chunks(sharding.shard(0).len()).map(TransferBuffer::of).collect();
        let square = workers.iter().map(row).collect();
        let duties = (0..sharding.workers).map(|worker| {
            let graph = sharding.plan(worker);
            flop += graph.flop();
            let (phases, passes) = graph.passes.into_iter().unzip();
            Duties { phases, passes, update: graph.update, sample: graph.sample }
        });
        let workers = workers.into_iter().zip(duties).collect();
        Self { config, sharding, workers, square, steps: 0, seconds: Split::default(), flop }
    }

    /// Parcels that bring a worker its row of weights.
    fn weights(&mut self, worker: usize, for_gradient: bool) -> Vec<Transfer<W::Mail>> {
        let transfer = |(shard, mail): (usize, &mut W::Mail)| {
            let at = self.sharding.shard(shard).start;
            Transfer { mail: take(mail), to: Some((WEIGHTS, at)), from: for_gradient.then_some((GRADIENTS, at)) }
        };
        self.square[worker].iter_mut().enumerate().map(transfer).collect()
    }

    async fn step(&mut self, host: &impl Host) -> Result<f64, Fault> {
        let (sharding, started) = (self.sharding, host.now());
        let row = |worker: usize| {
            let mine = sharding.sequences(worker);
            let losses = TransferBuffer::of(&vec![0.0; mine.len() * CONTEXT]);
            let input = TransferBuffer::of(&self.config.input(self.steps + 1, mine, sharding.together(), 0));
            let mut transfers = self.weights(worker, true);
            transfers.push(Transfer { mail: input, to: Some((INPUT, 0)), from: None });
            transfers.push(Transfer { mail: losses, to: None, from: Some((LOSSES, 0)) });
            transfers
        };
        let mut rows: Vec<Vec<Transfer<W::Mail>>> = (0..sharding.workers).map(row).collect();
        let working = self.workers.iter_mut().zip(&mut rows);
        let passes =
            try_join_all(working.map(|((worker, duties), row)| worker.work(row, &duties.passes, host))).await?;
        let losses: Vec<f32> =
            rows.iter().filter_map(|row| row.last()).flat_map(|transfer| transfer.mail.numbers()).collect();

        let column = |shard: usize| {
            let transfer = |(worker, row): (usize, &mut Vec<Transfer<W::Mail>>)| Transfer {
                mail: take(&mut row[shard].mail),
                to: Some((GRADIENTS, sharding.shard(worker).start)),
                from: Some((WEIGHTS, sharding.shard(shard).start)),
            };
            rows.iter_mut().enumerate().map(transfer).collect()
        };
        let mut columns: Vec<Vec<Transfer<W::Mail>>> = (0..sharding.workers).map(column).collect();
        let working = self.workers.iter_mut().zip(&mut columns);
        let updates =
            working.map(|((worker, duties), column)| worker.work(column, std::slice::from_ref(&duties.update), host));
        let updates = try_join_all(updates).await?;
        for (shard, column) in columns.into_iter().enumerate() {
            self.square.iter_mut().zip(column).for_each(|(row, transfer)| row[shard] = transfer.mail);
        }

        // The slowest worker sets the pace, and the rest of the time is the exchange.
        let total = |worker: usize| passes[worker].iter().sum::<f64>();
        let slowest = (0..passes.len()).max_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);
        let update = updates.concat().into_iter().fold(0.0, f64::max);
        for (&phase, seconds) in self.workers[slowest].1.phases.iter().zip(&passes[slowest]) {
            self.seconds[phase as usize] += seconds;
        }
        self.seconds[Phase::Update as usize] += update;
        self.seconds[3] += host.now() - started - total(slowest) - update;
        self.steps += 1;
        Ok(mean(&losses))
    }
}

impl<W: Worker> Trainer for DataParallel<W> {
    async fn advance(&mut self, _: usize, host: &impl Host) -> Result<Vec<f64>, Fault> {
        Ok(vec![self.step(&ToTheEnd(host)).await?])
    }

    async fn sample(&mut self, temperature: f32, host: &impl Host) -> Result<Vec<String>, Fault> {
        let (mut transfers, input) = (self.weights(0, false), Some((INPUT, 0)));
        transfers.push(Transfer { mail: TransferBuffer::of(&self.config.prompt(temperature)), to: input, from: input });
        let (worker, duties) = &mut self.workers[0];
        worker.work(&mut transfers, std::slice::from_ref(&duties.sample), &ToTheEnd(host)).await?;
        self.square[0] = transfers.into_iter().map(|transfer| transfer.mail).collect();
        Ok(self.config.written(&self.square[0].pop().unwrap_or_default().numbers()))
    }

    fn split(&self) -> Split {
        self.seconds.map(|seconds| seconds.max(0.0) / self.steps.max(1) as f64)
    }
}
