//! Number inputs bound to link keys. An invalid value stays in its field with an error message, and the key does not
//! change.

use content::Rich;
use formats::human;
use formats::keys::{BadValue, Kind};
use leptos::prelude::*;

use super::slider::key_slider;
use super::{group, rich};
use crate::scene::content::ui;
use crate::scene::{KeyName, State, describe};

/// The invalid text in a field, if there is any, and the reason that it was rejected.
pub type Problem = RwSignal<Option<(String, Rich)>>;

/// How a field behaves while its key is unset.
#[derive(Clone, Copy)]
pub enum Unset {
    /// The key has a default, so it is never unset.
    Never,
    /// The field is empty and shows this placeholder. Emptying the field unsets the key.
    Hint(Signal<String>),
    /// The field holds this number, and may not be emptied.
    Shows(Signal<Option<f64>>),
}

/// A number field that reports invalid input through `problem`, for the caller to display.
pub fn number_field(state: State, key: KeyName, label: Rich, unset: Unset, problem: Problem) -> AnyView {
    let number = Memo::new(move |_| {
        state.number(key).or_else(|| if let Unset::Shows(usual) = unset { usual.get() } else { None })
    });
    Effect::new(move || {
        number.track();
        problem.set(None);
    });
    let read = move |event: leptos::ev::Event| {
        // A browser can fire `change` for an unfinished edit while the field is being removed from the page.
        if problem.is_disposed() {
            return;
        }
        let text = event_target_value(&event);
        let refused = text.trim().is_empty() && !matches!(unset, Unset::Hint(_));
        let value = if refused { Err(BadValue::Empty) } else { state.key(key).read(&text) };
        problem.set(value.as_ref().err().map(|bad| describe(&text, bad)));
        if let Ok(value) = value {
            state.set(key, &value);
        }
    };
    // A phone's number pad cannot type the suffixes "B" and "T", so keys that allow huge numbers get the full keyboard.
    let keyboard = match state.key(key).kind {
        Kind::Whole(_, ..=1_000_000_000) => "numeric",
        Kind::Decimal(..) => "decimal",
        _ => "text",
    };
    view! {
        <label class="pill field">
            {rich(label)}
            <input
                name=key.0
                inputmode=keyboard
                autocomplete="off"
                placeholder=move || if let Unset::Hint(hint) = unset { Some(hint.get()) } else { None }
                style:min-width=move || format!("{}ch", number.get().map(human::typed).unwrap_or_default().len())
                aria-invalid=move || problem.read().is_some().to_string()
                prop:value=move || number.get().map(human::typed).unwrap_or_default()
                on:change=read
            />
        </label>
    }
    .into_any()
}

fn with_message(label: Rich, control: impl FnOnce(Problem) -> AnyView) -> AnyView {
    let problem = Problem::new(None);
    let message = move || {
        let words = problem.get().map(|(value, cause)| match value.trim() {
            "" => ui().empty_field(label.clone()),
            _ => ui().bad_field(label.clone(), value, cause),
        });
        words.map(|words| view! { <p class="notice" role="status">{rich(words)}</p> })
    };
    vec![control(problem), message.into_any()].into_any()
}

/// A number field with its error message beside it.
pub fn field(state: State, key: KeyName, label: Rich, unset: Unset) -> AnyView {
    with_message(label.clone(), |problem| number_field(state, key, label, unset, problem))
}

/// A number field that accepts any valid value, joined to a slider that snaps to the common values in `stops`.
pub fn amount(state: State, key: KeyName, label: Rich, stops: Vec<f64>) -> AnyView {
    let slider = key_slider(state, key, ui().slider_for(label.clone()), stops, false);
    with_message(label.clone(), |problem| {
        group("joined", [number_field(state, key, label, Unset::Never, problem), slider])
    })
}
