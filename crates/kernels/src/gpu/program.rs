//! Dispatches that are ready to encode, and running them in submits that stay short.

use std::ops::Range;

use super::shader::Shader;
use super::{Buffer, Gpu, buffer};
use crate::{Fault, Host};

/// The most workgroups that one dispatch may have on an axis.
const MAX_GROUPS: usize = 65_535;
/// The aim for one submit. Windows resets a GPU that is busy for about two seconds.
const SUBMIT_SECONDS: f64 = 0.1;
/// The work in a kernel's first submit, which a software adapter does in about that time.
const FIRST_BUDGET: f64 = 2e7;
/// After this many dispatches the GPU is given what there is, so that it works while more are encoded.
pub(super) const DISPATCHES_PER_SUBMIT: usize = 256;

/// One operation on resident buffers, ready to encode any number of times.
pub struct Program {
    kernel: &'static str,
    dispatches: Vec<Dispatch>,
    pub(super) scratch: Option<Buffer>,
}

/// A shader over numbered workgroups. Its first parameter is the number of a dispatch's first
/// group, so any range of the groups can run by itself.
#[derive(Clone)]
pub(super) struct Stage {
    pub shader: Shader,
    /// The contents of the uniform buffer. Each dispatch overwrites the first word, `first_group`.
    pub params: Vec<u32>,
    pub buffers: Vec<wgpu::Buffer>,
    /// About how many FLOP one group spends, padding included.
    pub group_work: f64,
}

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
    /// A program with nothing in it. Those of one name share what is learned of how much a submit may hold.
    pub fn new(kernel: &'static str) -> Self {
        Self { kernel, dispatches: Vec::new(), scratch: None }
    }

    /// Appends `groups` workgroups of `stage`, in as many dispatches as the limit asks for.
    pub(super) fn push(&mut self, gpu: &Gpu, stage: Stage, groups: usize) {
        for first in (0..groups).step_by(MAX_GROUPS) {
            self.dispatches.push(Dispatch::new(gpu, stage.clone(), first..groups.min(first + MAX_GROUPS)));
        }
    }

    /// Appends `groups` workgroups of a shader, each of about `group_work` FLOP. Its bindings are a uniform
    /// and then `buffers`. The uniform holds the number of a dispatch's first group, and then `params`.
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

    /// Appends all of `other`, which must have no scratch memory of its own.
    pub fn append(&mut self, other: &Self) {
        self.dispatches.extend_from_slice(&other.dispatches);
    }

    /// How many kernels it launches.
    pub fn launches(&self) -> usize {
        self.dispatches.len()
    }

    /// One workgroup of each of its shaders. Running that has them all compiled.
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
    /// Runs `program` `repeats` times and waits for it. Short runs share one pass, and a long run
    /// is cut into submits of about 100 ms, going by the speed that the kernel has shown.
    pub async fn run(&self, program: &Program, repeats: u32, host: &impl Host) -> Result<(), Fault> {
        self.run_until_last_batch(program, repeats, host).await?.wait(host).await
    }

    /// Runs `program` once, and does not wait for its last submit. A download that follows does.
    pub async fn submit(&self, program: &Program, host: &impl Host) -> Result<(), Fault> {
        self.run_until_last_batch(program, 1, host).await?.submit();
        Ok(())
    }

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
    budget: f64,
    work: f64,
    started: f64,
    /// What is not yet submitted, and how many dispatches it has.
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

    /// Waits for the batch, learns from its time how much the next may hold, and starts that one.
    async fn wait(&mut self, host: &impl Host) -> Result<(), Fault> {
        let Some(encoder) = self.close() else { return Ok(()) };
        self.gpu.finish(encoder, host).await?;
        let elapsed = (host.now() - self.started).max(host.tick());
        let fits = self.work * SUBMIT_SECONDS / elapsed;
        // A short batch is mostly waiting, so it can show that more fits, but not that less does.
        let least = if elapsed < SUBMIT_SECONDS { self.budget } else { FIRST_BUDGET };
        self.budget = fits.min(16.0 * self.work).max(least);
        self.gpu.budgets.borrow_mut().insert(self.kernel, self.budget);
        host.checkpoint().await?;
        (self.work, self.started) = (0.0, host.now());
        Ok(())
    }
}
