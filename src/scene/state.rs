//! A scene's keys as signals, read from the link and written back to it.

use content::Rich;
use formats::human;
use formats::keys::{BadValue, Key, Kind};
use formats::link::Link;
use formats::number::NumberError;
use leptos::html::Section;
use leptos::prelude::*;

use super::{KeyName, LinkKeys, key};
use crate::scene::content::ui;
use crate::scene::{Figure, Route, Scene};

/// The maximum number of characters of an invalid value that an error message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// A handle to a scene's card, so that the page and the scene can reach the card without a CSS selector.
#[derive(Clone, Copy, Default)]
pub struct CardHandle {
    /// The card's element.
    pub element: NodeRef<Section>,
    /// Set by the page to have the scene press its Run button, now or as soon as it has loaded.
    pub run_requested: RwSignal<bool>,
}

/// The state of the scene that a figure shows, or of a page that has keys.
#[derive(Clone, Copy)]
pub struct State {
    /// The card that the scene is shown in. In the state of a page, this handle refers to no element.
    pub card: CardHandle,
    route: Route,
    steps: &'static [&'static str],
    answered_from: usize,
    keys: StoredValue<Vec<Key>>,
    /// The names of keys that are preserved in the link but not read here, such as those of the figure's other scenes.
    other_keys: StoredValue<Vec<&'static str>>,
    written: Memo<Link>,
}

impl State {
    pub fn new(route: Route, figure: &'static Figure, scene: &'static Scene, card: CardHandle) -> Self {
        let keys = figure.keys(scene);
        let all_names = figure.scenes.iter().flat_map(|scene| (scene.keys)()).map(|key| key.name);
        let other_keys = all_names.filter(|&name| keys.iter().all(|key| key.name != name)).collect();
        Self {
            card,
            steps: scene.steps,
            answered_from: scene.answered_from,
            ..Self::page(route, figure.id, keys, other_keys)
        }
    }

    /// The state of a page that is not a figure, and so has no steps.
    pub fn page(route: Route, id: &'static str, keys: Vec<Key>, other_keys: Vec<&'static str>) -> Self {
        Self {
            card: CardHandle::default(),
            route,
            steps: &[],
            answered_from: 0,
            keys: StoredValue::new(keys),
            other_keys: StoredValue::new(other_keys),
            written: Memo::new(move |_| route.figure(id)),
        }
    }

    /// Whether a key of this name is declared.
    pub fn has(self, name: KeyName) -> bool {
        self.keys.read_value().iter().any(|key| key.name == name.0)
    }

    /// The declaration of a key.
    pub fn key(self, name: KeyName) -> Key {
        self.keys
            .read_value()
            .iter()
            .find(|key| key.name == name.0)
            .cloned()
            .expect("a scene reads only keys that it declares")
    }

    /// The value of a key, or its default if the link's value is missing or invalid.
    pub fn get(self, name: KeyName) -> String {
        let key = self.key(name);
        self.written.read().value(name).and_then(|text| key.read(text).ok()).unwrap_or(key.default)
    }

    /// The value of a key that holds a whole number or nothing.
    pub fn whole(self, name: KeyName) -> Option<usize> {
        self.get(name).parse().ok()
    }

    /// The value of a key that holds any number or nothing.
    pub fn number(self, name: KeyName) -> Option<f64> {
        self.get(name).parse().ok()
    }

    /// The value of a key that always holds a number.
    pub fn amount(self, name: KeyName) -> f64 {
        self.number(name).expect("the key has a default")
    }

    /// Whether a key that was declared with [`key::switch`] is on.
    pub fn is_on(self, name: KeyName) -> bool {
        self.get(name) == "1"
    }

    /// Whether the scene shows its controls.
    pub fn has_controls(self) -> bool {
        self.is_on(key::CONTROLS)
    }

    /// The index of a key's value among the key's choices, if the value is one of them.
    pub fn position(self, name: KeyName) -> Option<usize> {
        let (value, Kind::Choice(choices)) = (self.get(name), self.key(name).kind) else { return None };
        choices.iter().position(|choice| *choice == value)
    }

    /// The item of `all` that a key selects. `all` must be in the same order as the key's choices.
    pub fn among<T: Copy>(self, name: KeyName, all: &[T]) -> T {
        all[self.position(name).unwrap_or(0)]
    }

    /// Sets a key, and mirrors the state to the address. An empty value brings the default back.
    pub fn set(self, name: KeyName, value: &str) {
        self.set_all(&[(name, value.into())]);
    }

    /// Sets several keys at once.
    pub fn set_all(self, values: &[(KeyName, String)]) {
        self.route.replace(self.with(values));
    }

    /// Sets keys without updating the URL, as during a drag, because browsers limit how often the URL can be written.
    pub fn preview(self, values: &[(KeyName, String)]) {
        self.route.remember(self.with(values));
    }

    fn with(self, values: &[(KeyName, String)]) -> Link {
        let mut link = untrack(|| self.link());
        for (name, value) in values {
            link.set(name.0, if *value == self.key(*name).default { "" } else { value });
        }
        link
    }

    /// The shortest link to this state, which keeps what was chosen in the figure's other scenes.
    pub fn link(self) -> Link {
        let changed = |key: &Key| {
            Some((key.name.to_string(), self.get(KeyName(key.name)))).filter(|(_, value)| *value != key.default)
        };
        let mut link = self.written.get();
        link.pairs.retain(|(name, _)| self.other_keys.read_value().contains(&name.as_str()));
        link.pairs.splice(..0, self.keys.read_value().iter().filter_map(changed));
        link
    }

    /// Whether the scene has been revealed as far as `step`.
    pub fn has_reached(self, step: &str) -> bool {
        let position = |step: &str| self.steps.iter().position(|&known| known == step);
        position(&self.get(key::STEP)) >= position(step)
    }

    /// Whether the answer, and whatever gives it away, may be shown.
    pub fn shows_answer(self) -> bool {
        self.has_reached(self.steps[self.answered_from]) && self.get(key::ANSWER) == key::SHOWN
    }

    /// A message for each value in the link that was replaced by its default.
    pub fn complaints(self) -> Vec<Rich> {
        self.keys.read_value().iter().filter_map(|key| complaint(key, &self.written.read())).collect()
    }
}

/// A message, if `link` has a value for `key` that cannot be used.
pub fn complaint(key: &Key, link: &Link) -> Option<Rich> {
    let text = link.get(key.name)?;
    let (value, cause) = describe(text, &key.read(text).err()?);
    Some(ui().bad_link_value(key.name, value, cause))
}

/// An invalid value, shortened for quoting, and the reason that it was rejected.
pub fn describe(text: &str, bad: &BadValue) -> (String, Rich) {
    let cause = match bad {
        BadValue::NotAChoice(choices) => ui().not_a_choice(choices.join(", ")),
        BadValue::Empty => ui().empty(),
        BadValue::Number(NumberError::NotANumber) => ui().not_a_number(),
        BadValue::Number(NumberError::Ambiguous) => ui().ambiguous_number(),
        BadValue::Number(NumberError::NotWhole) => ui().not_whole(),
        &BadValue::OutOfRange(min, max) => ui().out_of_range(human::typed(min), human::typed(max)),
    };
    (quoted(text), cause)
}

/// Truncates user input to a length that fits in a message.
pub fn quoted(text: &str) -> String {
    text.char_indices().nth(QUOTED_CHARACTERS).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
