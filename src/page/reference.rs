//! The reference section: the glossary, the sources, and the legend for measured, published and estimated numbers.

use content::{Rich, Source, Term};
use js_sys::{Array, JsString, Object};
use leptos::prelude::*;

use crate::scene::content::{content, ui};
use crate::ui::{meaning_id, outside_link, rich};

/// The popovers that show a glossary term's definition beside the term when it is pressed.
pub fn meanings() -> AnyView {
    let meaning = |(id, term): (&String, &'static Term)| {
        view! { <p class="meaning" id=meaning_id(id) popover="auto" role="note"><b>{&*term.name}</b> " " {rich(term.meaning.plain())}</p> }
    };
    content().glossary.terms.iter().map(meaning).collect_view().into_any()
}

/// Sorts views by name, in the alphabetical order of the reader's language.
fn by_name(mut all: Vec<(&str, AnyView)>) -> Vec<AnyView> {
    let (locales, options) = (Array::new(), Object::new());
    all.sort_unstable_by(|(a, _), (b, _)| JsString::from(*a).locale_compare(b, &locales, &options).cmp(&0));
    all.into_iter().map(|(_, view)| view).collect()
}

/// The glossary, the sources and the legend. `open` expands the collapsible lists, for printing.
pub fn lists(open: bool) -> AnyView {
    let kind = |class: &'static str, name: Rich, meaning: Rich| {
        view! { <li><span class=class>{rich(name)}</span> " " {rich(meaning)}</li> }
    };
    let term = |term: &'static Term| {
        (&*term.name, view! { <div><dt>{&*term.name}</dt> <dd>{rich(term.meaning.plain())}</dd></div> }.into_any())
    };
    let source = |source: &'static Source| {
        let host = source.url.split('/').nth(2).unwrap_or_default().trim_start_matches("www.").to_string();
        let link = outside_link(&source.url, "", None, source.title.clone().into_any());
        (&*source.title, view! { <li>{link} " " <small>{host}</small></li> }.into_any())
    };
    view! {
        <h2 class="heading" tabindex="-1">{rich(ui().end_matter())}</h2>
        <details class="folded" open=open>
            <summary>{rich(ui().glossary_title())}</summary>
            <dl>{by_name(content().glossary.terms.values().map(term).collect())}</dl>
        </details>
        <details class="folded" open=open>
            <summary>{rich(ui().sources_title())}</summary>
            <ul class="sources">{by_name(content().sources.values().map(source).collect())}</ul>
        </details>
        <h3>{rich(ui().kinds_title())}</h3>
        <ul class="kinds">
            {kind("mark measured", ui().measured(), ui().measured_means())}
            {kind("mark published", ui().published(), ui().published_means())}
            {kind("mark estimated", ui().estimated(), ui().estimated_means())}
        </ul>
    }
    .into_any()
}
