//! One place where the CPU kernels run: a web worker or, where those are blocked, this thread.

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Float32Array, Object, Promise, Uint8Array, WebAssembly};
use kernels::Fault;
use kernels::cpu::{Instructions, Job, Kernel};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Url, Worker};

use crate::js;

/// The builds of `crates/worker`, best first.
const BUILDS: [&[u8]; 2] =
    [include_bytes!(concat!(env!("OUT_DIR"), "/relaxed.wasm")), include_bytes!(concat!(env!("OUT_DIR"), "/simd.wasm"))];
/// A worker that has not answered after this long counts as blocked.
const START_MILLISECONDS: u32 = 4000;

/// The best build of the kernels that this browser can run, compiled.
pub struct Build {
    module: JsValue,
    script_url: String,
    pub instructions: Instructions,
}

impl Build {
    pub async fn compile() -> Result<Self, JsValue> {
        let valid = |bytes: &Uint8Array| WebAssembly::validate(bytes).unwrap_or(false);
        let bytes =
            BUILDS.into_iter().map(Uint8Array::from).find(valid).ok_or("this browser has no WebAssembly SIMD")?;
        let module = JsFuture::from(WebAssembly::compile(&bytes)).await?;
        // The module says what it was really built with, which shows if its flags were ever lost.
        let reported = js::call(&instantiate(&module).await?, "instructions", &[])?.as_f64();
        let known = [Instructions::RelaxedFma, Instructions::Simd128]
            .into_iter()
            .find(|&kind| reported == Some(f64::from(kind as u8)));
        let kind = BlobPropertyBag::new();
        kind.set_type("text/javascript");
        let script = Blob::new_with_str_sequence_and_options(&Array::of1(&include_str!("worker.js").into()), &kind)?;
        let instructions = known.ok_or("the CPU kernels were built without SIMD")?;
        Ok(Self { module, script_url: Url::create_object_url_with_blob(&script)?, instructions })
    }
}

async fn instantiate(module: &JsValue) -> Result<JsValue, JsValue> {
    let instance = JsFuture::from(WebAssembly::instantiate_module(module.unchecked_ref(), &Object::new())).await?;
    Ok(js::get(&instance, "exports"))
}

/// What a core can be told to do with its job.
#[derive(Clone, Copy)]
pub enum Order {
    /// Copy `count` numbers from the mailbox to position `at` of the job's memory.
    Write { at: usize, count: usize },
    /// Compute one part of the job, several times over.
    Run { kernel: Kernel, repeats: u32, part: usize, parts: usize },
    /// Copy `count` numbers from position `at` of the job's memory to the mailbox.
    Read { at: usize, count: usize },
    /// All three in one message: the mailbox brings every input, and takes the whole output back.
    Whole { kernel: Kernel, inputs: usize, outputs: usize },
}

pub enum Thread {
    Worker(Worker),
    /// The exports of the module, instantiated on the page's thread.
    Page(JsValue),
}

/// A thread with the kernels in it. Dropping it ends its work and frees its memory.
pub struct Core {
    pub thread: Thread,
    /// All numbers go to and fro in this one array, which is handed over and never copied.
    mailbox: Float32Array,
}

impl Core {
    /// Starts a worker, and waits until it is ready.
    pub async fn spawn(build: &Build) -> Result<Self, JsValue> {
        let worker = Worker::new(&build.script_url)?;
        let core = Self::on(Thread::Worker(worker.clone()));
        match select(Box::pin(ask(&worker, &build.module, &Array::new())), TimeoutFuture::new(START_MILLISECONDS)).await
        {
            Either::Left((answer, _)) => answer.map(|_| core),
            Either::Right(_) => Err("the worker did not start".into()),
        }
    }

    /// Runs the same module on the page's own thread.
    pub async fn on_page(build: &Build) -> Result<Self, JsValue> {
        Ok(Self::on(Thread::Page(instantiate(&build.module).await?)))
    }

    fn on(thread: Thread) -> Self {
        Self { thread, mailbox: Float32Array::new_with_length(0) }
    }

    pub fn is_on_page(&self) -> bool {
        matches!(self.thread, Thread::Page(_))
    }

    /// The mailbox, with room for at least `count` numbers.
    pub fn mailbox(&mut self, count: usize) -> &Float32Array {
        if (self.mailbox.length() as usize) < count {
            self.mailbox = Float32Array::new_with_length(count as u32);
        }
        &self.mailbox
    }

    /// Carries out one order. A core whose order failed or was abandoned must be dropped.
    pub async fn obey(&mut self, job: Job, order: Order) -> Result<(), JsValue> {
        let to_js = |words: &[usize]| words.iter().map(|&word| JsValue::from(word)).collect::<Vec<_>>();
        let job = to_js(&job.to_words());
        let (verb, numbers) = match order {
            Order::Write { at, count } => ("write", to_js(&[at, count])),
            Order::Run { kernel, repeats, part, parts } => {
                ("run", to_js(&[kernel as usize, repeats as usize, part, parts]))
            }
            Order::Read { at, count } => ("read", to_js(&[at, count])),
            Order::Whole { kernel, inputs, outputs } => ("whole", to_js(&[kernel as usize, inputs, outputs])),
        };
        match &self.thread {
            Thread::Worker(worker) => {
                let message =
                    Array::of4(&Array::from_iter(job), &verb.into(), &Array::from_iter(numbers), &self.mailbox);
                self.mailbox = ask(worker, &message, &Array::of1(&self.mailbox.buffer())).await?.unchecked_into();
            }
            Thread::Page(kernels) => {
                let address = js::call(kernels, "prepare", &job)?.as_f64().filter(|&address| address > 0.0);
                let address = address.ok_or("the page ran out of memory")? as usize;
                let memory = |at: usize, count: usize| {
                    let buffer = js::get(&js::get(kernels, "memory"), "buffer");
                    Float32Array::new_with_byte_offset_and_length(&buffer, (address + 4 * at) as u32, count as u32)
                };
                match order {
                    Order::Write { at, count } => memory(at, count).set(&self.mailbox.subarray(0, count as u32), 0),
                    Order::Run { .. } => _ = js::call(kernels, "run", &numbers)?,
                    Order::Read { at, count } => self.mailbox.set(&memory(at, count), 0),
                    Order::Whole { .. } => unreachable!("the page's thread works in short pieces"),
                }
            }
        }
        Ok(())
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        if let Thread::Worker(worker) = &self.thread {
            worker.terminate();
        }
    }
}

/// What a core threw, as a fault.
pub fn failure(error: JsValue) -> Fault {
    Fault::Device(js::message(&error))
}

/// Posts one message and waits for its answer. A worker answers with a string when it has failed.
pub async fn ask(worker: &Worker, message: &JsValue, transfer: &Array) -> Result<JsValue, JsValue> {
    let answered = Promise::new(&mut |resolve, reject| {
        worker.set_onmessage(Some(&resolve));
        worker.set_onerror(Some(&reject));
    });
    worker.post_message_with_transfer(message, transfer)?;
    let answer = js::get(&JsFuture::from(answered).await?, "data");
    if answer.is_string() { Err(answer) } else { Ok(answer) }
}
