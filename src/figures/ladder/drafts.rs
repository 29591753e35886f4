//! Every text that the reader has edited. They are kept in the browser's storage and, because a frame
//! may have none, in memory too.

use kernels::ladder::RUNGS;
use leptos::prelude::*;

const PREFIX: &str = "why-gpus/draft/";
/// An edit that takes out more bytes than this leaves its draft as it was.
const LARGE_CUT: usize = 160;

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn stored() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    (0..).map_while(|index| storage.get_item(&format!("{PREFIX}{index}")).ok()?).collect()
}

/// Oldest first.
pub fn drafts() -> ArcRwSignal<Vec<String>> {
    thread_local! {
        static DRAFTS: ArcRwSignal<Vec<String>> = ArcRwSignal::new(stored());
    }
    DRAFTS.with(Clone::clone)
}

/// An edit carries on the draft that it began from. It starts a new one if there is none, or if it cuts much
/// out, so that the old text can still be had. It says which draft it is in.
fn revise(drafts: &mut Vec<String>, before: &str, after: &str) -> usize {
    let (old, new) = (before.bytes(), after.bytes());
    let kept = old.clone().zip(new.clone()).take_while(|(a, b)| a == b).count()
        + old.rev().zip(new.rev()).take_while(|(a, b)| a == b).count();
    let carried_on = drafts.iter().rposition(|draft| draft == before).filter(|_| before.len() <= kept + LARGE_CUT);
    let place = carried_on.unwrap_or(drafts.len());
    drafts.splice(place..drafts.len().min(place + 1), [after.into()]);
    place
}

/// Whether this text is the reader's or a rung's, and so can be had again.
pub fn is_known(source: &str) -> bool {
    drafts().read().iter().any(|draft| draft == source) || RUNGS.iter().any(|rung| rung.source == source)
}

/// Keeps a text that came with a link, before the link loses it.
pub fn keep(source: &str) {
    if !untrack(|| is_known(source)) {
        save(source, source);
    }
}

/// Keeps an edit.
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
