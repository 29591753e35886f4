//! What printing the article gives: its prose, and a still of every scene in its finished state.
//!
//! It is built only for printing, and at the paper's width, because a drawing cannot be laid out again
//! while the browser makes its pages.

use content::Text;
use leptos::ev;
use leptos::prelude::*;

use super::{Route, article, prose, reference};
use crate::figures::{Figure, Scene};
use crate::loaded::content;
use crate::ui::clock::AT;
use crate::ui::{Notes, card, listen, live, media, rich};

/// What opens the browser's print dialog, and the place where the handout appears for any printing.
pub fn on_demand(route: Route) -> (Callback<()>, AnyView) {
    let (notes, wanted, on_paper) = (expect_context::<Notes>(), RwSignal::new(false), media("print"));
    listen(ev::beforeprint, move |_| wanted.set(true));
    listen(ev::afterprint, move |_| wanted.set(false));
    // No view changes while a script is inside `print`, so the handout is built first.
    let print = Callback::new(move |()| {
        notes.close();
        wanted.set(true);
        set_timeout(|| _ = window().print(), Default::default());
    });
    // The medium flickers while Chromium prints, and a handout that is built again then loses its last pages.
    let shown = Memo::new(move |_| wanted.get() || on_paper.get());
    (print, live(move || shown.get().then(|| untrack(|| handout(route))).into_any()))
}

fn handout(route: Route) -> AnyView {
    let words = |text: &Text| rich(prose::fill(text));
    let stills = |figure: &'static Figure| {
        let finished = |scene: &Scene| {
            let link = route.figure(figure.id).with(&[("tab", scene.id), ("step", ""), ("answer", ""), (AT, "")]);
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
