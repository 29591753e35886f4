//! Helpers that compose views. Every `view!` creates a new type with its own code, so reusing these few keeps the wasm
//! small.

use content::Rich;
use leptos::prelude::*;

use super::rich;

/// Wraps views in a `<div>` with these classes.
pub fn group(class: &'static str, views: impl Into<Vec<AnyView>>) -> AnyView {
    fn inner(class: &'static str, views: Vec<AnyView>) -> AnyView {
        view! { <div class=class>{views}</div> }.into_any()
    }
    inner(class, views.into())
}

/// A view that is built again whenever something that it reads changes.
pub fn live(build: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    (Box::new(build) as Box<dyn Fn() -> AnyView + Send>).into_any()
}

/// A paragraph that updates reactively. If its class is `readout`, screen readers also announce each change.
pub fn remark(class: &'static str, words: impl Fn() -> Rich + Send + Sync + 'static) -> AnyView {
    fn inner(class: &'static str, words: Box<dyn Fn() -> Rich + Send + Sync>) -> AnyView {
        let words = Memo::new(move |_| words());
        view! { <p class=class aria-live=(class == "readout").then_some("polite")>{move || rich(words.get())}</p> }
            .into_any()
    }
    inner(class, Box::new(words))
}

/// A warning that is shown while `words` returns a text. Screen readers announce it when it appears.
pub fn notice(words: impl Fn() -> Option<Rich> + Send + Sync + 'static) -> AnyView {
    fn inner(words: Box<dyn Fn() -> Option<Rich> + Send + Sync>) -> AnyView {
        let words = Memo::new(move |_| words());
        view! { <div aria-live="polite">{move || words.get().map(|words| view! { <p class="warning">{rich(words)}</p> })}</div> }.into_any()
    }
    inner(Box::new(words))
}

/// A list of error messages, such as those about invalid values in a link.
pub fn notices(all: impl Fn() -> Vec<Rich> + Send + 'static) -> AnyView {
    fn inner(all: Vec<Rich>) -> AnyView {
        all.into_iter()
            .map(|words| view! { <p class="notice" role="status">{rich(words)}</p> })
            .collect_view()
            .into_any()
    }
    live(move || inner(all()))
}

/// A view that is rebuilt with new DOM elements whenever `trigger` is notified, which discards anything typed into it.
pub fn rebuild_on(trigger: Trigger, build: impl Fn() -> AnyView + Copy + Send + 'static) -> AnyView {
    live(move || {
        trigger.track();
        live(move || untrack(build))
    })
}
