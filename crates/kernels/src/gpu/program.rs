//! Programs, which are lists of prepared dispatches, and the code that runs them in short submits.

use std::ops::Range;

use super::shader::Shader;
use super::{Buffer, Gpu, buffer};
use crate::{Fault, Host};

/// The most workgroups that one dispatch may have on an axis.
const MAX_GROUPS: usize = 65_535;
/// The target seconds of GPU work between two waits. Windows resets a GPU that stays busy for about two seconds.
const SUBMIT_SECONDS: f64 = 0.1;
/// The FLOP allowed in a batch before the kernel's speed is known. Even a software adapter does this much in about
/// [`SUBMIT_SECONDS`].
const FIRST_BUDGET: f64 = 2e7;
/// The most dispatches in one submit. Submitting early lets the GPU work while more dispatches are being encoded.
pub(super) const DISPATCHES_PER_SUBMIT: usize = 256;

/// One operation on resident buffers, ready to encode any number of times.
pub struct Program {
    kernel: &'static str,
    dispatches: Vec<Dispatch>,
    /// A temporary buffer that the dispatches use, held here to keep it alive.
    pub(super) scratch: Option<Buffer>,
}

/// A shader with its parameters and buffers, to be run over a one-dimensional range of workgroups.
///
/// The shader adds its first parameter, `first_group`, to the workgroup ID. Any subrange of the workgroups can
/// therefore be dispatched separately, which is how long runs are split.
#[derive(Clone)]
pub(super) struct Stage {
    pub shader: Shader,
    /// The contents of the uniform buffer. Each dispatch overwrites the first word, `first_group`.
    pub params: Vec<u32>,
    /// The storage buffers, which are bound in order from binding 1. Binding 0 holds the parameters.
    pub buffers: Vec<wgpu::Buffer>,
    /// The approximate FLOP that one workgroup performs, including any spent on padding.
    pub group_work: f64,
}

/// A range of a stage's workgroups, with the pipeline and bind group that run it.
#[derive(Clone)]
struct Dispatch {
    stage: Stage,
    groups: Range<usize>,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Dispatch {
    fn new(gpu: &Gpu, stage: Stage, groups: Range<usize>) -> Self {
        let pipeline = gpu.pipeline(stage.shader);
        let mut words = stage.params.clone();
        words[0] = groups.start as u32;
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let params = buffer::create(&gpu.device, 4 * words.len().next_multiple_of(4) as u64, usage);
        gpu.queue.write_buffer(&params, 0, bytemuck::cast_slice(&words));
        let entries: Vec<wgpu::BindGroupEntry> = (0..)
            .zip([&params].into_iter().chain(&stage.buffers))
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = pipeline.get_bind_group_layout(0);
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        Self { stage, groups, pipeline, bindings }
    }

    fn work(&self) -> f64 {
        self.groups.len() as f64 * self.stage.group_work
    }

    fn encode(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.groups.len() as u32, 1, 1);
    }
}

impl Program {
    /// Creates an empty program. Programs with the same `kernel` name share one measured estimate of how much work
    /// fits in a submit.
    pub fn new(kernel: &'static str) -> Self {
        Self { kernel, dispatches: Vec::new(), scratch: None }
    }

    /// Appends `groups` workgroups of `stage`, split into dispatches of at most [`MAX_GROUPS`].
    pub(super) fn push(&mut self, gpu: &Gpu, stage: Stage, groups: usize) {
        for first in (0..groups).step_by(MAX_GROUPS) {
            self.dispatches.push(Dispatch::new(gpu, stage.clone(), first..groups.min(first + MAX_GROUPS)));
        }
    }

    /// Appends `groups` workgroups of a custom shader, each of which performs about `group_work` FLOP.
    ///
    /// The pieces of `source` are concatenated. Binding 0 is a uniform, and `buffers` follow from binding 1. The
    /// uniform holds `u32`s: the index of the dispatch's first workgroup, which the shader must add to its
    /// workgroup ID, and then `params`.
    pub fn push_wgsl(
        &mut self,
        gpu: &Gpu,
        source: &'static [&'static str],
        (params, buffers): (Vec<usize>, &[&Buffer]),
        (groups, group_work): (usize, f64),
    ) {
        // The leading 0 reserves the word that holds `first_group`.
        let params: Vec<u32> = std::iter::once(0).chain(params.into_iter().map(|word| word as u32)).collect();
        let buffers = buffers.iter().map(|buffer| buffer.raw.clone()).collect();
        self.push(gpu, Stage { shader: Shader::Custom(source), params, buffers, group_work }, groups);
    }

    /// Appends every dispatch of `other`. `other` must not own a scratch buffer, because this program would not
    /// keep that buffer alive.
    pub fn append(&mut self, other: &Self) {
        self.dispatches.extend_from_slice(&other.dispatches);
    }

    /// Returns the number of dispatches in the program.
    pub fn launches(&self) -> usize {
        self.dispatches.len()
    }

    /// Returns a warm-up program, with one workgroup of each distinct shader in this program. Running it makes the
    /// driver finish compiling them all.
    pub fn rehearsal(&self, gpu: &Gpu) -> Self {
        let mut rehearsal = Self::new("rehearsal");
        for Dispatch { stage, .. } in &self.dispatches {
            if rehearsal.dispatches.iter().all(|known| known.stage.shader != stage.shader) {
                rehearsal.push(gpu, stage.clone(), 1);
            }
        }
        rehearsal
    }

    /// Encodes the whole operation into `pass`. Keeping the submit short is up to the caller.
    pub fn encode(&self, pass: &mut wgpu::ComputePass<'_>) {
        self.dispatches.iter().for_each(|dispatch| dispatch.encode(pass));
    }
}

impl Gpu {
    /// Runs `program` `repeats` times and waits for the GPU to finish. Short runs share one compute pass. A long
    /// run is split into submits of about 100 ms, based on the speed measured for the kernel so far.
    pub async fn run(&self, program: &Program, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        self.run_until_last_batch(program, repeats, host).await?.wait(host).await
    }

    /// Runs `program` once, without waiting for its last submit. A later download waits for that submit anyway.
    pub async fn submit(&self, program: &Program, host: &impl Host) -> Result<(), Fault> {
        self.run_until_last_batch(program, 1, host).await?.submit();
        Ok(())
    }

    /// Encodes all the work in batches that fit the kernel's budget, splitting any dispatch that is too large for
    /// one. Waits for every batch except the last, which is returned for the caller to submit.
    async fn run_until_last_batch(
        &self,
        program: &Program,
        repeats: u32,
        host: &impl Host,
    ) -> Result<Batch<'_>, Fault> {
        let budget = self.budgets.borrow().get(program.kernel).copied().unwrap_or(FIRST_BUDGET);
        let mut batch = Batch { gpu: self, kernel: program.kernel, budget, work: 0.0, started: host.now(), open: None };
        for dispatch in (0..repeats).flat_map(|_| &program.dispatches) {
            if dispatch.work() <= batch.budget {
                batch.add(dispatch, host).await?;
                continue;
            }
            let mut first = dispatch.groups.start;
            while first < dispatch.groups.end {
                batch.wait(host).await?;
                let count = ((batch.budget / dispatch.stage.group_work) as usize).clamp(1, dispatch.groups.end - first);
                batch.add(&Dispatch::new(self, dispatch.stage.clone(), first..first + count), host).await?;
                first += count;
            }
        }
        Ok(batch)
    }
}

/// The work that has been encoded since the last wait.
struct Batch<'a> {
    gpu: &'a Gpu,
    kernel: &'static str,
    /// The most FLOP that the batch may hold.
    budget: f64,
    /// The FLOP encoded so far.
    work: f64,
    /// The host's time when the batch began.
    started: f64,
    /// The pass and encoder that have not been submitted yet, and the number of dispatches in them.
    open: Option<(wgpu::ComputePass<'static>, wgpu::CommandEncoder, usize)>,
}

impl Batch<'_> {
    async fn add(&mut self, dispatch: &Dispatch, host: &impl Host) -> Result<(), Fault> {
        if self.work + dispatch.work() > self.budget {
            self.wait(host).await?;
        }
        if self.open.as_ref().is_some_and(|&(_, _, count)| count == DISPATCHES_PER_SUBMIT) {
            self.submit();
        }
        let (pass, _, count) = self.open.get_or_insert_with(|| {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            (encoder.begin_compute_pass(&Default::default()).forget_lifetime(), encoder, 0)
        });
        dispatch.encode(pass);
        *count += 1;
        self.work += dispatch.work();
        Ok(())
    }

    fn submit(&mut self) {
        self.gpu.queue.submit(self.close().map(wgpu::CommandEncoder::finish));
    }

    fn close(&mut self) -> Option<wgpu::CommandEncoder> {
        self.open.take().map(|(_pass, encoder, _)| encoder)
    }

    /// Submits the batch and waits for it, updates the budget from the time it took, and starts a new batch.
    async fn wait(&mut self, host: &impl Host) -> Result<(), Fault> {
        let Some(encoder) = self.close() else { return Ok(()) };
        self.gpu.finish(encoder, host).await?;
        let elapsed = (host.now() - self.started).max(host.tick());
        let fits = self.work * SUBMIT_SECONDS / elapsed;
        // A short batch's time is mostly latency, which understates the speed, so it may raise the budget but never
        // lower it.
        let least = if elapsed < SUBMIT_SECONDS { self.budget } else { FIRST_BUDGET };
        self.budget = fits.min(16.0 * self.work).max(least);
        self.gpu.budgets.borrow_mut().insert(self.kernel, self.budget);
        host.checkpoint().await?;
        (self.work, self.started) = (0.0, host.now());
        Ok(())
    }
}
