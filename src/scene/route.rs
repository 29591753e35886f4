//! The page's link state. It lives in memory and is only mirrored to the URL, because some iframes cannot write their
//! URL.

use std::collections::BTreeMap;

use formats::link::Link;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::LinkKeys;
use super::key::THEME;

/// The current link, and the state of every figure that a link or a control has touched.
#[derive(Clone, Copy)]
pub struct Route {
    /// The current link, which the URL mirrors.
    pub link: RwSignal<Link>,
    /// Notified when the reader follows a link, and not when a control changes one.
    pub arrivals: Trigger,
    figures: RwSignal<BTreeMap<String, Link>>,
    mirror: Callback<Link>,
}

fn link_in_url() -> Link {
    Link::parse(&window().location().hash().unwrap_or_default())
}

impl Route {
    /// The link that the page was opened with.
    pub fn opening_link() -> Link {
        // A `srcdoc` iframe has no URL to carry a link, so the link may be passed as the iframe's name.
        let named = window().name().ok().filter(|name| name.starts_with('#') && link_in_url() == Link::default());
        named.map_or_else(link_in_url, |name| Link::parse(&name))
    }

    /// A route that starts at the page's opening link, and stays in sync with the URL.
    pub fn follow() -> Self {
        let mirror = |link: Link| {
            if let Ok(history) = window().history() {
                _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&link.to_string()));
            }
        };
        let route = Self::detached(Self::opening_link(), Callback::new(mirror));
        window_event_listener(leptos::ev::hashchange, move |_| route.arrive(link_in_url()));
        route
    }

    /// A route that is independent of the URL. It starts at `link`, and calls `mirror` with each replacement. Slides
    /// and static images of figures each have their own.
    pub fn detached(link: Link, mirror: Callback<Link>) -> Self {
        let figures = RwSignal::new(BTreeMap::from([(link.id.clone(), link.clone())]));
        Self { link: RwSignal::new(link), arrivals: Trigger::new(), figures, mirror }
    }

    /// Goes to a link that the reader has followed.
    pub fn arrive(self, link: Link) {
        self.remember(link);
        self.arrivals.notify();
    }

    /// The link that holds a figure's current keys, together with the page's theme.
    pub fn figure(self, id: &str) -> Link {
        let mut link = self.figures.read().get(id).cloned().unwrap_or_default();
        let current = self.link.read();
        link.set(THEME.0, current.value(THEME).unwrap_or_default());
        Link { embed: current.embed, id: id.into(), pairs: link.pairs }
    }

    /// Makes `link` the current link and mirrors it, without adding a history entry.
    pub fn replace(self, link: Link) {
        self.mirror.run(link.clone());
        self.remember(link);
    }

    /// Makes `link` the current link without updating the URL.
    pub fn remember(self, link: Link) {
        self.figures.write().insert(link.id.clone(), link.clone());
        self.link.set(link);
    }
}
