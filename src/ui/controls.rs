//! Controls. All but [`segmented`] are bound to a link key.

use content::Rich;
use formats::human;
use leptos::prelude::*;

use super::rich;
use crate::figures::{State, describe};

/// A row of buttons, of which the one whose value is `chosen` is pressed.
pub fn segmented(
    label: Rich,
    choices: Vec<(&'static str, Rich)>,
    chosen: Signal<String>,
    choose: impl Fn(&str) + Copy + 'static,
) -> AnyView {
    let button = |(value, words): (&'static str, Rich)| {
        view! { <button aria-pressed=move || (chosen.get() == value).to_string() on:click=move |_| choose(value)>{rich(words)}</button> }
    };
    view! { <div class="segmented" role="group" aria-label=label.to_string()>{choices.into_iter().map(button).collect_view()}</div> }.into_any()
}

/// A row of buttons for a key with a few values.
pub fn choice(state: State, key: &'static str, label: Rich, choices: Vec<(&'static str, Rich)>) -> AnyView {
    segmented(label, choices, Signal::derive(move || state.get(key)), move |value| state.set(key, value))
}

/// A menu for a key with many values, each with its name.
pub fn dropdown(state: State, key: &'static str, label: Rich, choices: Vec<(&'static str, &'static str)>) -> AnyView {
    let option = |(value, name): (&'static str, &'static str)| view! { <option value=value prop:selected=move || state.get(key) == value>{name}</option> };
    view! {
        <select class="pill" aria-label=label.to_string() on:change=move |event| state.set(key, &event_target_value(&event))>
            {choices.into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// A field for a key that holds a whole number or nothing. A bad value stays in the field, leaves
/// the key as it was, and is put in `problem` with its cause.
pub fn number_field(
    state: State,
    key: &'static str,
    (label, placeholder): (Rich, Rich),
    problem: RwSignal<Option<(String, Rich)>>,
) -> AnyView {
    let number = Memo::new(move |_| state.whole(key));
    Effect::new(move || {
        number.track();
        problem.set(None);
    });
    let read = move |event: leptos::ev::Event| {
        // A browser can report an unfinished edit while the field is being taken off the page.
        if problem.is_disposed() {
            return;
        }
        let text = event_target_value(&event);
        let value = state.key(key).read(&text);
        problem.set(value.as_ref().err().map(|bad| describe(&text, bad)));
        if let Ok(value) = value {
            state.set(key, &value);
        }
    };
    view! {
        <label class="pill field">
            {rich(label)}
            <input
                name=key
                inputmode="numeric"
                autocomplete="off"
                placeholder=placeholder.to_string()
                aria-invalid=move || problem.read().is_some().to_string()
                prop:value=move || number.get().map(|number| human::count(number as f64)).unwrap_or_default()
                on:change=read
            />
        </label>
    }
    .into_any()
}
