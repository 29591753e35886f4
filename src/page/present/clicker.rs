//! Maps the keys of a keyboard or a presentation remote (a clicker) to actions on the deck.

use leptos::ev::KeyboardEvent;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// What a presenter can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Next,
    Back,
    First,
    Last,
    FullScreen,
    Blank,
}

/// The action for a key press, unless the focused control needs that key.
pub fn action(event: &KeyboardEvent) -> Option<Action> {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_in = |selector: &str| target.as_ref().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))));
    let key = event.key();
    let taken = match key.as_str() {
        // A clicker sends these, and must work wherever the focus is.
        "PageDown" | "PageUp" | "F5" => is_in("textarea"),
        _ if event.default_prevented() || is_in("dialog, select, textarea, pre, .field") => true,
        " " => is_in("button, [type=file]"),
        "f" | "F" | "b" | "B" | "." => false,
        _ => is_in("input"),
    };
    if taken || event.alt_key() || event.ctrl_key() || event.meta_key() {
        return None;
    }
    Some(match key.as_str() {
        " " if event.shift_key() => Action::Back,
        "PageDown" | "ArrowRight" | "ArrowDown" | " " => Action::Next,
        "PageUp" | "ArrowLeft" | "ArrowUp" => Action::Back,
        "Home" => Action::First,
        "End" => Action::Last,
        "f" | "F" | "F5" => Action::FullScreen,
        "b" | "B" | "." => Action::Blank,
        _ => return None,
    })
}
