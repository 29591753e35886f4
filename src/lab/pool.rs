//! The CPU as one device: a problem is split between cores that share no memory.

use std::cell::RefCell;
use std::pin::pin;

use futures::future::{Either, join_all, select, try_join_all};
use gloo_timers::future::TimeoutFuture;
use kernels::cpu::{self, Instructions, Kernel, Share};
use kernels::measure::Resident;
use kernels::{Fault, Host, MAX_LEN, Problem};
use leptos::prelude::window;

use super::core::{Build, Core, Order, failure};
use super::plan::{Gather, Plan, Scatter};
use crate::js;

/// How often a wait for the workers looks whether the reader has pressed Stop.
const STOP_POLL_MILLISECONDS: u32 = 50;

/// How many threads the browser says that the CPU has.
pub fn hardware_threads() -> usize {
    (window().navigator().hardware_concurrency() as usize).max(1)
}

/// The cores, started when they are first needed.
#[derive(Default)]
pub struct Pool {
    build: Option<Build>,
    cores: Vec<Core>,
}

impl Pool {
    /// Compiles the kernels, if that has not been done, and says which instructions they use.
    pub async fn instructions(&mut self) -> Result<Instructions, Fault> {
        let build = match self.build.take() {
            Some(build) => build,
            None => Build::compile().await.map_err(failure)?,
        };
        Ok(self.build.insert(build).instructions)
    }

    /// Whether workers were blocked, so that the kernels run on the page's thread.
    pub fn is_on_page(&self) -> bool {
        self.cores.first().is_some_and(Core::is_on_page)
    }

    /// Ends the workers. wasm memory never shrinks, so this is the only way to give it back.
    pub fn release(&mut self) {
        self.cores.clear();
    }

    /// Starts cores until there are `wanted`, and says how many of those there are.
    pub async fn grow(&mut self, wanted: usize) -> Result<usize, Fault> {
        self.instructions().await?;
        if let Some(build) = self.build.as_ref().filter(|_| !self.is_on_page()) {
            let started = join_all((self.cores.len()..wanted).map(|_| Core::spawn(build))).await;
            self.cores.extend(started.into_iter().flatten());
            if self.cores.is_empty() {
                self.cores.push(Core::on_page(build).await.map_err(failure)?);
            }
        }
        Ok(wanted.min(self.cores.len()))
    }

    /// Hands over at most `wanted` cores, for work that outlasts a run.
    pub async fn recruit(&mut self, wanted: usize) -> Result<Vec<Core>, Fault> {
        let count = self.grow(wanted).await?;
        Ok(self.cores.drain(..count).collect())
    }

    /// Shares a problem between at most `workers` cores: by default, as many as it can keep busy.
    pub async fn assign(
        &mut self,
        problem: &Problem,
        kernel: Kernel,
        workers: Option<usize>,
    ) -> Result<Team<'_>, Fault> {
        problem.validate(MAX_LEN)?;
        let workers = workers.unwrap_or_else(|| cpu::useful_workers(problem, hardware_threads()));
        let shares = cpu::split(problem, self.grow(workers).await?);
        Ok(self.team(shares, kernel, problem.flop()))
    }

    /// Gives a share to each of the cores that have been started. `flop` is the work of them all.
    pub fn team(&mut self, shares: Vec<Share>, kernel: Kernel, flop: f64) -> Team<'_> {
        let plan = Plan::new(flop, kernel, shares.len(), self.is_on_page());
        Team { pool: self, shares, plan }
    }
}

/// The cores that share one problem.
pub struct Team<'a> {
    pool: &'a mut Pool,
    shares: Vec<Share>,
    plan: Plan,
}

impl Team<'_> {
    /// How many cores there are.
    pub fn workers(&self) -> usize {
        self.shares.len()
    }

    /// Copies each core's share of the inputs into its own memory, where they stay.
    pub async fn load(&mut self, gather: Gather<'_>, host: &impl Host) -> Result<(), Fault> {
        let plan = self.plan;
        self.on_every_core(&async |core, share| plan.send(core, share, gather, host).await, host).await
    }

    /// Loads, runs and reads in one go. No core waits for another between the steps.
    pub async fn compute(&mut self, gather: Gather<'_>, scatter: Scatter<'_>, host: &impl Host) -> Result<(), Fault> {
        let plan = self.plan;
        self.on_every_core(&async |core, share| plan.compute(core, share, (gather, scatter), host).await, host).await
    }

    /// Copies outputs from position `start` on, where each core has a run of them and one holds all that are wanted.
    pub async fn peek(&mut self, mut start: usize, numbers: &mut [f32]) -> Result<(), Fault> {
        for (core, share) in self.pool.cores.iter_mut().zip(&self.shares) {
            if start < share.output.count() {
                let (at, count) = (share.job.input_len() + start, numbers.len());
                core.mailbox(count);
                core.obey(share.job, Order::Read { at, count }).await.map_err(failure)?;
                js::part(core.mailbox(count), 0, count).copy_to(numbers);
                break;
            }
            start -= share.output.count();
        }
        Ok(())
    }

    /// Does `task` on all cores at once. If one fails or the host stops, the workers are ended
    /// where they stand, and the next job starts new ones.
    async fn on_every_core(
        &mut self,
        task: &impl AsyncFn(&mut Core, &Share) -> Result<(), Fault>,
        host: &impl Host,
    ) -> Result<(), Fault> {
        let result = {
            let mut all =
                pin!(try_join_all(self.pool.cores.iter_mut().zip(&self.shares).map(|(core, share)| task(core, share))));
            loop {
                if let Either::Left((result, _)) = select(&mut all, TimeoutFuture::new(STOP_POLL_MILLISECONDS)).await {
                    break result.map(drop);
                }
                if let Err(fault) = host.checkpoint().await {
                    break Err(fault);
                }
            }
        };
        result.inspect_err(|_| self.pool.release())
    }
}

impl Resident for Team<'_> {
    async fn run(&mut self, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        let plan = self.plan;
        self.on_every_core(&async |core, share| plan.run(core, share, repeats, host).await, host).await
    }

    async fn read(&mut self, output: &mut [f32], host: &impl Host) -> Result<(), Fault> {
        let (plan, output) = (self.plan, RefCell::new(output));
        let scatter: Scatter =
            &|range, mailbox, at| js::part(mailbox, at as usize, range.len()).copy_to(&mut output.borrow_mut()[range]);
        self.on_every_core(&async |core, share| plan.fetch(core, share, scatter, host).await, host).await
    }
}
