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

use super::Figure;
use crate::loaded::content;

pub const FIGURE: Figure = Figure { id: "train", scenes: &[learning::SCENE, gap::SCENE, step::SCENE] };

fn text() -> &'static TrainText {
    &content().train
}
