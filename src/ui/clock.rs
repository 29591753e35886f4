//! The animation clock. It asks for frames only while it plays and its card is on screen.

use content::Rich;
use leptos::prelude::*;

use super::{rich, segmented};
use crate::scene::content::ui;
use crate::scene::{State, key};
use crate::ui::observe::watch_visible;

/// With reduced motion, a playing picture changes once in this many seconds.
const STILL_SECONDS: f64 = 0.8;
/// A longer gap between frames than this, as after a hidden tab, does not count in full.
const LONGEST_FRAME: f64 = 0.1;

/// How long an animation is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Animation {
    /// The tick that Reset goes to.
    pub first: usize,
    /// The tick of the finished picture.
    pub last: usize,
    /// Ticks played in a second.
    pub pace: f64,
}

/// What a presenter, or the host of a frame, asks of every clock.
#[derive(Clone, Copy, Default)]
pub struct Clocks {
    /// A clock whose rest moves on now plays its way there.
    cued: StoredValue<bool>,
    /// The tick that a clock is playing to on a cue.
    goal: StoredValue<Option<usize>>,
    halts: Trigger,
}

impl Clocks {
    /// Animates what the caller is about to change.
    pub fn cue(self) {
        self.cued.set_value(!prefers_stillness());
        set_timeout(move || self.cued.set_value(false), Default::default());
    }

    /// Whether a cue is still being played.
    pub fn are_on_cue(self) -> bool {
        self.goal.read_value().is_some()
    }

    /// Ends a cue at once, and pauses whatever else plays.
    pub fn halt(self) {
        self.halts.notify();
    }
}

fn prefers_stillness() -> bool {
    let query = window().match_media("(prefers-reduced-motion: reduce)");
    query.is_ok_and(|query| query.is_some_and(|query| query.matches()))
}

/// Where an animation is. At rest that is a tick from the link, and in play a number in memory.
#[derive(Clone, Copy)]
pub struct Clock {
    animation: Memo<Animation>,
    rest: Memo<usize>,
    save: Callback<usize>,
    played: RwSignal<Option<f64>>,
    position: Memo<f64>,
    all: Clocks,
}

impl Clock {
    /// A clock that rests at the link's [`key::AT`].
    pub fn new(state: State, animation: Memo<Animation>) -> Self {
        // The finished picture would give a hidden answer away.
        let usual = move || if state.shows_answer() { animation.get().last } else { animation.get().first };
        let rest = Memo::new(move |_| {
            state.whole(key::AT).unwrap_or_else(usual).clamp(animation.get().first, animation.get().last)
        });
        let save =
            move |tick: usize| state.set(key::AT, &if tick == usual() { String::new() } else { tick.to_string() });
        Self::resting(state, animation, rest, Callback::new(save))
    }

    /// A clock whose ticks are the scene's steps, where tick 1 is the end of the first.
    pub fn stepping(state: State, steps: &'static [&'static str], pace: f64) -> Self {
        let (animation, rest) = (
            Animation { first: 1, last: steps.len(), pace },
            Memo::new(move |_| state.position(key::STEP).unwrap_or(0) + 1),
        );
        Self::resting(
            state,
            Memo::new(move |_| animation),
            rest,
            Callback::new(move |tick: usize| state.set(key::STEP, steps[tick - 1])),
        )
    }

    /// The place of the step that such a clock is in.
    pub fn step(self) -> usize {
        (self.position().ceil() as usize).max(1) - 1
    }

    /// A clock that rests at `rest`, and gives `save` the tick at which it stops.
    fn resting(state: State, animation: Memo<Animation>, rest: Memo<usize>, save: Callback<usize>) -> Self {
        let played = RwSignal::new(None::<f64>);
        let still = StoredValue::new(false);
        let position = Memo::new(move |_| match played.get() {
            None => rest.get() as f64,
            Some(ticks) if still.get_value() => {
                let stride = (STILL_SECONDS * animation.get().pace).ceil();
                ((ticks / stride).ceil() * stride).min(animation.get().last as f64)
            }
            Some(ticks) => ticks.min(animation.get().last as f64),
        });
        let all = expect_context::<Clocks>();
        let clock = Self { animation, rest, save, played, position, all };

        let move_on = move |&to: &usize, from: Option<&usize>, _| {
            let from = from.map(|&from| played.get_untracked().unwrap_or(from as f64));
            let from = from.filter(|&from| all.cued.get_value() && from < to as f64);
            all.goal.set_value(from.map(|_| to));
            played.set(from);
        };
        Effect::watch(move || rest.get(), move_on, false);
        Effect::watch(move || all.halts.track(), move |_, _, _| clock.pause(), false);
        on_cleanup(move || _ = all.goal.try_set_value(None));
        let (visible, playing) = (watch_visible(state.card), Memo::new(move |_| played.read().is_some()));
        let generation = StoredValue::new(0_u32);
        Effect::new(move || {
            *generation.write_value() += 1;
            if playing.get() && visible.get() {
                still.set_value(prefers_stillness());
                clock.next_frame(generation, generation.get_value(), js_sys::Date::now());
            }
        });
        clock
    }

    /// Plays on for as long as `generation` holds `current`.
    fn next_frame(self, generation: StoredValue<u32>, current: u32, then: f64) {
        request_animation_frame(move || {
            let played = self.played.try_get_untracked().flatten();
            let Some(ticks) = played.filter(|_| generation.try_get_value() == Some(current)) else { return };
            let (now, animation) = (js_sys::Date::now(), self.animation.get_untracked());
            let ticks = ticks + animation.pace * ((now - then) / 1e3).clamp(0.0, LONGEST_FRAME);
            let goal = self.all.goal.get_value().unwrap_or(animation.last);
            if ticks >= goal as f64 {
                return self.stop_at(goal);
            }
            self.played.set(Some(ticks));
            self.next_frame(generation, current, now);
        });
    }

    /// The ticks that have passed, with a fraction while it plays.
    pub fn position(self) -> f64 {
        self.position.get()
    }

    /// The share of the animation that has passed.
    pub fn share(self) -> f64 {
        self.position() / self.animation.get().last as f64
    }

    fn pause(self) {
        if self.played.get_untracked().is_some() {
            let here = (self.position.get_untracked().ceil() as usize).max(self.animation.get_untracked().first);
            self.stop_at(self.all.goal.get_value().unwrap_or(here));
        }
    }

    fn stop_at(self, tick: usize) {
        self.all.goal.set_value(None);
        self.played.set(None);
        if tick != self.rest.get_untracked() {
            untrack(|| self.save.run(tick));
        }
    }

    /// A button for each of the steps of such a clock, which are given by name and label.
    pub fn steps(self, label: Rich, steps: Vec<(&'static str, Rich)>) -> AnyView {
        let names = StoredValue::new(steps.iter().map(|&(name, _)| name).collect::<Vec<_>>());
        let shown = Memo::new(move |_| names.read_value()[self.step()].to_string());
        let choose = move |step: &str| {
            self.stop_at(names.with_value(|names| names.iter().position(|&name| name == step)).unwrap_or(0) + 1)
        };
        segmented(label, steps, shown.into(), choose)
    }

    /// Play or Pause, Step and Reset.
    pub fn controls(self) -> AnyView {
        let playing = Memo::new(move |_| self.played.read().is_some());
        let now = move || (self.position.get_untracked(), self.animation.get_untracked());
        let toggle = move |_| {
            let (ticks, animation) = now();
            match playing.get_untracked() {
                true => self.stop_at((ticks.ceil() as usize).max(animation.first)),
                false => self.played.set(Some(if ticks >= animation.last as f64 { 0.0 } else { ticks })),
            }
        };
        let step = move |_| {
            let (ticks, animation) = now();
            self.stop_at(if ticks >= animation.last as f64 { animation.first.max(1) } else { ticks as usize + 1 });
        };
        let (step_name, reset_name) = (ui().step().to_string(), ui().reset().to_string());
        view! {
            <div class="transport">
                <button class="pill primary play" class:playing=playing on:click=toggle>
                    {move || rich(if playing.get() { ui().pause() } else { ui().play() })}
                </button>
                <button class="pill icon step" title=step_name.clone() aria-label=step_name on:click=step></button>
                <button class="pill icon reset" title=reset_name.clone() aria-label=reset_name on:click=move |_| self.stop_at(now().1.first)></button>
            </div>
        }
        .into_any()
    }
}
