//! `loading`: why is memory the hidden limit?

mod once;
mod pipes;
mod token;

use content::{LoadingText, Rich};
use estimate::loading::Loading;
use formats::human;
use formats::keys::Key;

use super::lineup::{self, costs};
use super::{Figure, State};
use crate::loaded::content;
use crate::ui::clock::{AT, Reel};

pub const FIGURE: Figure = Figure { id: "loading", scenes: &[once::SCENE, token::SCENE] };

const REEL: Reel = Reel { first: 0, last: 20, pace: 4.0 };

fn text() -> &'static LoadingText {
    &content().loading
}

fn keys() -> Vec<Key> {
    let links = &content().hardware.links;
    let own = vec![
        lineup::bits_key(),
        Key::choice("storage", costs().storage.iter().map(|drive| drive.id.as_str()), &costs().usual_storage),
        Key::choice("link", links.iter().map(|link| link.id.as_str()), &links[0].id),
        lineup::count_key(),
        Key::choice("offload", ["0", "1"], "0"),
        Key::optional_whole(AT, 0, REEL.last as u64),
    ];
    [lineup::keys(&costs().models.medium, &costs().devices.desktop_gpu), own].concat()
}

fn chosen(state: State) -> Loading<'static> {
    let (chip, listed) =
        (lineup::chip(&state.get("device")), &content().hardware.links[state.position("link").unwrap_or(0)]);
    Loading {
        account: lineup::account(&state.get("model")),
        bits: state.amount("bits"),
        storage: &costs().storage[state.position("storage").unwrap_or(0)],
        link: chip.device.own.as_ref().filter(|_| !chip.is_cpu).map_or(listed, |own| &own.copy),
        chip,
        count: state.amount("count"),
        offload: state.get("offload") == "1",
    }
}

/// How the animation's time compares with the `seconds` that it stands for.
fn played(seconds: f64) -> Rich {
    let times = REEL.last as f64 / REEL.pace / seconds;
    if times >= 1.0 { text().slower(human::ratio(times)) } else { text().faster(human::ratio(1.0 / times)) }
}
