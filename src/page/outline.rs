//! The table of contents, which highlights the section being read. It is a sidebar on wide screens, and a bar above the
//! article otherwise.

use content::{Block, Rich};
use leptos::ev::KeyboardEvent;
use leptos::html::Button;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::scroll;
use crate::scene::content::{content, ui};
use crate::ui::rich;

/// A section becomes the current one when its heading is above this fraction of the viewport's height, measured from
/// the top.
const READING_LINE: f64 = 0.4;

/// Each entry's text, and whether the entry is a part rather than a section. The entries are in the order of the page's
/// headings.
fn entries() -> Vec<(Rich, bool)> {
    let article = &content().article;
    let mut entries = vec![(prose::fill(content(), &article.title), false)];
    for block in &article.blocks {
        if let Block::Heading(text) | Block::Part(text) = block {
            entries.push((prose::fill(content(), text), matches!(block, Block::Part(_))));
        }
    }
    entries.push((ui().end_matter(), true));
    entries
}

fn heading(index: usize) -> Option<HtmlElement> {
    let all = document().query_selector_all("main .heading").ok()?;
    all.item(index as u32)?.dyn_into().ok()
}

pub fn outline(moved: Trigger) -> AnyView {
    let (entries, current, open) = (entries(), RwSignal::new(0), RwSignal::new(false));
    let names: Vec<String> = entries.iter().map(|(words, _)| words.to_string()).collect();
    let count = names.len();
    Effect::new(move || {
        moved.track();
        let line = READING_LINE * scroll::screen_height();
        let has_passed = |&index: &usize| heading(index).is_some_and(|it| it.get_bounding_client_rect().top() < line);
        let reached = (1..count).take_while(has_passed).count();
        if reached != current.get_untracked() {
            current.set(reached);
        }
    });
    let entry = |(index, (words, is_part)): (usize, (Rich, bool))| {
        let go = move |_| {
            open.set(false);
            if let Some(heading) = heading(index) {
                scroll::to(&heading);
                _ = heading.focus();
            }
        };
        let here = move || (current.get() == index).then_some("location");
        view! { <li class:part=is_part><button aria-current=here on:click=go>{words.to_string()}</button></li> }
    };
    let toggle = NodeRef::<Button>::new();
    let escape = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            open.set(false);
            toggle.get_untracked().inspect(|toggle| _ = toggle.focus());
        }
    };
    view! {
        <nav
            class="outline"
            class:begun=move || current.get() != 0
            style:--read=move || format!("{:.3}", current.get() as f64 / (count - 1) as f64)
            aria-label=ui().contents().to_string()
            on:keydown=escape
        >
            <button node_ref=toggle aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <b>{rich(ui().contents())}</b> " " <span>{move || names[current.get()].clone()}</span>
            </button>
            <ol>{entries.into_iter().enumerate().map(entry).collect_view()}</ol>
        </nav>
    }
    .into_any()
}
