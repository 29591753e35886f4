//! The long read: prose and figures in the content's order, then what is looked up.

use std::cell::RefCell;

use content::{Block, Listing, Rich, Text};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::masthead::{self, masthead};
use super::outline::outline;
use super::{Route, embed, handout, prose, reference, scroll, teaching, unknown_figure};
use crate::figures::{self, Figure, race};
use crate::loaded::{content, ui};
use crate::ui::{Notes, Place, card, explained, group, rich};

pub fn page(route: Route) -> AnyView {
    let notes = expect_context::<Notes>();
    let explain = Callback::new(move |_| notes.open(race::example_note(prose::EXAMPLE_SIZE)));
    let words = move |text: &Text| explained(prose::fill(text), Some(explain));
    let misdirected = move || {
        let id = route.link.read().id.clone();
        (figures::find(&id).is_none() && !id.is_empty()).then(|| unknown_figure(&id))
    };
    let (article, (print, handout)) = (&content().article, handout::on_demand(route));
    let (moved, starts) = (scroll::movements(), RefCell::new(Vec::new()));
    let figure = |figure: &'static Figure| {
        let started = RwSignal::new(starts.borrow().is_empty() || route.link.read().id == figure.id);
        starts.borrow_mut().push((figure.id, started));
        card(route, figure, Place::Article(started.read_only()), embed::tools(route, figure, false))
    };
    let blocks = blocks(&words, &figure, false);
    let has_race = starts.borrow().first().is_some_and(|&(id, _)| id == race::FIGURE.id);
    scroll::follow(route, moved, starts.into_inner());
    let call = has_race.then(
        || view! { <button class="pill primary call" on:click=|_| _ = start_race()>{rich(ui().race_now())}</button> },
    );
    view! {
        <main class="article">
            {masthead(route, masthead::tools_button(print), words(&article.title), call.into_any(), words(&article.summary))}
            {outline(moved)}
            {misdirected}
            {blocks}
            <footer>
                {reference::lists(false)}
                <h3>{rich(teaching().tools())}</h3>
                {masthead::tools(print)}
            </footer>
        </main>
        {handout}
    }
    .into_any()
}

/// Goes to the race and presses its Run, which on most screens is below the first.
fn start_race() -> Option<()> {
    let card = card::element(race::FIGURE.id).inspect(scroll::to)?;
    let run: HtmlElement = card.query_selector(".run:not(.busy)").ok()??.unchecked_into();
    run.click();
    run.focus().ok()
}

/// The prose and the figures. On paper, what folds away is `open`.
pub fn blocks(words: &dyn Fn(&Text) -> AnyView, figure: &dyn Fn(&'static Figure) -> AnyView, open: bool) -> AnyView {
    let block = |block: &Block| match block {
        Block::Part(text) => view! { <h2 class="heading part" tabindex="-1">{words(text)}</h2> }.into_any(),
        Block::Heading(text) => view! { <h2 class="heading" tabindex="-1">{words(text)}</h2> }.into_any(),
        Block::Paragraph(text) => view! { <p>{words(text)}</p> }.into_any(),
        Block::Insight(text) => view! { <aside class="insight">{words(text)}</aside> }.into_any(),
        Block::Folded { title, paragraphs } => {
            let paragraphs = paragraphs.iter().map(|text| view! { <p>{words(text)}</p> }).collect_view();
            view! { <details class="folded" open=open><summary>{words(title)}</summary> {paragraphs}</details> }
                .into_any()
        }
        Block::Listings(listings) => {
            let listing = |Listing { title, lines }: &Listing| {
                view! { <figure><figcaption>{words(title)}</figcaption> <pre>{lines.join("\n")}</pre></figure> }
                    .into_any()
            };
            group("listings", listings.iter().map(listing).collect::<Vec<_>>())
        }
        Block::Onward { previous, next } => {
            let step = |name: Rich, text: &Option<Text>| {
                text.as_ref().map(|text| view! { <p><small>{rich(name)}</small> {words(text)}</p> })
            };
            view! { <nav class="onward">{step(ui().previous(), previous)} {step(ui().next(), next)}</nav> }.into_any()
        }
        Block::Figure(id) => figures::find(id).map(figure).into_any(),
    };
    content().article.blocks.iter().map(block).collect_view().into_any()
}
