//! The pages around the figures, and the link that chooses between them.

pub mod address;
mod article;
mod embed;
mod frame;
mod handout;
mod homework;
mod masthead;
mod outline;
mod present;
mod prose;
mod reference;
mod results;
mod route;
mod scroll;
mod share;
mod theme;

use content::TeachingText;
use leptos::prelude::*;

pub use prose::names as prose_names;
pub use route::Route;
pub use theme::{Dark, theme_key};

use crate::figures;
use crate::loaded::{content, ui};
use crate::ui::clock::Clocks;
use crate::ui::{NoteDialog, Notes, live, rich};

/// The ids of the pages that are neither the article nor a figure.
pub const PAGES: [&str; 3] = [present::ID, homework::ID, results::ID];

fn teaching() -> &'static TeachingText {
    &content().teaching.text
}

/// The whole page.
#[component]
pub fn Page() -> impl IntoView {
    let (route, clocks) = (Route::follow(), Clocks::default());
    provide_context(route);
    provide_context(theme::follow(route));
    provide_context(Notes::default());
    provide_context(clocks);
    figures::yours::Told::prepare();
    frame::mind_the_host(route, clocks);
    document().set_title(&prose::fill(&content().article.title).to_string());
    if let Some(root) = document().document_element() {
        _ = root.set_attribute("lang", &content().article.language);
    }

    let shown = Memo::new(move |_| {
        route.link.with(|link| (link.embed || PAGES.contains(&link.id.as_str())).then(|| link.id.clone()))
    });
    let build = move |id: Option<&str>| match id {
        None => article::page(route),
        Some(present::ID) => present::page(route),
        Some(homework::ID) => homework::page(route),
        Some(results::ID) => results::page(route),
        Some(id) => embed::page(route, id),
    };
    // Leptos would hand one page's elements on to the next. An inner closure gets new ones.
    let page = move || {
        let id = shown.get();
        if id.is_some() {
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        live(move || untrack(|| build(id.as_deref())))
    };
    view! { {page} {reference::meanings()} <NoteDialog /> }
}

fn unknown_figure(id: &str) -> AnyView {
    view! { <p class="notice" role="status">{rich(ui().unknown_figure(id, figures::ids().join(", ")))}</p> }.into_any()
}
