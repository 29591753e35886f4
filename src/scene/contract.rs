//! The contract that every scene keeps, so that links, embeds and tests are each written once.

use content::{Lecture, Mark, Rich};
use formats::keys::Key;
use formats::link::Link;
use leptos::prelude::*;

use super::{LinkKeys, State, key, theme_key};
use crate::scene::content::{content, ui};

/// One or more scenes under one id.
pub struct Figure {
    /// Its name in links and in the content.
    pub id: &'static str,
    /// Its scenes. The first is the default, and several are shown as tabs.
    pub scenes: &'static [Scene],
    /// The content files that it reads, beside its own `<id>.json`. If one of them is broken, the card says so.
    pub content_files: &'static [&'static str],
    /// The label of a button beside the article's title that presses this figure's Run, if the figure comes first.
    pub call_to_action: Option<fn() -> Rich>,
}

/// Something that a scene must know about a device of the reader's own before it can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The device's peak arithmetic, bandwidth and launch delay, which are measured.
    Roof,
    /// The size of its memory, which only the reader can say.
    Memory,
    /// The power that it draws, which only the reader can say.
    Power,
}

/// One slide: a question, its answer, a drawing and a few controls.
pub struct Scene {
    /// Its value for the link key `tab`.
    pub id: &'static str,
    /// The label of its tab.
    pub label: fn() -> Rich,
    /// What it answers.
    pub question: fn() -> Rich,
    /// Its own link keys, with their defaults and limits.
    pub keys: fn() -> Vec<Key>,
    /// The stages in which it can be revealed. The last is the finished state, which it opens on.
    pub steps: &'static [&'static str],
    /// The place in `steps` of the first one that shows the answer.
    pub answered_from: usize,
    /// Its drawing cannot help giving the answer away, and so is blurred while that is hidden.
    pub veiled: bool,
    /// What it must know of a device of the reader's own. Until it does, the card asks in its place.
    pub needs: &'static [Need],
    /// Builds its views. They read their keys from the state, and their controls write them there.
    pub parts: fn(State) -> Parts,
}

/// What a scene gives the card to lay out.
pub struct Parts {
    /// The answer as a sentence. The card hides it before its step, and when a presenter asks.
    pub answer: Signal<Rich>,
    /// The drawing.
    pub drawing: AnyView,
    /// The drawing in words, with its current numbers.
    pub alternative: Signal<String>,
    /// What to notice, and any messages.
    pub caption: AnyView,
    /// The controls, which `controls=0` leaves out.
    pub controls: AnyView,
    /// Buttons that open notes.
    pub notes: AnyView,
    /// Explains a measured or an estimated number of the answer.
    pub explain: Callback<Mark>,
}

impl Figure {
    /// What most figures have in common. Each gives its own id and scenes.
    pub const PLAIN: Self = Self { id: "", scenes: &[], content_files: &[], call_to_action: None };

    /// The scene that `link` asks for.
    pub fn scene(&self, link: &Link) -> &'static Scene {
        let wanted = link.value(key::TAB).unwrap_or_default().trim();
        self.scenes.iter().find(|scene| scene.id.eq_ignore_ascii_case(wanted)).unwrap_or(&self.scenes[0])
    }

    /// What the content calls `scene`.
    pub fn name_of(&self, scene: &Scene) -> String {
        format!("{}/{}", self.id, scene.id)
    }

    /// The question of `scene` with the label of its tab, for where there are no tabs.
    pub fn title(&self, scene: &Scene) -> Rich {
        if self.scenes.len() > 1 { ui().scene_title((scene.question)(), (scene.label)()) } else { (scene.question)() }
    }

    /// What goes with `scene` in front of a room.
    pub fn lecture(&self, scene: &Scene) -> Option<&'static Lecture> {
        content().teaching.scenes.get(&self.name_of(scene))
    }

    /// The keys of `scene`, and those that every scene has.
    pub fn keys(&self, scene: &Scene) -> Vec<Key> {
        let mut keys = vec![Key::choice(key::TAB, self.scenes.iter().map(|scene| scene.id), self.scenes[0].id)];
        keys.extend((scene.keys)());
        keys.extend([
            Key::choice(key::STEP, scene.steps.iter().copied(), scene.finished()),
            Key::choice(key::ANSWER, [key::SHOWN, key::HIDDEN], key::SHOWN),
            Key::choice(key::CONTROLS, ["1", "0"], "1"),
            theme_key(),
        ]);
        keys
    }
}

impl Scene {
    /// What most scenes have in common. Each gives its own id, label, question and parts.
    pub const PLAIN: Self = Self {
        id: "",
        label: Rich::default,
        question: Rich::default,
        keys: Vec::new,
        steps: &["all"],
        answered_from: 0,
        veiled: false,
        needs: &[Need::Roof],
        parts: |_| unreachable!("every scene has parts of its own"),
    };

    /// The step that shows the finished state.
    pub fn finished(&self) -> &'static str {
        self.steps[self.steps.len() - 1]
    }

    /// `link` as a question for the room: at the first step, unplayed, and with its answer hidden.
    pub fn asking(&self, link: Link) -> Link {
        let first = if self.steps.len() > 1 { self.steps[0] } else { "" };
        link.with_keys(&[(key::STEP, first), (key::ANSWER, key::HIDDEN), (key::AT, "")])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn scene(id: &'static str, keys: fn() -> Vec<Key>) -> Scene {
        Scene { id, keys, ..Scene::PLAIN }
    }

    #[test]
    fn the_tab_key_chooses_the_scene_and_with_it_the_keys() {
        static TABBED: Figure = Figure {
            id: "x",
            scenes: &[scene("first", Vec::new), scene("second", || vec![Key::optional_whole("own", 1, 2)])],
            ..Figure::PLAIN
        };
        let has_own = |link: &str| TABBED.keys(TABBED.scene(&Link::parse(link))).iter().any(|key| key.name == "own");
        assert_eq!(["#x", "#x?tab=Second", "#x?tab=third"].map(has_own), [false, true, false]);
    }
}
