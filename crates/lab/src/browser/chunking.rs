//! Runs one thread's share of a problem in three steps: copy the inputs in, run the kernel, and copy the output back.
//! Each step is cut into chunks, so that the main thread is never blocked for long.

use std::ops::Range;

use js_sys::Float32Array;
use kernels::cpu::{Block, Kernel, Share};
use kernels::{Fault, Host};

use super::protocol::Command;
use super::thread::Thread;

/// The combined length of all threads' transfer buffers, in f32 elements. Larger buffers need fewer round trips, but
/// more memory.
const ALL_BUFFERS_LEN: usize = 1 << 21;

/// A callback `(input, range, buffer, at)` that copies `range` of the input with index `input` to position `at` of a
/// transfer buffer.
pub type Gather<'a> = &'a dyn Fn(usize, Range<usize>, &Float32Array, u32);
/// A callback `(range, buffer, at)` that fills `range` of the output from position `at` of a transfer buffer.
pub type Scatter<'a> = &'a dyn Fn(Range<usize>, &Float32Array, u32);

/// How one problem's copies and runs are cut into pieces.
#[derive(Clone, Copy)]
pub struct Chunking {
    kernel: Kernel,
    /// The maximum number of f32 elements in one message.
    buffer_len: usize,
    /// How many pieces one run is cut into.
    parts: usize,
}

impl Chunking {
    /// Chooses the chunk sizes. `flop` is the work of all threads together, and `on_page` says whether the kernel runs
    /// on the main thread instead of in workers.
    pub fn new(flop: f64, kernel: Kernel, threads: usize, on_page: bool) -> Self {
        // A part is about 10 ms of work on a slow CPU. A worker does not block the page, so it runs a single part.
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
                contiguous_ranges(block, piece).for_each(|(range, position)| gather(input, range, buffer, position));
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
            contiguous_ranges(share.output, piece).for_each(|(range, position)| scatter(range, buffer, position));
            host.checkpoint().await?;
        }
        Ok(())
    }

    /// Sends the inputs, runs the kernel and fetches the output. A worker's share that fits in twice the usual buffer
    /// takes a single round trip, because once the workers occupy the cores, the main thread may wait milliseconds
    /// before it can answer a message.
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
            contiguous_ranges(block, 0..block.count())
                .for_each(|(range, position)| gather(input, range, buffer, at + position));
            at += block.count() as u32;
        }
        thread.execute(share.job, Command::Compute { kernel: self.kernel, inputs, outputs }).await?;
        let buffer = thread.buffer(outputs);
        contiguous_ranges(share.output, 0..outputs).for_each(|(range, position)| scatter(range, buffer, position));
        Ok(())
    }

    /// Ranges of positions in `block` that each fit a buffer.
    fn pieces(self, block: Block) -> impl Iterator<Item = Range<usize>> {
        (0..block.count()).step_by(self.buffer_len).map(move |start| start..block.count().min(start + self.buffer_len))
    }
}

/// The contiguous ranges that make up `piece` of `block`, each with its position in the transfer buffer, where the
/// ranges are packed end to end.
fn contiguous_ranges(block: Block, piece: Range<usize>) -> impl Iterator<Item = (Range<usize>, u32)> {
    block.ranges(piece).scan(0, |next, range| {
        let position = *next;
        *next += range.len() as u32;
        Some((range, position))
    })
}
