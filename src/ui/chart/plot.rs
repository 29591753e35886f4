//! A chart as plain data. A figure builds one, and knows nothing of pixels.

use content::{Mark, Rich};

use crate::ui::Tone;

/// How an axis is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Evenly.
    Linear,
    /// Logarithmically, with ticks at powers of this.
    Log(u32),
}

/// An axis. Bounds that make no sense are replaced, so no plot can hang the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub title: String,
    pub range: (f64, f64),
    pub spacing: Spacing,
    pub ticks: Ticks,
}

impl Axis {
    pub fn linear(title: Rich, range: (f64, f64)) -> Self {
        Self { title: title.to_string(), range, spacing: Spacing::Linear, ticks: Ticks::Numbers }
    }

    /// One with ticks at the powers of `base`.
    pub fn log(base: u32, title: Rich, range: (f64, f64)) -> Self {
        Self { spacing: Spacing::Log(base), ..Self::linear(title, range) }
    }

    pub fn written_as(self, ticks: Ticks) -> Self {
        Self { ticks, ..self }
    }
}

/// How the ticks of an axis are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ticks {
    Numbers,
    Seconds,
    /// Shares of 1, as percentages.
    Shares,
    /// Powers of ten, with their exponents.
    Powers,
}

/// A filled layer between two heights, which lies within the axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub tone: Tone,
    /// How strong its colour is, from 0 to 1.
    pub strength: f64,
    /// Each x, with the lower and the upper y there.
    pub edges: Vec<(f64, f64, f64)>,
    /// Its name, which is written in it where it is thickest, if there is room.
    pub words: String,
}

/// A point of a line, with the lowest and the highest y of its samples if it has any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub spread: Option<(f64, f64)>,
}

impl Dot {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, spread: None }
    }
}

/// A line. A measured one is solid with dots and whiskers, and an estimated one is dashed.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub tone: Tone,
    pub mark: Mark,
    /// It is drawn thinner and labelled smaller than the main lines.
    pub minor: bool,
    pub dots: Vec<Dot>,
    pub label: Label,
}

impl Line {
    /// Whether it was measured, here or on another machine.
    pub fn is_measured(&self) -> bool {
        matches!(self.mark, Mark::Measured | Mark::Recorded)
    }
}

/// The name of a line and one of its values, shown beside it in place of a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The point that it speaks of.
    pub at: (f64, f64),
    pub number: String,
    pub unit: String,
    pub name: String,
    /// For a headline result: its output name and its unrounded number.
    pub output: Option<(&'static str, f64)>,
}

/// A tinted stretch of the x axis, with words in its corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub tone: Tone,
    pub range: (f64, f64),
    pub words: String,
}

/// A vertical rule with words beside it. With a `y` it starts from a dot there.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub x: f64,
    pub y: Option<f64>,
    pub tone: Option<Tone>,
    pub words: String,
}

/// A point by itself: filled if it was measured, and round for a CPU or a diamond for a GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub at: (f64, f64),
    pub tone: Tone,
    pub mark: Mark,
}

/// What pointing at one x tells.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub x: f64,
    pub title: String,
    pub rows: Vec<(Tone, String)>,
}

/// A whole chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
    /// The lines have too many points for dots, and may lie on one another. So each is thinner than the one before.
    pub dense: bool,
    /// Faint lines without labels, behind the others.
    pub crowd: Vec<(Tone, Vec<(f64, f64)>)>,
    pub bands: Vec<Band>,
    pub zones: Vec<Zone>,
    pub pins: Vec<Pin>,
    pub spots: Vec<Spot>,
    /// Faint vertical rules in order of x, each with a name above the axes.
    pub guides: Vec<(f64, String)>,
    /// In order of x.
    pub probes: Vec<Probe>,
    /// The chart in words, with its current numbers.
    pub alternative: String,
}

impl Plot {
    /// Axes with nothing on them.
    pub fn on(x: Axis, y: Axis) -> Self {
        let (lines, crowd, bands, zones, pins, spots, guides, probes, alternative) = Default::default();
        Self { x, y, lines, dense: false, crowd, bands, zones, pins, spots, guides, probes, alternative }
    }
}
