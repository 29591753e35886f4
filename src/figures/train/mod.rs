//! `train`: what does all this do to real training?

mod choices;
mod controls;
mod gap;
mod learning;
mod own_text;
mod panel;
mod shown;
mod step;

use content::TrainText;

use crate::scene::Figure;
use crate::scene::content::content;
use crate::scene::key::link_keys;

link_keys! {
    AXIS = "axis",
    BATCH = "batch",
    RATE = "rate",
    SEED = "seed",
    SIZE = "size",
    STEPS = "steps",
    TEMPERATURE = "temperature",
}

pub const FIGURE: Figure = Figure {
    id: "train",
    scenes: &[learning::SCENE, gap::SCENE, step::SCENE],
    content_files: &["recorded.json", "runs.json", "models.json"],
    ..Figure::PLAIN
};

fn text() -> &'static TrainText {
    &content().train
}
