//! The training text: Alice in Wonderland, or text that the reader pastes. Pasted text lasts until the page is closed
//! or reloaded.

use std::sync::Arc;

use content::Rich;
use formats::human;
use js_sys::JsString;
use leptos::prelude::*;
use train::{BadText, Corpus, LEAST_CHARACTERS, MOST_CHARACTERS, MOST_SYMBOLS};

use super::text;
use crate::ui::{button, group, notices, remark, rich};

thread_local! {

    static OWN: ArcRwSignal<Option<Arc<Corpus>>> = ArcRwSignal::default();
    /// The contents of the text area, whether or not they are valid training text.
    static DRAFT: ArcRwSignal<String> = ArcRwSignal::default();
}

/// The reader's own text, if they have chosen to train on one.
pub fn own() -> Option<Arc<Corpus>> {
    OWN.with(ArcRwSignal::get)
}

pub fn is_own() -> bool {
    own().is_some()
}

fn count(number: usize) -> String {
    human::count(number as f64)
}

fn cause(bad: BadText) -> Rich {
    match bad {
        BadText::Short(len) => text().too_short(count(len), count(LEAST_CHARACTERS)),
        BadText::Long(len) => text().too_long(count(len), count(MOST_CHARACTERS)),
        BadText::Varied(symbols) => text().too_varied(count(symbols), count(MOST_SYMBOLS)),
        BadText::Monotonous => text().monotonous(),
    }
}

/// The text area, its buttons, and a line that says which text is in use.
pub fn editor() -> AnyView {
    let refused = RwSignal::new(None::<BadText>);
    let choose = move |chosen: Result<Option<Corpus>, BadText>| {
        refused.set(chosen.map(|corpus| OWN.with(|own| own.set(corpus.map(Arc::new)))).err());
    };
    // Normalise to NFC, because a Mac may store é as two code points.
    let pasted = || String::from(JsString::from(DRAFT.with(ArcRwSignal::get)).normalize("NFC"));
    let in_use = || match own() {
        Some(corpus) => text().own_in_use(count(corpus.characters()), count(corpus.symbols())),
        None => text().alice_in_use(),
    };
    let field = view! {
        <label>
            {rich(text().own_text(count(LEAST_CHARACTERS), count(MOST_CHARACTERS)))}
            <textarea
                rows="5"
                dir="auto"
                spellcheck="false"
                aria-invalid=move || refused.read().is_some().to_string()
                prop:value=DRAFT.with(ArcRwSignal::get_untracked)
                on:input=|event| DRAFT.with(|draft| draft.set(event_target_value(&event)))
            ></textarea>
        </label>
    };
    let buttons = [
        button(text().use_own(), Callback::new(move |()| choose(Corpus::new(&pasted()).map(Some)))),
        button(text().use_alice(), Callback::new(move |()| choose(Ok(None)))),
    ];
    let refusal = notices(move || refused.get().map(cause).into_iter().collect());
    group("own-text", [field.into_any(), group("controls", buttons), refusal, remark("readout", in_use)])
}
