//! Leads the workers through a step. They share no memory, so numbers go round in a square of mailboxes.
//!
//! Each worker first gets a row of the square, which brings every shard of the weights and takes away
//! its gradient. It then gets a column, which brings every worker's gradient for its own shard and takes away
//! that shard's new weights. The sums are in the workers' order, so a run repeats exactly.

use std::mem::take;
use std::ops::Range;

use futures::future::try_join_all;
use kernels::{Fault, Host};

use super::Division;
use crate::op::{Array, GRADIENTS, INPUT, LOSSES, WEIGHTS};
use crate::trainer::{ToTheEnd, mean};
use crate::{CONTEXT, Lesson, Phase, Split, Trainer};

/// Numbers that can be handed to a worker.
pub trait Mail: Default {
    /// A copy of `numbers`.
    fn of(numbers: &[f32]) -> Self;

    /// What it holds.
    fn numbers(&self) -> Vec<f32>;
}

/// A mailbox, and what a worker does with it.
pub struct Parcel<M> {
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
    type Mail: Mail;

    /// Unpacks the parcels, runs each range of operations, and fills the parcels. It gives the seconds of each range.
    async fn work(
        &mut self,
        parcels: &mut [Parcel<Self::Mail>],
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
pub struct Crew<W: Worker> {
    lesson: Lesson,
    division: Division,
    workers: Vec<(W, Duties)>,
    /// Between steps, each row holds all the weights.
    square: Vec<Vec<W::Mail>>,
    steps: usize,
    seconds: Split,
    /// The arithmetic of a step.
    pub flop: f64,
}

impl<W: Worker> Crew<W> {
    /// Takes on `workers`, which hold the replicas of `division` in order.
    pub fn new(lesson: Lesson, division: Division, workers: Vec<W>) -> Self {
        let (mut weights, mut flop) = (lesson.untrained(), 0.0);
        weights.resize(division.shard(division.workers - 1).end, 0.0);
        let row = |_: &W| weights.chunks(division.shard(0).len()).map(Mail::of).collect();
        let square = workers.iter().map(row).collect();
        let duties = (0..division.workers).map(|worker| {
            let plan = division.plan(worker);
            flop += plan.flop();
            let (phases, passes) = plan.passes.into_iter().unzip();
            Duties { phases, passes, update: plan.update, sample: plan.sample }
        });
        let workers = workers.into_iter().zip(duties).collect();
        Self { lesson, division, workers, square, steps: 0, seconds: Split::default(), flop }
    }

    /// Parcels that bring a worker its row of weights.
    fn weights(&mut self, worker: usize, for_gradient: bool) -> Vec<Parcel<W::Mail>> {
        let parcel = |(shard, mail): (usize, &mut W::Mail)| {
            let at = self.division.shard(shard).start;
            Parcel { mail: take(mail), to: Some((WEIGHTS, at)), from: for_gradient.then_some((GRADIENTS, at)) }
        };
        self.square[worker].iter_mut().enumerate().map(parcel).collect()
    }

    async fn step(&mut self, host: &impl Host) -> Result<f64, Fault> {
        let (division, started) = (self.division, host.now());
        let row = |worker: usize| {
            let mine = division.sequences(worker);
            let losses = Mail::of(&vec![0.0; mine.len() * CONTEXT]);
            let input = Mail::of(&self.lesson.input(self.steps + 1, mine, division.together(), 0));
            let mut parcels = self.weights(worker, true);
            parcels.push(Parcel { mail: input, to: Some((INPUT, 0)), from: None });
            parcels.push(Parcel { mail: losses, to: None, from: Some((LOSSES, 0)) });
            parcels
        };
        let mut rows: Vec<Vec<Parcel<W::Mail>>> = (0..division.workers).map(row).collect();
        let working = self.workers.iter_mut().zip(&mut rows);
        let passes =
            try_join_all(working.map(|((worker, duties), row)| worker.work(row, &duties.passes, host))).await?;
        let losses: Vec<f32> =
            rows.iter().filter_map(|row| row.last()).flat_map(|parcel| parcel.mail.numbers()).collect();

        let column = |shard: usize| {
            let parcel = |(worker, row): (usize, &mut Vec<Parcel<W::Mail>>)| Parcel {
                mail: take(&mut row[shard].mail),
                to: Some((GRADIENTS, division.shard(worker).start)),
                from: Some((WEIGHTS, division.shard(shard).start)),
            };
            rows.iter_mut().enumerate().map(parcel).collect()
        };
        let mut columns: Vec<Vec<Parcel<W::Mail>>> = (0..division.workers).map(column).collect();
        let working = self.workers.iter_mut().zip(&mut columns);
        let updates =
            working.map(|((worker, duties), column)| worker.work(column, std::slice::from_ref(&duties.update), host));
        let updates = try_join_all(updates).await?;
        for (shard, column) in columns.into_iter().enumerate() {
            self.square.iter_mut().zip(column).for_each(|(row, parcel)| row[shard] = parcel.mail);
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

impl<W: Worker> Trainer for Crew<W> {
    async fn advance(&mut self, _: usize, host: &impl Host) -> Result<Vec<f64>, Fault> {
        Ok(vec![self.step(&ToTheEnd(host)).await?])
    }

    async fn sample(&mut self, temperature: f32, host: &impl Host) -> Result<Vec<String>, Fault> {
        let (mut parcels, input) = (self.weights(0, false), Some((INPUT, 0)));
        parcels.push(Parcel { mail: Mail::of(&self.lesson.prompt(temperature)), to: input, from: input });
        let (worker, duties) = &mut self.workers[0];
        worker.work(&mut parcels, std::slice::from_ref(&duties.sample), &ToTheEnd(host)).await?;
        self.square[0] = parcels.into_iter().map(|parcel| parcel.mail).collect();
        Ok(self.lesson.written(&self.square[0].pop().unwrap_or_default().numbers()))
    }

    fn split(&self) -> Split {
        self.seconds.map(|seconds| seconds.max(0.0) / self.steps.max(1) as f64)
    }
}
