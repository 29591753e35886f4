//! Shrinks the type of a card that must not scroll, until it fits. The styles multiply its size by `--fit`.

use leptos::html::Main;
use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use super::listen;
use crate::ui::observe::watch_size;

/// Each try makes the type this much smaller.
const STEP: f64 = 0.97;
/// Past this, scrolling does less harm.
const LEAST: f64 = 0.72;

/// Shrinks the type of `holder` from the share `from` until `frame` holds it, and gives the share that did.
pub fn shrink(holder: &HtmlElement, frame: &Element, from: f64) -> f64 {
    let mut share = from;
    loop {
        _ = HtmlElement::style(holder).set_property("--fit", &share.to_string());
        let fits = frame.scroll_height() <= frame.client_height() && frame.scroll_width() <= frame.client_width();
        if fits || share * STEP < LEAST {
            return share;
        }
        share *= STEP;
    }
}

/// Keeps `holder` within the window. Its type grows again only with the window, or when something that
/// `afresh` reads changes, so that a control does not keep moving under the hand.
pub fn to_window(holder: NodeRef<Main>, afresh: impl Fn() + 'static) {
    let share = StoredValue::new(1.0);
    let fit = move |from: Option<f64>| {
        let (holder, root) = (holder.try_get_untracked()??, document().document_element()?);
        share.try_set_value(shrink(&holder, &root, from.or_else(|| share.try_get_value())?))
    };
    // A size that changed while the browser reports sizes would be an error, so this waits for the next frame.
    let soon = move |from: Option<f64>| request_animation_frame(move || _ = fit(from));
    let room = watch_size(move || Some(holder.try_get()??.into()));
    Effect::new(move || {
        // A memo that is only tracked, and never read, does not run.
        room.get();
        soon(None);
    });
    Effect::new(move || {
        holder.track();
        afresh();
        soon(Some(1.0));
    });
    listen(leptos::ev::resize, move |_| soon(Some(1.0)));
}
