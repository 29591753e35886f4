//! The CPU as one device: a problem is split between cores that share no memory.

use std::cell::RefCell;
use std::ops::Range;
use std::pin::pin;

use futures::future::{Either, join_all, select, try_join_all};
use gloo_timers::future::TimeoutFuture;
use js_sys::Float32Array;
use kernels::cpu::{self, Block, Instructions, Kernel, Share};
use kernels::measure::Resident;
use kernels::{Fault, Host, MAX_LEN, Problem};
use leptos::prelude::window;
use wasm_bindgen::JsValue;

use super::core::{Build, Core, Order};
use crate::js;

/// Numbers in one message. Small pieces stay in cache, and keep the page's tasks short.
const MAILBOX: usize = 1 << 18;
/// How often a wait for the workers looks whether the reader has pressed Stop.
const STOP_POLL_MILLISECONDS: u32 = 50;

/// Copies a range of the input with this index into an array of the range's length.
pub type Gather<'a> = &'a dyn Fn(usize, Range<usize>, &Float32Array);
/// Copies an array into a range of the output.
pub type Scatter<'a> = &'a dyn Fn(Range<usize>, &Float32Array);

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

    async fn grow(&mut self, wanted: usize) -> Result<(), Fault> {
        self.instructions().await?;
        if let Some(build) = self.build.as_ref().filter(|_| !self.is_on_page()) {
            let started = join_all((self.cores.len()..wanted).map(|_| Core::spawn(build))).await;
            self.cores.extend(started.into_iter().flatten());
            if self.cores.is_empty() {
                self.cores.push(Core::on_page(build).await.map_err(failure)?);
            }
        }
        Ok(())
    }

    /// Gives each of at most `workers` cores its share of the inputs. By default it takes as many
    /// as the problem can keep busy.
    pub async fn load(
        &mut self,
        problem: &Problem,
        kernel: Kernel,
        workers: Option<usize>,
        gather: Gather<'_>,
        host: &impl Host,
    ) -> Result<Loaded<'_>, Fault> {
        problem.validate(MAX_LEN)?;
        let workers = workers.unwrap_or_else(|| cpu::useful_workers(problem, hardware_threads()));
        self.grow(workers).await?;
        // On the page's thread, a part is about 10 ms of a slow CPU's work.
        let part_flop = if kernel == Kernel::Naive { 1e7 } else { 1e8 };
        let parts = if self.is_on_page() { (problem.flop() / part_flop).ceil() as usize } else { 1 };
        let mut loaded =
            Loaded { shares: cpu::split(problem, workers.min(self.cores.len())), pool: self, kernel, parts };
        let send = async |core: &mut Core, share: &Share| {
            let mut at = 0;
            for (input, &block) in share.inputs.iter().enumerate() {
                for piece in pieces(block) {
                    let count = piece.len();
                    for_each_run(block, piece, core.mailbox(count), &|range, place| gather(input, range, place));
                    core.obey(share.job, Order::Write { at, count }).await.map_err(failure)?;
                    host.checkpoint().await?;
                    at += count;
                }
            }
            Ok(())
        };
        loaded.on_every_core(&send, host).await.map(|()| loaded)
    }
}

/// A problem whose inputs are in the cores' own memories.
pub struct Loaded<'a> {
    pool: &'a mut Pool,
    shares: Vec<Share>,
    kernel: Kernel,
    parts: usize,
}

impl Loaded<'_> {
    /// How many cores share the problem.
    pub fn workers(&self) -> usize {
        self.shares.len()
    }

    /// Collects the output from the cores.
    pub async fn collect(&mut self, scatter: Scatter<'_>, host: &impl Host) -> Result<(), Fault> {
        let fetch = async |core: &mut Core, share: &Share| {
            for piece in pieces(share.output) {
                let (at, count) = (share.job.input_len() + piece.start, piece.len());
                core.mailbox(count);
                core.obey(share.job, Order::Read { at, count }).await.map_err(failure)?;
                for_each_run(share.output, piece, core.mailbox(count), scatter);
                host.checkpoint().await?;
            }
            Ok(())
        };
        self.on_every_core(&fetch, host).await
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

impl Resident for Loaded<'_> {
    async fn run(&mut self, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        let (kernel, parts) = (self.kernel, self.parts);
        let compute = async |core: &mut Core, share: &Share| {
            for part in 0..parts {
                if part > 0 {
                    host.checkpoint().await?;
                }
                core.obey(share.job, Order::Run { kernel, repeats, part, parts }).await.map_err(failure)?;
            }
            Ok(())
        };
        self.on_every_core(&compute, host).await
    }

    async fn read(&mut self, output: &mut [f32], host: &impl Host) -> Result<(), Fault> {
        let output = RefCell::new(output);
        self.collect(&|range, numbers| numbers.copy_to(&mut output.borrow_mut()[range]), host).await
    }
}

fn failure(error: JsValue) -> Fault {
    Fault::Device(js::message(&error))
}

/// Ranges of positions in `block` that each fit a mailbox.
fn pieces(block: Block) -> impl Iterator<Item = Range<usize>> {
    (0..block.count()).step_by(MAILBOX).map(move |start| start..block.count().min(start + MAILBOX))
}

/// Pairs each run of a piece with its place in the mailbox, where the runs lie end to end.
fn for_each_run(block: Block, piece: Range<usize>, mailbox: &Float32Array, copy: &dyn Fn(Range<usize>, &Float32Array)) {
    let mut start = 0;
    for range in block.ranges(piece) {
        let end = start + range.len() as u32;
        copy(range, &mailbox.subarray(start, end));
        start = end;
    }
}
