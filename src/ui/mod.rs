//! The parts that every figure is made of.

mod bars;
pub mod card;
pub mod chart;
pub mod clock;
pub mod code;
mod controls;
pub mod diagram;
mod field;
pub mod fit;
mod gauge;
mod layout;
mod note;
mod room;
mod save;
mod slider;
mod snippet;
mod table;
mod text;
mod tone;
mod window;

pub use bars::{Bar, bars, stat};
pub use card::{Place, card};
pub use controls::{button, choice, dropdown, menu, segmented, toggle};
pub use field::{Problem, Unset, amount, field, number_field};
pub use gauge::gauge;
pub use layout::{afresh, group, live, notice, notices, remark};
pub use note::{Note, NoteDialog, Notes, explainer, note_button};
pub use room::style_of;
pub use save::{picker, save_button};
pub use slider::{Slider, slider};
pub use snippet::snippet;
pub use table::{Row, table};
pub use text::{explained, fact, meaning_id, outside_link, paragraphs, rich};
pub use tone::Tone;
pub use window::{listen, media};
