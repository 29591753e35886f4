//! The QR code of a link: small in the Share panel, and large for showing to an audience.

use leptos::prelude::*;
use qrcodegen::{QrCode, QrCodeEcc};

use super::text;
use crate::ui::{Note, group, live, note_button, rich};

/// The width, in modules, of the blank quiet zone that a scanner needs around a QR code.
const QUIET: i32 = 4;

/// The small QR code, with a button that enlarges it.
pub fn small(address: Memo<String>) -> AnyView {
    let large = move || {
        let address = address.get_untracked();
        let body = move || view! { <div class="large-code">{picture(&address)} <p>{address.clone()}</p></div> };
        Note { title: text().code_title(), body: body.into() }
    };
    group("small-code", [live(move || picture(&address.read())), note_button(text().enlarge(), "pill", large)])
}

/// The QR code as SVG. It is black on white in both themes, because not every phone can scan an inverted code.
fn picture(address: &str) -> AnyView {
    let Ok(code) = QrCode::encode_text(address, QrCodeEcc::Low) else { return rich(text().code_too_long()) };
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String =
        modules.filter(|&(x, y)| code.get_module(x, y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    let side = code.size() + 2 * QUIET;
    view! {
        <svg class="code" role="img" aria-label=text().code().to_string() viewBox=format!("-{QUIET} -{QUIET} {side} {side}")>
            <path d=path></path>
        </svg>
    }
    .into_any()
}
