//! Every text that the reader has edited. They are kept in the browser's storage and, because a frame
//! may have none, in memory too.

use leptos::prelude::*;

const PREFIX: &str = "why-gpus/draft/";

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

/// An edit carries on the draft that it began from, or else starts a new one. It says which.
fn revise(drafts: &mut Vec<String>, before: &str, after: &str) -> usize {
    let place = drafts.iter().rposition(|draft| draft == before).unwrap_or(drafts.len());
    drafts.splice(place..drafts.len().min(place + 1), [after.into()]);
    place
}

/// Keeps an edit.
pub fn save(before: &str, after: &str) {
    revise(&mut drafts().write(), before, after);
    // Another tab may have added drafts since this one read them.
    let place = revise(&mut stored(), before, after);
    storage().inspect(|storage| _ = storage.set_item(&format!("{PREFIX}{place}"), after));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starting_again_from_a_rung_overwrites_nothing() {
        let mut drafts = Vec::new();
        for (before, after) in [("rung", "a"), ("a", "ab"), ("rung", "x"), ("ab", "abc")] {
            revise(&mut drafts, before, after);
        }
        assert_eq!(drafts, ["abc", "x"]);
    }
}
