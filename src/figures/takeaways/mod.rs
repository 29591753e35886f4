//! `takeaways`: what does it mean for me?

mod choose;
mod reasons;
mod tiles;
mod you;

use content::TakeawaysText;
use estimate::training::{Network, Training};

use super::benchmark::TUNE_TOKENS;
use super::{Figure, lineup};
use crate::loaded::content;

pub const FIGURE: Figure = Figure { id: "takeaways", scenes: &[reasons::SCENE, you::SCENE, choose::SCENE] };

fn text() -> &'static TakeawaysText {
    &content().takeaways
}

/// One epoch of the model with this id, on one of the device with that.
fn training(model: &str, tokens: u64, device: &str) -> Training<'static> {
    Training::new(Network::of(&lineup::account(model)), tokens as f64, lineup::chip(device), lineup::calibration())
}

/// The fine-tune that the economics figure opens on.
fn fine_tune(device: &str) -> Training<'static> {
    training(&lineup::costs().models.tuned, TUNE_TOKENS, device)
}
