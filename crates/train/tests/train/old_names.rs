//! Code that was written against the deprecated names still compiles and runs.

#![allow(deprecated)]

use train::cpu::{Crew, Division, Mail, Parcel};
use train::gpu::Resident;
use train::{ALICE, Corpus, Lesson, Plan, Recipe, Size};

use crate::devices::{Numbers, Thread, cpu, gpu_trainer, open_gpu};

#[test]
fn the_deprecated_names_still_work() {
    let recipe = Recipe { size: Size::Tiny, batch: 128, seed: 1, rate: 0.01, rounded: false };
    let lesson = Lesson { recipe, corpus: Corpus::new(ALICE).unwrap().into() };
    let plan: Plan = Division::new(lesson.model(), recipe.batch, 1).plan(0);
    let crew: Crew<Thread> = cpu(&lesson, 1);
    let resident: Resident = gpu_trainer(&open_gpu(), &lesson);
    assert_eq!([crew.flop, resident.flop], [plan.flop(); 2]);

    let parcel: Parcel<Numbers> = Parcel { mail: Mail::of(&[1.0, 2.0]), to: None, from: None };
    assert_eq!(Mail::numbers(&parcel.mail), [1.0, 2.0]);
}
