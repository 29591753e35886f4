//! Drafts of the kernel source that the reader has edited. They are kept in `localStorage`, and also in memory because
//! an iframe may have no storage.

use kernels::ladder::RUNGS;
use leptos::prelude::*;

const PREFIX: &str = "why-gpus/draft/";
/// An edit that deletes more bytes than this starts a new draft, and leaves the old draft unchanged.
const LARGE_CUT: usize = 160;

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn stored() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    (0..).map_while(|index| storage.get_item(&format!("{PREFIX}{index}")).ok()?).collect()
}

/// All drafts, oldest first.
pub fn drafts() -> ArcRwSignal<Vec<String>> {
    thread_local! {
        static DRAFTS: ArcRwSignal<Vec<String>> = ArcRwSignal::new(stored());
    }
    DRAFTS.with(Clone::clone)
}

/// Records an edit from `before` to `after`, and returns the index of the draft that now holds `after`. The edit
/// normally overwrites the draft that equals `before`. It appends a new draft if there is no such draft, or if it
/// deletes so much that the old text should stay recoverable.
fn revise(drafts: &mut Vec<String>, before: &str, after: &str) -> usize {
    let (old, new) = (before.bytes(), after.bytes());
    let kept = old.clone().zip(new.clone()).take_while(|(a, b)| a == b).count()
        + old.rev().zip(new.rev()).take_while(|(a, b)| a == b).count();
    let carried_on = drafts.iter().rposition(|draft| draft == before).filter(|_| before.len() <= kept + LARGE_CUT);
    let place = carried_on.unwrap_or(drafts.len());
    drafts.splice(place..drafts.len().min(place + 1), [after.into()]);
    place
}

/// Whether `source` is a saved draft or a rung's built-in kernel, and so can be recovered.
pub fn is_known(source: &str) -> bool {
    drafts().read().iter().any(|draft| draft == source) || RUNGS.iter().any(|rung| rung.source == source)
}

/// Saves source that came from a link as a draft, unless it is already known. Call this before the link is overwritten.
pub fn keep(source: &str) {
    if !untrack(|| is_known(source)) {
        save(source, source);
    }
}

/// Saves an edit to the drafts, both in memory and in storage.
pub fn save(before: &str, after: &str) {
    if after.len() + LARGE_CUT < before.len() {
        keep(before);
    }
    revise(&mut drafts().write(), before, after);
    // Another tab may have added drafts since this one read them.
    let place = revise(&mut stored(), before, after);
    storage().inspect(|storage| _ = storage.set_item(&format!("{PREFIX}{place}"), after));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starting_again_or_cutting_much_overwrites_nothing() {
        let mut drafts = Vec::new();
        for (before, after) in [("rung", "a"), ("a", "ab"), ("rung", "x"), ("ab", "abc")] {
            revise(&mut drafts, before, after);
        }
        assert_eq!(drafts, ["abc", "x"]);
        let (long, mut drafts) = ("long ".repeat(40), Vec::new());
        for (before, after) in [("", &*long), (&long, ""), ("", "y")] {
            revise(&mut drafts, before, after);
        }
        assert_eq!(drafts, [&*long, "y"]);
    }
}
