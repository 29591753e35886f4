//! `#embed/<id>`: one figure that fills its frame.

use formats::link::Link;
use leptos::html::Main;
use leptos::prelude::*;

use super::{share, unknown_figure};
use crate::figures;
use crate::scene::content::ui;
use crate::scene::{LazyFigure, LinkKeys, Route, key};
use crate::ui::{Place, card, fit, rich};

pub fn page(route: Route, id: &str) -> AnyView {
    let Some(figure) = figures::find(id) else {
        let home = view! { <a href=Link::default().to_string()>{rich(ui().open_article())}</a> };
        return view! { <main class="embed"><div class="missing">{unknown_figure(id)} {home}</div></main> }.into_any();
    };
    let frame = NodeRef::<Main>::new();
    let layout = Memo::new(move |_| figure.scene(&route.figure(figure.id)).id);
    fit::to_window(frame, move || (layout.get(), figure.code.status(), route.arrivals.track()).2);
    view! { <main class="embed" node_ref=frame>{card(route, figure, Place::Alone, tools(route, figure, true))}</main> }
        .into_any()
}

/// Share, and a link to the same state in the article or alone.
pub fn tools(route: Route, figure: &'static LazyFigure, embedded: bool) -> AnyView {
    let address =
        move || Link { embed: !embedded, ..route.figure(figure.id) }.with_keys(&[(key::CONTROLS, "")]).to_string();
    // Back then returns to this figure, and not to the one that was last touched.
    let mark_place = move |_| route.replace(untrack(|| route.figure(figure.id)));
    let words = if embedded { ui().open_article() } else { ui().open_alone() };
    view! { {share::button(route, figure)} <a class="other-view" href=address on:click=mark_place>{rich(words)}</a> }
        .into_any()
}
