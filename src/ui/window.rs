//! Window events and media queries for views.

use leptos::ev::EventDescriptor;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::Event;

/// Calls `react` on each `event` of the window, until the calling view is removed.
pub fn listen<E: EventDescriptor<EventType: JsCast>>(event: E, react: impl Fn(E::EventType) + 'static) {
    fn inner(name: &str, react: Box<dyn Fn(Event)>) {
        let listening = window_event_listener_untyped(name, react);
        on_cleanup(move || listening.remove());
    }
    inner(&event.name(), Box::new(move |event| react(event.unchecked_into())));
}

/// Whether a media query matches.
pub fn media(query: &str) -> ReadSignal<bool> {
    let (matches, set_matches) = signal(false);
    if let Ok(Some(query)) = window().match_media(query) {
        set_matches.set(query.matches());
        let watched = query.clone();
        let on_change = Closure::<dyn Fn()>::new(move || _ = set_matches.try_set(watched.matches()));
        query.set_onchange(Some(on_change.into_js_value().unchecked_ref()));
    }
    matches
}
