//! The three steps of one thread's share: its inputs go in, it runs, and its output comes back.
//! Each is cut into pieces, so that no task of the page's thread is long.

use std::ops::Range;

use js_sys::Float32Array;
use kernels::cpu::{Block, Kernel, Share};
use kernels::{Fault, Host};

use super::protocol::Command;
use super::thread::Thread;

/// The numbers in all the threads' buffers together. Larger messages mean fewer waits, and more memory.
const ALL_BUFFERS_LEN: usize = 1 << 21;

/// Copies a range of the input with this index to this position of a buffer.
pub type Gather<'a> = &'a dyn Fn(usize, Range<usize>, &Float32Array, u32);
/// Fills a range of the output from this position of a buffer.
pub type Scatter<'a> = &'a dyn Fn(Range<usize>, &Float32Array, u32);

/// How one problem's copies and runs are cut into pieces.
#[derive(Clone, Copy)]
pub struct Chunking {
    kernel: Kernel,
    /// The most numbers in one message.
    buffer_len: usize,
    /// How many pieces one run is cut into.
    parts: usize,
}

impl Chunking {
    /// `flop` is the work of all the threads together.
    pub fn new(flop: f64, kernel: Kernel, threads: usize, on_page: bool) -> Self {
        // About 10 ms of a slow CPU's work. A worker blocks nobody, and runs in one piece.
        let part_flop = if kernel == Kernel::Simd { 1e8 } else { 1e7 };
        let parts = if on_page { (flop / part_flop).ceil() as usize } else { 1 };
        Self { kernel, buffer_len: ALL_BUFFERS_LEN / threads.max(2), parts }
    }

    pub async fn send(
        self,
        thread: &mut Thread,
        share: &Share,
        gather: Gather<'_>,
        host: &impl Host,
    ) -> Result<(), Fault> {
        let mut at = 0;
        for (input, &block) in share.inputs.iter().enumerate() {
            for piece in self.pieces(block) {
                let count = piece.len();
                let buffer = thread.buffer(count);
                runs(block, piece).for_each(|(range, position)| gather(input, range, buffer, position));
                thread.execute(share.job, Command::Write { at, count }).await?;
                host.checkpoint().await?;
                at += count;
            }
        }
        Ok(())
    }

    pub async fn run(self, thread: &mut Thread, share: &Share, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        let Self { kernel, parts, .. } = self;
        for part in 0..parts {
            if part > 0 {
                host.checkpoint().await?;
            }
            thread.execute(share.job, Command::Run { kernel, repeats, part, parts }).await?;
        }
        Ok(())
    }

    pub async fn fetch(
        self,
        thread: &mut Thread,
        share: &Share,
        scatter: Scatter<'_>,
        host: &impl Host,
    ) -> Result<(), Fault> {
        for piece in self.pieces(share.output) {
            let (at, count) = (share.job.input_len() + piece.start, piece.len());
            thread.buffer(count);
            thread.execute(share.job, Command::Read { at, count }).await?;
            let buffer = thread.buffer(count);
            runs(share.output, piece).for_each(|(range, position)| scatter(range, buffer, position));
            host.checkpoint().await?;
        }
        Ok(())
    }

    /// All three steps. A share of up to two buffers makes one trip, because once the threads are at work
    /// the page's thread may wait for milliseconds to answer a message.
    pub async fn compute(
        self,
        thread: &mut Thread,
        share: &Share,
        (gather, scatter): (Gather<'_>, Scatter<'_>),
        host: &impl Host,
    ) -> Result<(), Fault> {
        let (inputs, outputs) = (share.job.input_len(), share.output.count());
        if thread.is_on_page() || inputs.max(outputs) > 2 * self.buffer_len {
            self.send(thread, share, gather, host).await?;
            self.run(thread, share, 1, host).await?;
            return self.fetch(thread, share, scatter, host).await;
        }
        let (buffer, mut at) = (thread.buffer(inputs.max(outputs)), 0);
        for (input, &block) in share.inputs.iter().enumerate() {
            runs(block, 0..block.count()).for_each(|(range, position)| gather(input, range, buffer, at + position));
            at += block.count() as u32;
        }
        thread.execute(share.job, Command::Compute { kernel: self.kernel, inputs, outputs }).await?;
        let buffer = thread.buffer(outputs);
        runs(share.output, 0..outputs).for_each(|(range, position)| scatter(range, buffer, position));
        Ok(())
    }

    /// Ranges of positions in `block` that each fit a buffer.
    fn pieces(self, block: Block) -> impl Iterator<Item = Range<usize>> {
        (0..block.count()).step_by(self.buffer_len).map(move |start| start..block.count().min(start + self.buffer_len))
    }
}

/// The contiguous ranges of a piece of `block`, each with its position in the buffer, where they lie end to end.
fn runs(block: Block, piece: Range<usize>) -> impl Iterator<Item = (Range<usize>, u32)> {
    block.ranges(piece).scan(0, |next, range| {
        let position = *next;
        *next += range.len() as u32;
        Some((range, position))
    })
}
