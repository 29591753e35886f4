//! What the first two scenes share: a row of tiles, each with a picture, a computed number and a sentence.

use content::{Mark, Rich, Value};
use leptos::prelude::*;

use super::text;
use crate::scene::content::ui;
use crate::scene::{Parts, Scene, State};
use crate::ui::{Note, Tone, explained, explainer, group, paragraphs, rich};

pub const fn scene(id: &'static str, label: fn() -> Rich, parts: fn(State) -> Parts) -> Scene {
    Scene { id, label, question: || text().question(), keys: Vec::new, veiled: true, parts, ..Scene::PLAIN }
}

pub struct Tile {
    pub title: Rich,
    pub picture: AnyView,
    pub tone: Tone,
    pub number: Value,
    /// The rest of the sentence that starts with `number`.
    pub about: Rich,
}

pub fn parts(answer: Rich, tiles: Vec<Tile>, caption: Rich, method: Vec<Rich>) -> Parts {
    let describe = |Tile { title, number, about, .. }: &Tile| format!("{title}: {} {about}.", number.text);
    let alternative = tiles.iter().map(describe).collect::<Vec<_>>().join(" ");
    let body = move || paragraphs(method.clone());
    let (explain, notes) =
        explainer(ui().how_computed(), move |_: Mark| Note { title: ui().how_computed(), body: body.clone().into() });
    let tile = |Tile { title, picture, tone, number, about }: Tile| {
        let number =
            view! { <b class=format!("tile-number {}", tone.name())>{explained(number.into(), Some(explain))}</b> };
        view! { <div class="tile reason"><h3>{rich(title)}</h3> {picture} <p>{number} " " {rich(about)}</p></div> }
            .into_any()
    };
    Parts {
        answer: answer.into(),
        drawing: group("stage tiles", tiles.into_iter().map(tile).collect::<Vec<_>>()),
        alternative: alternative.into(),
        caption: paragraphs(vec![caption]),
        controls: ().into_any(),
        notes,
        explain,
    }
}
