//! `ladder`: what does it take to get that speed?

mod drafts;
mod own;
mod rungs;
mod standings;
mod traffic;

use content::{LadderText, Rich};
use formats::human;
use formats::keys::Key;
use kernels::ladder::RUNGS;

use crate::figures::shared::catalog;
use crate::scene::content::content;
use crate::scene::key::link_keys;
use crate::scene::{Figure, State};

link_keys! {
    RUNG = "rung",
    SIZE = "size",
    VIEW = "view",
    WGSL = "wgsl",
}

pub const FIGURE: Figure = Figure { id: "ladder", scenes: &[rungs::SCENE, own::SCENE], ..Figure::PLAIN };

/// The place of the rung that both scenes open on.
const USUAL_RUNG: usize = 6;

fn text() -> &'static LadderText {
    &content().ladder.text
}

/// The keys of both scenes: the chosen rung, and the reader's kernel if it is not that rung's.
fn shared_keys() -> Vec<Key> {
    vec![Key::choice(key::RUNG, RUNGS.iter().map(|rung| rung.id), RUNGS[USUAL_RUNG].id), Key::text(key::WGSL)]
}

fn chosen(state: State) -> usize {
    state.position(key::RUNG).unwrap_or(USUAL_RUNG)
}

fn name(rung: usize) -> Rich {
    content().ladder.rungs[rung].name.plain()
}

/// A share of an output, which may be too small for a percentage.
fn error(share: f64) -> Rich {
    if share > 0.0 { text().one_in(catalog::quantity(human::round(1.0 / share, 2))) } else { text().exact() }
}
