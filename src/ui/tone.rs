//! The theme's colours, by what they mean.

use content::Side;

/// A colour of the theme, named for its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Cpu,
    Gpu,
    /// Data that belongs to neither the CPU nor the GPU.
    Neither,
    /// The colour of text.
    Ink,
    /// The grey of labels.
    Label,
    /// The page's background colour, for text on a bright shape.
    Page,
    /// The warning colour, for something that does not fit.
    Alert,
}

impl Tone {
    /// The colour of the CPU, or of the GPU.
    pub fn of(side: Side) -> Self {
        side.pick(Self::Cpu, Self::Gpu)
    }

    /// The name of both the tone's CSS class and its CSS colour variable.
    pub fn name(self) -> &'static str {
        ["cpu", "gpu", "neither", "ink", "label", "page", "alert"][self as usize]
    }
}
