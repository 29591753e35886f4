//! Both devices, natively.

use std::ops::Range;
use std::rc::Rc;

use kernels::gpu::Gpu;
use kernels::{Fault, Host, NativeHost};
use pollster::block_on;
use train::cpu::{Crew, Division, Mail, Parcel, Replica, Worker};
use train::gpu::Resident;
use train::{ALICE, Corpus, Lesson, Recipe, Size, Trainer};

#[derive(Default)]
pub struct Numbers(Vec<f32>);

impl Mail for Numbers {
    fn of(numbers: &[f32]) -> Self {
        Self(numbers.into())
    }

    fn numbers(&self) -> Vec<f32> {
        self.0.clone()
    }
}

pub struct Thread(Replica);

impl Worker for Thread {
    type Mail = Numbers;

    async fn work(
        &mut self,
        parcels: &mut [Parcel<Numbers>],
        stages: &[Range<usize>],
        _: &impl Host,
    ) -> Result<Vec<f64>, Fault> {
        for (Numbers(mail), (array, at)) in parcels.iter().filter_map(|parcel| Some((&parcel.mail, parcel.to?))) {
            self.0.arrays[array][at..][..mail.len()].copy_from_slice(mail);
        }
        stages.iter().for_each(|stage| self.0.run(stage.clone()));
        for (Numbers(mail), (array, at)) in
            parcels.iter_mut().filter_map(|parcel| Some((&mut parcel.mail, parcel.from?)))
        {
            *mail = self.0.arrays[array][at..][..mail.len()].into();
        }
        Ok(vec![0.0; stages.len()])
    }
}

pub fn lesson(size: Size, batch: usize) -> Lesson {
    let recipe = Recipe { size, batch, seed: 1, rate: size.usual_rate(), rounded: false };
    Lesson { recipe, corpus: Corpus::new(ALICE).unwrap().into() }
}

pub fn cpu(lesson: &Lesson, threads: usize) -> Crew<Thread> {
    let division = Division::new(lesson.model(), lesson.recipe.batch, threads);
    let plan = |worker| Division::from_words(division.to_words()).plan(worker);
    Crew::new(
        lesson.clone(),
        division,
        (0..division.workers).map(|worker| Thread(Replica::new(plan(worker)).unwrap())).collect(),
    )
}

pub fn open_gpu() -> Rc<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = block_on(instance.request_adapter(&Default::default())).expect("these tests need a wgpu adapter");
    block_on(Gpu::open(&adapter)).unwrap().into()
}

pub fn on(gpu: &Rc<Gpu>, lesson: &Lesson) -> Resident {
    block_on(Resident::new(gpu.clone(), lesson.clone(), &NativeHost::default())).unwrap()
}

pub fn losses(trainer: &mut impl Trainer, steps: usize) -> Vec<f64> {
    let mut losses = Vec::new();
    while losses.len() < steps {
        losses.extend(block_on(trainer.advance(steps - losses.len(), &NativeHost::default())).unwrap());
    }
    losses
}

pub fn sample(trainer: &mut impl Trainer, temperature: f32) -> Vec<String> {
    block_on(trainer.sample(temperature, &NativeHost::default())).unwrap()
}

pub fn widest_gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}
