//! The run that a scene shows: this visit's with the chosen settings or, until there is one, a recorded one.

use content::{Mark, Rich, Trace, Trained, Value};
use formats::human;
use leptos::prelude::*;
use train::Lesson;

use super::{own_text, text};
use crate::figures::running;
use crate::lab::results::{Run, Side, results};
use crate::loaded::content;
use crate::ui::{Tone, group, remark};

#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub run: Trained,
    /// Measured, or recorded.
    pub mark: Mark,
    software: bool,
}

pub fn tone(side: Side) -> Tone {
    Tone::of(side == Side::Cpu)
}

impl Shown {
    pub fn of(lesson: &Lesson) -> Self {
        if let Some(learned) = results().learned.read().iter().find(|learned| learned.lesson == *lesson) {
            return Self { run: learned.run.clone(), mark: Mark::Measured, software: results().has_software_gpu() };
        }
        let (recorded, recipe) = (&content().recorded, lesson.recipe);
        let fitting = recorded.runs.iter().find(|run| run.size == recipe.size.name() && run.rounded == recipe.rounded);
        Self { run: fitting.unwrap_or(&recorded.runs[0]).clone(), mark: Mark::Recorded, software: recorded.software }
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
        match self.is_measured() {
            false => text()
                .recorded(content().recorded.machine.plain(), human::count(self.run.batch as f64))
                .then(text().on_alice()),
            true if own_text::is_own() => text().on_own_text(),
            true if self.software => text().on_alice().then(text().software_caption()),
            true => text().on_alice(),
        }
    }
}

/// Whose run it is and what to `notice` in it or, while one is under way, its progress. Messages follow.
pub fn caption(shown: Memo<Shown>, notice: impl Fn() -> Rich + Send + Sync + 'static) -> AnyView {
    let words = remark("", move || shown.read().origin().then(notice()));
    group("train-caption", [running::progress(), words, running::messages(Run::Train.into(), None.into())])
}
