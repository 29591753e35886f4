//! The run that a scene shows: this visit's with the chosen settings or, until there is one, a recorded one.

use content::{Mark, Rich, Side, Trace, Trained, Value};
use formats::human;
use lab::{Run, TrainingRequest, TrainingSetup};
use leptos::prelude::*;
use train::{ALICE_SYMBOLS, Model, Size};

use super::{choices, controls, own_text, text};
use crate::scene::State;
use crate::scene::content::content;
use crate::scene::results::results;
use crate::ui::{group, remark, running};

#[derive(Clone, Debug, PartialEq)]
pub struct ShownRun {
    pub run: Trained,
    pub model: Model,
    /// Measured, or recorded.
    pub mark: Mark,
    software: bool,
}

impl ShownRun {
    /// What the keys ask for, and the run that is shown for that.
    pub fn follow(state: State) -> (Memo<TrainingRequest>, Memo<Self>) {
        let request = choices::request(state);
        (request, Memo::new(move |_| Self::of(&request.read().setup)))
    }

    pub fn of(setup: &TrainingSetup) -> Self {
        if let Some(trained) = results().trainings.read().iter().find(|trained| trained.setup == *setup) {
            let software = results().has_software_gpu();
            return Self { run: trained.run.clone(), model: setup.model(), mark: Mark::Measured, software };
        }
        let (recorded, hyperparameters) = (&content().recorded, setup.hyperparameters);
        let mismatch =
            |run: &&Trained| (run.rounded != hyperparameters.rounded, run.size != hyperparameters.size.name());
        let run = recorded.runs.iter().min_by_key(mismatch).expect("the content's checks ask for a run").clone();
        let size = Size::ALL.into_iter().find(|size| size.name() == run.size).unwrap_or(hyperparameters.size);
        let model = Model::new(size, ALICE_SYMBOLS);
        Self { run, model, mark: Mark::Recorded, software: recorded.software }
    }

    pub fn is_measured(&self) -> bool {
        self.mark == Mark::Measured
    }

    /// The sides that have run. There is at least one.
    pub fn traces(&self) -> impl Iterator<Item = (Side, &Trace)> + Clone {
        Side::BOTH.into_iter().zip(self.run.traces()).filter_map(|(side, trace)| Some((side, trace?)))
    }

    /// A side, as a label.
    pub fn label(&self, side: Side) -> Rich {
        match side {
            Side::Cpu => text().cpu(),
            Side::Gpu if self.software => text().software_gpu(),
            Side::Gpu => text().gpu(),
        }
    }

    /// A side, in a sentence.
    pub fn name(&self, side: Side) -> Rich {
        match (side, self.is_measured()) {
            (Side::Cpu, true) => text().your_cpu(),
            (Side::Cpu, false) => text().the_cpu(),
            (Side::Gpu, true) if self.software => text().your_software_gpu(),
            (Side::Gpu, true) => text().your_gpu(),
            (Side::Gpu, false) => content().recorded.gpu.plain(),
        }
    }

    /// A number of this run, with its mark.
    pub fn marked(&self, words: String) -> Value {
        Value::marked(words, self.mark.clone())
    }

    /// An output, which only this visit's run may fill.
    pub fn output(&self, name: &'static str, number: f64) -> Option<(&'static str, f64)> {
        self.is_measured().then_some((name, number))
    }

    /// Whose run it is.
    fn origin(&self) -> Rich {
        if !self.is_measured() {
            let (machine, batch) = (content().recorded.machine.plain(), human::count(self.run.batch as f64));
            return text().recorded(machine, controls::parameters(self.model), batch).then(text().on_alice());
        }
        let reads = if own_text::is_own() { text().on_own_text() } else { text().on_alice() };
        [reads].into_iter().chain(self.software.then(|| text().software_caption())).collect()
    }
}

/// Whose run it is and what to `notice` in it or, while one is under way, its progress. Messages follow.
pub fn caption(shown: Memo<ShownRun>, notice: impl Fn() -> Rich + Send + Sync + 'static) -> AnyView {
    let words = remark("", move || shown.read().origin().then(notice()));
    group("train-caption", [running::progress(), words, running::messages(Run::Train.into(), None.into())])
}
