//! A connection to one GPU: its limits, its health, and waiting for it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};

use futures::channel::oneshot;
use futures::future::{Either, select};

use super::autotune::AutotuneResults;
use super::shader::Shader;
use crate::{Fault, Host, MAX_LEN};

/// A connection to one GPU. It does one thing at a time: await each call before the next.
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) pipelines: RefCell<Vec<(Shader, wgpu::ComputePipeline)>>,
    /// For each kernel, the work that it was last seen to do in the time of one submit.
    pub(super) budgets: RefCell<BTreeMap<&'static str, f64>>,
    pub(super) autotune_results: RefCell<AutotuneResults>,
    fence: wgpu::Buffer,
    health: Health,
    max_len: usize,
}

/// The first error since the last look, or the loss of the device, which is for good.
#[derive(Clone, Default)]
struct Health(Arc<Mutex<Option<Fault>>>);

impl Health {
    fn with<T>(&self, use_fault: impl FnOnce(&mut Option<Fault>) -> T) -> T {
        use_fault(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Gpu {
    /// Opens a device on `adapter`, with the default limits except for the size of an array, and with f16 if it has that.
    pub async fn open(adapter: &wgpu::Adapter) -> Result<Self, Fault> {
        let offered = adapter.limits();
        let max_bytes = offered.max_storage_buffer_binding_size.min(offered.max_buffer_size).min(4 * MAX_LEN as u64);
        let required_limits = wgpu::Limits { max_storage_buffer_binding_size: max_bytes, ..Default::default() };
        let required_features = adapter.features() & wgpu::Features::SHADER_F16;
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() })
            .await
            .map_err(|error| Fault::Device(error.to_string()))?;

        let health = Health::default();
        let (on_error, on_loss) = (health.clone(), health.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.with(|fault| _ = fault.get_or_insert_with(|| Fault::Device(error.to_string())));
        }));
        device.set_device_lost_callback(move |reason, message| {
            let destroyed = reason == wgpu::DeviceLostReason::Destroyed;
            on_loss.with(|fault| *fault = Some(Fault::Lost { destroyed, message }));
        });
        Ok(Self {
            fence: super::buffer::readable(&device, 4),
            device,
            queue,
            pipelines: RefCell::default(),
            budgets: RefCell::default(),
            autotune_results: RefCell::default(),
            health,
            max_len: (max_bytes / 16 * 4) as usize,
        })
    }

    /// The wgpu device, for encoding a [`Program`](super::Program) beside other work.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The most numbers that one array may hold on this device.
    pub fn max_len(&self) -> usize {
        self.max_len
    }

    /// Whether the device has gone for good, so that a new one must be opened.
    pub fn is_lost(&self) -> bool {
        self.health.with(|fault| matches!(fault, Some(Fault::Lost { .. })))
    }

    /// Whether shaders may use 16-bit floats.
    pub fn has_f16(&self) -> bool {
        self.device.features().contains(wgpu::Features::SHADER_F16)
    }

    /// Waits until the GPU has done all that it was given.
    pub(super) async fn wait(&self, host: &impl Host) -> Result<(), Fault> {
        self.finish(self.device.create_command_encoder(&Default::default()), host).await
    }

    /// Submits `encoder`, and waits until the GPU has done it.
    ///
    /// It waits by mapping a buffer, because that fails on a lost device, where a wait for submitted
    /// work succeeds at once and would pass for a very fast kernel.
    pub(super) async fn finish(&self, mut encoder: wgpu::CommandEncoder, host: &impl Host) -> Result<(), Fault> {
        encoder.clear_buffer(&self.fence, 0, None);
        self.queue.submit([encoder.finish()]);
        self.map(&self.fence, 4, host, |_| ()).await
    }

    /// Waits until the first `bytes` of `buffer` can be read, and shows them to `read`.
    pub(super) async fn map(
        &self,
        buffer: &wgpu::Buffer,
        bytes: u64,
        host: &impl Host,
        read: impl FnOnce(&wgpu::BufferView),
    ) -> Result<(), Fault> {
        let (sender, mut receiver) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        // Natively this blocks until the callback has run. In a browser it does nothing.
        _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        let mapped = loop {
            match select(&mut receiver, pin!(host.nap())).await {
                Either::Left((result, _)) => break matches!(result, Ok(Ok(()))),
                // Firefox looks for finished work only every 100 ms, or when something is submitted.
                Either::Right(_) => _ = self.queue.submit([]),
            }
            // A shader can take seconds to compile. Unmapping withdraws the request.
            host.checkpoint().await.inspect_err(|_| buffer.unmap())?;
        };
        let was_read = mapped && buffer.get_mapped_range(..bytes).map(|view| read(&view)).is_ok();
        if mapped {
            buffer.unmap();
        }
        if was_read {
            return self.take_fault().map_or(Ok(()), Err);
        }
        // The reason can arrive a little after the failure.
        for _ in 0..50 {
            if self.is_lost() {
                break;
            }
            host.nap().await;
        }
        Err(self.take_fault().unwrap_or_else(|| Fault::Device("the GPU did not return its result".into())))
    }

    fn take_fault(&self) -> Option<Fault> {
        self.health.with(|fault| if matches!(fault, Some(Fault::Lost { .. })) { fault.clone() } else { fault.take() })
    }
}
