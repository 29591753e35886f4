//! The page around the figures: the article, the embed view, and the link that chooses between them.

mod article;
mod prose;
mod route;
mod theme;

use formats::link::Link;
use leptos::prelude::*;

pub use prose::names as prose_names;
pub use route::Route;
pub use theme::{Dark, theme_key};

use crate::figures;
use crate::loaded::{content, ui};
use crate::ui::{Card, NoteDialog, Notes, rich};

/// The whole page.
#[component]
pub fn Page() -> impl IntoView {
    let route = Route::follow();
    provide_context(route);
    provide_context(theme::follow(route));
    provide_context(Notes::default());
    document().set_title(&prose::fill(&content().article.title).to_string());
    if let Some(root) = document().document_element() {
        _ = root.set_attribute("lang", &content().article.language);
    }

    let embedded = Memo::new(move |_| route.link.with(|link| link.embed.then(|| link.id.clone())));
    let page = move || match embedded.get() {
        None => article::Article().into_any(),
        Some(id) => view! { <main class="embed">{embed(&id)}</main> }.into_any(),
    };
    view! { {page} <NoteDialog /> }
}

fn embed(id: &str) -> AnyView {
    match figures::find(id) {
        Some(figure) => view! { <Card figure embedded=true /> }.into_any(),
        None => view! {
            <div class="missing">
                {unknown_figure(id)} <a href=Link::default().to_string()>{rich(ui().open_article())}</a>
            </div>
        }
        .into_any(),
    }
}

fn unknown_figure(id: &str) -> AnyView {
    view! { <p class="notice" role="status">{rich(ui().unknown_figure(id, figures::ids().join(", ")))}</p> }.into_any()
}
