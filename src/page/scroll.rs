//! Where the reader is in the article: going to a place, and starting figures as they come near.

use leptos::ev;
use leptos::prelude::*;
use web_sys::Element;

use super::Route;
use crate::figures;
use crate::ui::{card, listen, style_of};

/// A figure starts when it is within this many screens of being seen.
const NEAR: f64 = 1.0;

/// The figures of the article, each with whether it has started.
pub type Starts = Vec<(&'static str, RwSignal<bool>)>;

pub fn screen_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

/// Notified when the page scrolls or changes size, which is before that frame is painted.
pub fn movements() -> Trigger {
    let moved = Trigger::new();
    listen(ev::scroll, move |_| moved.notify());
    listen(ev::resize, move |_| moved.notify());
    moved
}

/// Brings `element` to the top. `scrollIntoView` would also scroll a page that has this one in a frame.
pub fn to(element: &Element) {
    let padding = || style_of(&document().document_element()?)?.get_property_value("scroll-padding-top").ok();
    let padding = padding().and_then(|padding| padding.strip_suffix("px")?.parse().ok()).unwrap_or(0.0);
    window().scroll_by_with_x_and_y(0.0, element.get_bounding_client_rect().top() - padding);
}

/// Goes to the figure of each link that the reader follows, and starts every figure that comes near.
pub fn follow(route: Route, moved: Trigger, starts: Starts) {
    Effect::new(move || {
        route.arrivals.track();
        figures::find(&route.link.read_untracked().id).and_then(|figure| card::element(figure.id)).inspect(to);
        moved.notify();
    });
    Effect::new(move || {
        moved.track();
        let (screen, mut above) = (screen_height(), None);
        for &(id, started) in starts.iter().filter(|(_, started)| !started.get_untracked()) {
            let Some(card) = card::element(id) else { continue };
            let place = card.get_bounding_client_rect();
            if place.bottom() > -NEAR * screen && place.top() < (1.0 + NEAR) * screen {
                started.set(true);
                above = (place.top() < 0.0).then_some((card, place.bottom())).or(above);
            }
        }
        // A card that grows above the reader would push their place down, where the browser does not hold it.
        if let Some((card, bottom)) = above {
            request_animation_frame(move || {
                window().scroll_by_with_x_and_y(0.0, card.get_bounding_client_rect().bottom() - bottom);
            });
        }
    });
}
