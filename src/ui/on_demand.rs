//! What shows in place of something that is still loading, could not be loaded, or has broken content.

use content::{ContentError, Rich, Value};
use leptos::prelude::*;

use super::{button, group, live, notices, rich};
use crate::scene::content::{problems, ui};
use crate::scene::lazy::{Lazy, Status};

/// Downloads `lazy`, and then shows what `build` makes of it.
pub fn on_demand<T: Copy + Send + Sync>(
    lazy: &'static Lazy<T>,
    build: impl Fn(T) -> AnyView + Copy + Send + 'static,
) -> AnyView {
    lazy.request();
    // The inner view gives the result elements of its own, where Leptos would reuse those of the message.
    live(move || lazy.get().map_or_else(|| waiting(lazy), |value| live(move || untrack(|| build(value)))))
}

/// Says that `lazy` is loading, or that it failed, with a button to try again.
pub fn waiting<T: Copy + Send + Sync>(lazy: &'static Lazy<T>) -> AnyView {
    fn failed(cause: String, retry: Callback<()>) -> AnyView {
        let message = view! { <p class="notice" role="alert">{rich(ui().part_failed(cause))}</p> };
        group("waiting", [message.into_any(), button(ui().try_again(), retry)])
    }
    fn loading() -> AnyView {
        view! { <p class="waiting" aria-busy="true">{rich(ui().loading_part())}</p> }.into_any()
    }
    match lazy.status() {
        Status::Loading => loading(),
        Status::Failed(cause) => failed(cause, Callback::new(|()| lazy.request())),
        Status::NotRequested | Status::Ready(_) => ().into_any(),
    }
}

fn words(problem: &ContentError) -> Rich {
    Value::from(problem.to_string()).into()
}

/// Stands in for a figure whose content files have these errors.
pub fn broken_content(errors: &[ContentError]) -> AnyView {
    let errors = errors.iter().map(|error| view! { <p class="notice">{rich(words(error))}</p> }).collect_view();
    view! { <div class="waiting" role="alert"><p>{rich(ui().broken_content())}</p> {errors}</div> }.into_any()
}

/// A notice for each problem in the edited content files that `concerns` picks.
pub fn content_notices(concerns: impl Fn(&str) -> bool + Send + 'static) -> AnyView {
    notices(move || {
        let problems = problems();
        let errors = problems.errors.iter().filter(|error| concerns(error.file));
        let warnings = problems.warnings.iter().filter(|warning| concerns(warning.file));
        let errors = errors.map(|error| Rich::from(Value::from(format!("{error}."))).then(ui().shipped_content_used()));
        errors.chain(warnings.map(words)).collect()
    })
}
