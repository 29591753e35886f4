//! The reader's own hardware: the GPU, the worker pool, what was measured, and `window.whyGpus`.

mod adapter;
mod browser;
mod core;
mod plan;
mod pool;
pub mod race;
mod replica;
mod report;
pub mod results;
mod rig;
pub mod script;

use std::rc::Rc;

use futures::lock::Mutex;

pub use adapter::{AdapterInfo, NoGpu};

/// Both devices. They sit behind one lock, so that no two jobs ever slow each other down.
#[derive(Default)]
struct Lab {
    pool: pool::Pool,
    adapter: Option<adapter::Adapter>,
}

impl Lab {
    /// The GPU, connected on first use and again after it was lost.
    async fn adapter(&mut self) -> Result<&adapter::Adapter, NoGpu> {
        let adapter = match self.adapter.take().filter(|adapter| !adapter.gpu.is_lost()) {
            Some(adapter) => adapter,
            None => adapter::connect().await?,
        };
        Ok(self.adapter.insert(adapter))
    }
}

fn lab() -> Rc<Mutex<Lab>> {
    thread_local! {
        static LAB: Rc<Mutex<Lab>> = Rc::default();
    }
    LAB.with(Rc::clone)
}
