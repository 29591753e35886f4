//! The long read: prose and figures in the content's order, then what is looked up.

use std::cell::RefCell;

use content::{Block, Listing, Rich, Text};
use leptos::prelude::*;

use super::masthead::{self, masthead};
use super::outline::outline;
use super::scroll::ArticleCard;
use super::{embed, handout, reference, scroll, teaching, unknown_figure};
use crate::figures::{self, race};
use crate::scene::content::{content, ui};
use crate::scene::{CardHandle, LazyFigure, Route};
use crate::ui::{Notes, Place, card, content_notices, explained, group, rich};

pub fn page(route: Route) -> AnyView {
    let notes = expect_context::<Notes>();
    let explain = Callback::new(move |_| notes.open(race::example_note(prose::EXAMPLE_SIZE)));
    let words = move |text: &Text| explained(prose::fill(content(), text), Some(explain));
    let misdirected = move || {
        let id = route.link.read().id.clone();
        (figures::find(&id).is_none() && !id.is_empty()).then(|| unknown_figure(&id))
    };
    let (article, (print, handout)) = (&content().article, handout::on_demand(route));
    let (moved, cards) = (scroll::movements(), RefCell::new(Vec::new()));
    let figure = |figure: &'static LazyFigure| {
        let is_wanted = cards.borrow().is_empty() || route.link.read().id == figure.id;
        let (handle, started) = (CardHandle::default(), RwSignal::new(is_wanted && figure.code.get().is_some()));
        cards.borrow_mut().push(ArticleCard { figure, handle, started });
        card(route, figure, Place::Article { handle, started: started.read_only() }, embed::tools(route, figure, false))
    };
    let blocks = blocks(&words, &figure, false);
    let call = cards.borrow().first().and_then(call_to_action);
    scroll::follow(route, moved, cards.into_inner());
    view! {
        <main class="article">
            {masthead(route, masthead::tools_button(print), words(&article.title), call.into_any(), words(&article.summary))}
            {outline(moved)}
            {misdirected}
            {content_notices(|_| true)}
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

/// A button that goes to `card` and presses its Run, which on most screens is out of sight at first.
fn call_to_action(card: &ArticleCard) -> Option<AnyView> {
    let (label, CardHandle { element, run_requested }) = (card.figure.call_to_action?(), card.handle);
    let press = move |_| {
        element.get_untracked().inspect(|element| scroll::to(element));
        run_requested.set(true);
    };
    Some(view! { <button class="pill primary call" on:click=press>{rich(label)}</button> }.into_any())
}

/// The prose and the figures. On paper, what folds away is `open`.
pub fn blocks(
    words: &dyn Fn(&Text) -> AnyView,
    figure: &dyn Fn(&'static LazyFigure) -> AnyView,
    open: bool,
) -> AnyView {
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
