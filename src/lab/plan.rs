//! The three steps of one core's share: its inputs go in, it runs, and its output comes back.
//! Each is cut into pieces, so that no task of the page's thread is long.

use std::ops::Range;

use js_sys::Float32Array;
use kernels::cpu::{Block, Kernel, Share};
use kernels::{Fault, Host};

use super::core::{Core, Order, failure};

/// Numbers in all the mailboxes together. Larger messages mean fewer waits, and more memory.
const ALL_MAILBOXES: usize = 1 << 21;

/// Copies a range of the input with this index to this position of a mailbox.
pub type Gather<'a> = &'a dyn Fn(usize, Range<usize>, &Float32Array, u32);
/// Fills a range of the output from this position of a mailbox.
pub type Scatter<'a> = &'a dyn Fn(Range<usize>, &Float32Array, u32);

/// How the cores of one problem go about it.
#[derive(Clone, Copy)]
pub struct Plan {
    kernel: Kernel,
    /// Numbers in one message.
    mailbox: usize,
    /// Pieces of one run.
    parts: usize,
}

impl Plan {
    /// `flop` is the work of all the cores together.
    pub fn new(flop: f64, kernel: Kernel, cores: usize, on_page: bool) -> Self {
        // About 10 ms of a slow CPU's work. A worker blocks nobody, and runs in one piece.
        let part_flop = if kernel == Kernel::Simd { 1e8 } else { 1e7 };
        let parts = if on_page { (flop / part_flop).ceil() as usize } else { 1 };
        Self { kernel, mailbox: ALL_MAILBOXES / cores.max(2), parts }
    }

    pub async fn send(self, core: &mut Core, share: &Share, gather: Gather<'_>, host: &impl Host) -> Result<(), Fault> {
        let mut at = 0;
        for (input, &block) in share.inputs.iter().enumerate() {
            for piece in self.pieces(block) {
                let count = piece.len();
                let mailbox = core.mailbox(count);
                runs(block, piece).for_each(|(range, position)| gather(input, range, mailbox, position));
                core.obey(share.job, Order::Write { at, count }).await.map_err(failure)?;
                host.checkpoint().await?;
                at += count;
            }
        }
        Ok(())
    }

    pub async fn run(self, core: &mut Core, share: &Share, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        let Self { kernel, parts, .. } = self;
        for part in 0..parts {
            if part > 0 {
                host.checkpoint().await?;
            }
            core.obey(share.job, Order::Run { kernel, repeats, part, parts }).await.map_err(failure)?;
        }
        Ok(())
    }

    pub async fn fetch(
        self,
        core: &mut Core,
        share: &Share,
        scatter: Scatter<'_>,
        host: &impl Host,
    ) -> Result<(), Fault> {
        for piece in self.pieces(share.output) {
            let (at, count) = (share.job.input_len() + piece.start, piece.len());
            core.mailbox(count);
            core.obey(share.job, Order::Read { at, count }).await.map_err(failure)?;
            let mailbox = core.mailbox(count);
            runs(share.output, piece).for_each(|(range, position)| scatter(range, mailbox, position));
            host.checkpoint().await?;
        }
        Ok(())
    }

    /// All three steps. A share of up to two mailboxes makes one trip, because once the cores are at work
    /// the page's thread may wait for milliseconds to answer a message.
    pub async fn compute(
        self,
        core: &mut Core,
        share: &Share,
        (gather, scatter): (Gather<'_>, Scatter<'_>),
        host: &impl Host,
    ) -> Result<(), Fault> {
        let (inputs, outputs) = (share.job.input_len(), share.output.count());
        if core.is_on_page() || inputs.max(outputs) > 2 * self.mailbox {
            self.send(core, share, gather, host).await?;
            self.run(core, share, 1, host).await?;
            return self.fetch(core, share, scatter, host).await;
        }
        let (mailbox, mut at) = (core.mailbox(inputs.max(outputs)), 0);
        for (input, &block) in share.inputs.iter().enumerate() {
            runs(block, 0..block.count()).for_each(|(range, position)| gather(input, range, mailbox, at + position));
            at += block.count() as u32;
        }
        core.obey(share.job, Order::Whole { kernel: self.kernel, inputs, outputs }).await.map_err(failure)?;
        let mailbox = core.mailbox(outputs);
        runs(share.output, 0..outputs).for_each(|(range, position)| scatter(range, mailbox, position));
        Ok(())
    }

    /// Ranges of positions in `block` that each fit a mailbox.
    fn pieces(self, block: Block) -> impl Iterator<Item = Range<usize>> {
        (0..block.count()).step_by(self.mailbox).map(move |start| start..block.count().min(start + self.mailbox))
    }
}

/// Each run of a piece, with its position in the mailbox, where the runs lie end to end.
fn runs(block: Block, piece: Range<usize>) -> impl Iterator<Item = (Range<usize>, u32)> {
    block.ranges(piece).scan(0, |next, range| {
        let position = *next;
        *next += range.len() as u32;
        Some((range, position))
    })
}
