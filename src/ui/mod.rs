//! The parts that every figure is made of.

mod card;
pub mod chart;
mod controls;
mod gauge;
mod note;
mod text;

pub use card::Card;
pub use controls::{choice, dropdown, number_field, segmented};
pub use gauge::gauge;
pub use note::{Note, NoteDialog, Notes, note_button};
pub use text::{explained, fact, outside_link, paragraphs, rich};
