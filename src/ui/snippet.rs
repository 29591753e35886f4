//! A text with a button that copies it.

use content::Rich;
use js_sys::Promise;
use lab::browser::js;
use leptos::html::Pre;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::rich;
use crate::scene::content::ui;

async fn copy(text: &str) -> Option<()> {
    let clipboard = Some(js::get(&window().navigator(), "clipboard")).filter(|clipboard| clipboard.is_object())?;
    let written = js::call(&clipboard, "writeText", &[text.into()]).ok()?;
    JsFuture::from(written.unchecked_into::<Promise>()).await.ok().map(drop)
}

/// Shows `text` under `title`, with a Copy button.
pub fn snippet(title: Signal<Rich>, text: Signal<String>) -> AnyView {
    let (label, shown) = (RwSignal::new(ui().copy()), NodeRef::<Pre>::new());
    let press = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            let copied = copy(&text).await.is_some();
            // An iframe may be denied the clipboard. The text is then selected, so that the reader can copy it.
            if let (false, Some(Some(shown)), Ok(Some(selection))) =
                (copied, shown.try_get_untracked(), window().get_selection())
            {
                _ = selection.select_all_children(&shown);
            }
            label.try_set(if copied { ui().copied() } else { ui().selected() });
        })
    };
    view! {
        <div class="tile snippet">
            <header>
                <h3>{move || rich(title.get())}</h3>
                <button class="pill" aria-live="polite" on:click=press on:blur=move |_| _ = label.try_set(ui().copy())>{move || rich(label.get())}</button>
            </header>
            <pre node_ref=shown tabindex="0">{text}</pre>
        </div>
    }
    .into_any()
}
