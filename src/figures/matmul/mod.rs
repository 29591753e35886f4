//! `matmul`: why does machine learning suit a GPU?

mod fill;
mod matrices;
mod scale;
mod scale_card;

use content::MatmulText;

use crate::scene::Figure;
use crate::scene::content::content;
use crate::scene::key::link_keys;

link_keys! {
    CELL = "cell",
    MODE = "mode",
    SHAPE = "shape",
    SIZE = "size",
    SPEED = "speed",
}

pub const FIGURE: Figure =
    Figure { id: "matmul", scenes: &[fill::SCENE, scale::SCENE], content_files: &["hardware.json"], ..Figure::PLAIN };

fn text() -> &'static MatmulText {
    &content().matmul
}
