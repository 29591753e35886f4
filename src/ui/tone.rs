//! The theme's colours, by what they mean.

use content::Side;

/// Whose data it is, which sets its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Cpu,
    Gpu,
    /// It belongs to neither chip.
    Neither,
    /// The colour of text.
    Ink,
    /// The grey of labels.
    Label,
    /// The colour behind everything, for words on a bright shape.
    Page,
    /// Something does not fit.
    Alert,
}

impl Tone {
    /// The colour of the CPU, or of the GPU.
    pub fn of(side: Side) -> Self {
        side.pick(Self::Cpu, Self::Gpu)
    }

    /// The name of both its CSS class and its CSS colour.
    pub fn name(self) -> &'static str {
        ["cpu", "gpu", "neither", "ink", "label", "page", "alert"][self as usize]
    }
}
