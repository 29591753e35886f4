//! The link keys that all three scenes share, and the run that they ask for.

use formats::keys::{Key, Unit};
use leptos::prelude::*;
use train::{BATCHES, Lesson, Recipe, Size};

use super::own_text;
use crate::figures::State;
use crate::lab::race::training::{self, Wish};

/// The temperatures that can be chosen. Any other is taken as the nearest.
pub const TEMPERATURES: [f64; 6] = [0.2, 0.5, 0.8, 1.0, 1.5, 2.0];

pub fn keys() -> Vec<Key> {
    let batches = BATCHES.map(|batch| batch.to_string());
    vec![
        Key::choice("size", Size::ALL.map(Size::name), Size::Small.name()),
        Key::choice("batch", batches.iter().map(String::as_str), "512"),
        Key::optional_whole("steps", 1, 100_000),
        Key::whole("seed", 0, u32::MAX.into(), 1),
        Key::decimal("rate", 1e-6, 100.0, Unit::Plain, None),
        Key::choice("bits", ["32", "16"], "32"),
        Key::decimal("temperature", 0.0, 2.0, Unit::Plain, Some(0.8)),
    ]
}

/// The one of `all` whose `temperature` is nearest to `wanted`.
pub fn nearest<T>(all: &[T], temperature: impl Fn(&T) -> f64, wanted: f64) -> Option<&T> {
    all.iter().min_by(|a, b| (temperature(a) - wanted).abs().total_cmp(&(temperature(b) - wanted).abs()))
}

/// What the keys ask for. The lab is told of every change.
pub fn wish(state: State) -> Memo<Wish> {
    let wish = Memo::new(move |_| {
        let size = state.among("size", &Size::ALL);
        let recipe = Recipe {
            size,
            batch: state.among("batch", &BATCHES),
            seed: state.amount("seed") as u64,
            rate: state.number("rate").map_or(size.usual_rate(), |rate| rate as f32),
            rounded: state.get("bits") == "16",
        };
        let temperature = nearest(&TEMPERATURES, |&stop| stop, state.amount("temperature")).copied().unwrap_or(1.0);
        Wish { lesson: Lesson { recipe, corpus: own_text::corpus() }, steps: state.whole("steps"), temperature }
    });
    Effect::watch(move || wish.get(), |wish, _, _| training::follow(wish.clone()), false);
    wish
}
