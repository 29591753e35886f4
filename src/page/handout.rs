//! What printing the article gives: its prose, and a still of every scene in its finished state.
//!
//! It is built only for printing, and at the paper's width, because a drawing cannot be laid out again
//! while the browser makes its pages.

use content::Text;
use futures::future::join_all;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{article, article_figures, reference};
use crate::scene::content::content;
use crate::scene::{LazyFigure, LinkKeys, Route, Scene, key};
use crate::ui::{Notes, card, listen, live, media, rich};

/// What opens the browser's print dialog, and the place where the handout appears for any printing.
pub fn on_demand(route: Route) -> (Callback<()>, AnyView) {
    let (notes, wanted, on_paper) = (expect_context::<Notes>(), RwSignal::new(false), media("print"));
    // The browser's own Print cannot be held back, so `assets/files.js` then downloads the figures synchronously.
    listen(ev::beforeprint, move |_| wanted.set(true));
    listen(ev::afterprint, move |_| wanted.set(false));
    // No view changes while a script is inside `print`, so the handout is built first.
    let print = Callback::new(move |()| {
        notes.close();
        spawn_local(async move {
            // A figure that fails to load says so in its place on the paper.
            join_all(article_figures().map(|figure| figure.code.load())).await;
            wanted.try_set(true);
            set_timeout(|| _ = window().print(), Default::default());
        });
    });
    // The medium flickers while Chromium prints, and a handout that is built again then loses its last pages.
    let shown = Memo::new(move |_| wanted.get() || on_paper.get());
    (print, live(move || shown.get().then(|| untrack(|| handout(route))).into_any()))
}

fn handout(route: Route) -> AnyView {
    let words = |text: &Text| rich(prose::fill(content(), text));
    let stills = |figure: &'static LazyFigure| {
        let finished = |scene: &Scene| {
            let link = route.figure(figure.id).with_keys(&[
                (key::TAB, scene.id),
                (key::STEP, ""),
                (key::ANSWER, ""),
                (key::AT, ""),
            ]);
            card::still(figure, link)
        };
        figure.scenes.iter().map(finished).collect_view().into_any()
    };
    let article = &content().article;
    view! {
        <div class="article handout stills" data-theme="light">
            <header><h1>{words(&article.title)}</h1> <p class="summary">{words(&article.summary)}</p></header>
            {article::blocks(&words, &stills, true)}
            <footer>{reference::lists(true)}</footer>
        </div>
    }
    .into_any()
}
