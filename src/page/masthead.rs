//! The header of the scrolling pages, and the article's tools for teachers.

use content::Rich;
use formats::snippet::ONE_FILE;
use leptos::prelude::*;

use super::{teaching, theme};
use crate::scene::Route;
use crate::scene::content::{content, is_one_file};
use crate::ui::{Note, button, content_notices, group, note_button, paragraphs, rich};

/// A page header. Its top row holds `first` and the theme switch, followed by the title with a call to action (`call`),
/// and the summary. The static article in `crates/bundle` has the same elements.
pub fn masthead(route: Route, first: AnyView, title: AnyView, call: AnyView, summary: AnyView) -> AnyView {
    view! {
        <header>
            <div class="top">{first} {theme::switch(route)}</div>
            <div class="title"><h1 class="heading" tabindex="-1">{title}</h1> {call}</div>
            <p class="summary">{summary}</p>
        </header>
    }
    .into_any()
}

/// The header of a page other than the article, with a link back to the article.
pub fn aside(route: Route, title: Rich, summary: Rich) -> AnyView {
    let back = view! { <a class="back" href="#">{rich(prose::fill(content(), &content().article.title))}</a> };
    vec![masthead(route, back.into_any(), rich(title), ().into_any(), rich(summary)), content_notices(|_| true)]
        .into_any()
}

/// A button that opens [`tools`].
pub fn tools_button(print: Callback<()>) -> AnyView {
    note_button(teaching().tools(), "pill", move || Note {
        title: teaching().tools(),
        body: (move || tools(print)).into(),
    })
}

/// The tools for teachers: a description of each, the offline download, and a Print button.
pub fn tools(print: Callback<()>) -> AnyView {
    let text = teaching();
    let about = paragraphs(vec![text.tool_share(), text.tool_present(), text.tool_homework(), text.tool_results()]);
    let download =
        (!is_one_file()).then(|| view! { <a class="pill" href=ONE_FILE download=ONE_FILE>{rich(text.download())}</a> });
    group("teacher-tools", [about, group("controls", [download.into_any(), button(text.print(), print)])])
}
