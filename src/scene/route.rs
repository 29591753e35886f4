//! Link state. It lives in memory and is only mirrored to the address, which some frames cannot write.

use std::collections::BTreeMap;

use formats::link::Link;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::LinkKeys;
use super::key::THEME;

/// The current link, and the state of every figure that a link or a control has touched.
#[derive(Clone, Copy)]
pub struct Route {
    /// What the address shows.
    pub link: RwSignal<Link>,
    /// Notified when the reader follows a link, and not when a control changes one.
    pub arrivals: Trigger,
    figures: RwSignal<BTreeMap<String, Link>>,
    mirror: Callback<Link>,
}

fn addressed() -> Link {
    Link::parse(&window().location().hash().unwrap_or_default())
}

impl Route {
    /// The link that the page was opened with.
    pub fn opening_link() -> Link {
        // A `srcdoc` frame has no address to carry a link, so its name may carry one.
        let named = window().name().ok().filter(|name| name.starts_with('#') && addressed() == Link::default());
        named.map_or_else(addressed, |name| Link::parse(&name))
    }

    /// Starts from the address, and follows its changes.
    pub fn follow() -> Self {
        let mirror = |link: Link| {
            if let Ok(history) = window().history() {
                _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&link.to_string()));
            }
        };
        let route = Self::detached(Self::opening_link(), Callback::new(mirror));
        window_event_listener(leptos::ev::hashchange, move |_| route.arrive(addressed()));
        route
    }

    /// Starts from `link`, and tells `mirror` of its changes. A slide and a still each have their own.
    pub fn detached(link: Link, mirror: Callback<Link>) -> Self {
        let figures = RwSignal::new(BTreeMap::from([(link.id.clone(), link.clone())]));
        Self { link: RwSignal::new(link), arrivals: Trigger::new(), figures, mirror }
    }

    /// Goes to a link that the reader has followed.
    pub fn arrive(self, link: Link) {
        self.remember(link);
        self.arrivals.notify();
    }

    /// The keys of a figure, with the page's theme.
    pub fn figure(self, id: &str) -> Link {
        let mut link = self.figures.read().get(id).cloned().unwrap_or_default();
        let current = self.link.read();
        link.set(THEME.0, current.value(THEME).unwrap_or_default());
        Link { embed: current.embed, id: id.into(), pairs: link.pairs }
    }

    /// Makes `link` the current one, without adding to the history.
    pub fn replace(self, link: Link) {
        self.mirror.run(link.clone());
        self.remember(link);
    }

    /// Makes `link` the current one, and leaves the address as it is.
    pub fn remember(self, link: Link) {
        self.figures.write().insert(link.id.clone(), link.clone());
        self.link.set(link);
    }
}
