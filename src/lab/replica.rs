//! A core as one of the workers that train a model.

use std::ops::Range;

use js_sys::{Array, Float32Array};
use kernels::{Fault, Host};
use train::cpu::{Division, Mail, Parcel, Worker};
use wasm_bindgen::prelude::*;

use super::core::{Core, Thread, ask, failure};
use crate::js;

/// Numbers outside the page's wasm memory, which go to a worker and back without being copied.
#[derive(Default)]
pub struct Mailbox(JsValue);

impl Mailbox {
    fn array(&self) -> &Float32Array {
        self.0.unchecked_ref()
    }
}

impl Mail for Mailbox {
    fn of(numbers: &[f32]) -> Self {
        Self(Float32Array::from(numbers).into())
    }

    fn numbers(&self) -> Vec<f32> {
        self.array().to_vec()
    }
}

fn list(numbers: &[usize]) -> Array {
    numbers.iter().map(|&number| JsValue::from(number)).collect()
}

/// Gives `core` the replica of this `worker` of `division`.
pub async fn enlist(core: &Core, division: Division, worker: usize) -> Result<(), Fault> {
    let words = list(&[&[worker], &division.to_words()[..]].concat());
    let enlisted = match &core.thread {
        Thread::Worker(worker) => ask(worker, &Array::of2(&"enlist".into(), &words), &Array::new()).await,
        Thread::Page(kernels) => js::call(kernels, "enlist", &words.to_vec()),
    };
    enlisted
        .map_err(failure)?
        .is_truthy()
        .then_some(())
        .ok_or_else(|| Fault::Device("a worker ran out of memory".into()))
}

impl Worker for Core {
    type Mail = Mailbox;

    async fn work(
        &mut self,
        parcels: &mut [Parcel<Mailbox>],
        stages: &[Range<usize>],
        host: &impl Host,
    ) -> Result<Vec<f64>, Fault> {
        match &self.thread {
            Thread::Worker(worker) => in_worker(worker, parcels, stages).await,
            Thread::Page(kernels) => on_page(kernels, parcels, stages, host).await,
        }
        .map_err(failure)
    }
}

async fn in_worker(
    worker: &web_sys::Worker,
    parcels: &mut [Parcel<Mailbox>],
    stages: &[Range<usize>],
) -> Result<Vec<f64>, JsValue> {
    let place =
        |place: Option<(usize, usize)>| place.map_or(JsValue::UNDEFINED, |(array, at)| list(&[array, at]).into());
    let sent: Array =
        parcels.iter().map(|parcel| Array::of3(&parcel.mail.0, &place(parcel.to), &place(parcel.from))).collect();
    let stages: Array = stages.iter().map(|stage| list(&[stage.start, stage.end])).collect();
    let handed_over = parcels.iter().map(|parcel| parcel.mail.array().buffer()).collect();
    let answer = Array::from(&ask(worker, &Array::of3(&"train".into(), &sent, &stages), &handed_over).await?);
    parcels.iter_mut().zip(Array::from(&answer.get(0))).for_each(|(parcel, mail)| parcel.mail = Mailbox(mail));
    Ok(Array::from(&answer.get(1)).iter().filter_map(|seconds| seconds.as_f64()).collect())
}

/// The page's thread takes one operation at a time, and lets the page draw between them.
async fn on_page(
    kernels: &JsValue,
    parcels: &[Parcel<Mailbox>],
    stages: &[Range<usize>],
    host: &impl Host,
) -> Result<Vec<f64>, JsValue> {
    let numbers = |(array, at): (usize, usize), mail: &Mailbox| {
        let address = js::call(kernels, "array", &[array.into()])?.as_f64().unwrap_or_default() as u32;
        let memory = js::get(&js::get(kernels, "memory"), "buffer");
        Ok::<_, JsValue>(Float32Array::new_with_byte_offset_and_length(
            &memory,
            address + 4 * at as u32,
            mail.array().length(),
        ))
    };
    for (to, mail) in parcels.iter().filter_map(|parcel| Some((parcel.to?, &parcel.mail))) {
        numbers(to, mail)?.set(&mail.0, 0);
    }
    let mut seconds = vec![0.0; stages.len()];
    for (stage, seconds) in stages.iter().zip(&mut seconds) {
        for op in stage.clone() {
            let started = host.now();
            js::call(kernels, "operate", &[op.into(), (op + 1).into()])?;
            *seconds += host.now() - started;
            // A step is never stopped halfway.
            _ = host.checkpoint().await;
        }
    }
    for (from, mail) in parcels.iter().filter_map(|parcel| Some((parcel.from?, &parcel.mail))) {
        mail.array().set(&numbers(from, mail)?.into(), 0);
    }
    Ok(seconds)
}
