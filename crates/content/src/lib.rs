//! The types of the JSON in `content/`, its checks and its placeholders.
//!
//! The page reads these files when it starts, so a teacher can edit them in a built site. Whatever
//! [`Content::load`] accepts is safe to use: every id, source and placeholder has been checked.

mod architecture;
mod article;
mod attention;
mod benchmark;
mod costs;
mod design;
mod economics;
mod file;
mod flops;
mod glossary;
mod hardware;
mod heads;
mod homework;
mod ladder;
mod loading;
mod matmul;
mod milestones;
mod models;
mod primer;
mod race;
mod recorded;
mod results;
mod roofline;
mod runs;
mod shape;
mod table;
mod takeaways;
mod teaching;
mod text;
mod timeline;
mod train;
mod ui;
mod upgrade;
mod yours;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use architecture::{Architecture, ArchitectureText};
pub use article::{Article, Block, Listing};
pub use attention::AttentionText;
pub use benchmark::BenchmarkText;
pub use costs::{Costs, DeviceRoles, ModelRoles};
pub use design::{Design, SocCpu};
pub use economics::EconomicsText;
pub use file::ContentError;
pub use flops::FlopsText;
pub use glossary::{Glossary, Term};
pub use hardware::{Assumptions, Device, Fact, Hardware, Kind, Link, Origin, Own};
pub use heads::{Head, Heads, Sentence};
pub use homework::HomeworkText;
pub use ladder::{Ladder, LadderText, Record};
pub use loading::LoadingText;
pub use matmul::MatmulText;
pub use milestones::{Basis, Claim, Launch, Milestone, Milestones};
pub use models::{Model, Models};
pub use primer::{Lesson, Primer, PrimerText};
pub use race::{Race, RaceText};
pub use recorded::{Reached, Recorded, Trace, Trained};
pub use results::ResultsText;
pub use roofline::RooflineText;
pub use runs::{DecodingRun, Mlperf, Runs, TrainingRun};
pub use shape::{Conflict, Field, Shape};
pub use takeaways::TakeawaysText;
pub use teaching::{Lecture, Teaching, TeachingText};
pub use text::{Mark, Rich, Span, Style, Text, Value};
pub use timeline::TimelineText;
pub use train::TrainText;
pub use ui::UiText;
pub use upgrade::is_older;
pub use yours::YoursText;

use file::{Checker, parse};

/// The files in `content/`.
pub const FILES: [&str; 29] = [
    "article.json",
    "ui.json",
    "race.json",
    "hardware.json",
    "sources.json",
    "models.json",
    "heads.json",
    "architecture.json",
    "matmul.json",
    "attention.json",
    "flops.json",
    "costs.json",
    "runs.json",
    "milestones.json",
    "benchmark.json",
    "loading.json",
    "economics.json",
    "timeline.json",
    "takeaways.json",
    "primer.json",
    "teaching.json",
    "homework.json",
    "results.json",
    "ladder.json",
    "roofline.json",
    "yours.json",
    "train.json",
    "recorded.json",
    "glossary.json",
];

/// The bytes of [`FILES`], in that order.
pub type Files<'a> = [&'a [u8]; FILES.len()];

/// The names that the page's code offers to the content.
pub struct Vocabulary<'a> {
    /// The ids of the figures.
    pub figures: &'a [&'a str],
    /// Their scenes, as `figure/scene`.
    pub scenes: &'a [&'a str],
    /// The ids that a link may have without naming a figure.
    pub pages: &'a [&'a str],
    /// The placeholders that the article's prose may use.
    pub prose_values: &'a [&'a str],
}

/// Where a published number comes from.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Who published it, and in what.
    pub title: String,
    /// Where to read it.
    pub url: String,
}

/// All prose, labels and data.
#[derive(Debug)]
pub struct Content {
    /// The prose, and the order of the figures.
    pub article: Article,
    /// Labels and messages that every figure shares.
    pub ui: UiText,
    /// The live benchmark.
    pub race: Race,
    /// How the two chips differ.
    pub architecture: Architecture,
    /// The words of the `matmul` figure.
    pub matmul: MatmulText,
    /// The words of the `attention` figure.
    pub attention: AttentionText,
    /// The words of the `flops` figure.
    pub flops: FlopsText,
    /// The words of the `benchmark` figure.
    pub benchmark: BenchmarkText,
    /// The words of the `loading` figure.
    pub loading: LoadingText,
    /// The words of the `economics` figure.
    pub economics: EconomicsText,
    /// The words of the `timeline` figure.
    pub timeline: TimelineText,
    /// The words of the `takeaways` figure.
    pub takeaways: TakeawaysText,
    /// How to use a GPU oneself.
    pub primer: Primer,
    /// What a teacher's tools need.
    pub teaching: Teaching,
    /// The words of the homework.
    pub homework: HomeworkText,
    /// The words of exported results.
    pub results: ResultsText,
    /// What it takes to get a chip's speed.
    pub ladder: Ladder,
    /// The words of the `roofline` figure.
    pub roofline: RooflineText,
    /// The words for the reader's own devices in other figures.
    pub yours: YoursText,
    /// The words of the `train` figure.
    pub train: TrainText,
    /// The runs that it shows before the reader's own.
    pub recorded: Recorded,
    /// What the figures about cost start from.
    pub costs: Costs,
    /// Published runs.
    pub runs: Runs,
    /// Landmark runs.
    pub milestones: Milestones,
    /// Real attention heads.
    pub heads: Heads,
    /// Transformers.
    pub models: Models,
    /// Chips and links.
    pub hardware: Hardware,
    /// What the terms mean.
    pub glossary: Glossary,
    /// Sources by id.
    pub sources: BTreeMap<String, Source>,
}

impl Content {
    /// Parses and checks the files of this release.
    pub fn load(files: Files, vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        Self::parse(files)?.checked(vocabulary)
    }

    /// Parses and checks files of which some are from an earlier release. See [`is_older`].
    pub fn load_older(files: Files, shipped: Files, vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        let mut content = Self::parse(files)?;
        content.fill_from(Self::parse(shipped)?, &|name, version| upgrade::is_before(named(files, name).1, version));
        content.checked(vocabulary)
    }

    fn parse(files: Files) -> Result<Self, ContentError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Sources {
            #[serde(rename = "version")]
            _version: file::Version,
            sources: BTreeMap<String, Source>,
        }

        Ok(Self {
            article: parse(named(files, "article.json"))?,
            ui: table::read(named(files, "ui.json"))?,
            race: parse(named(files, "race.json"))?,
            architecture: parse(named(files, "architecture.json"))?,
            matmul: table::read(named(files, "matmul.json"))?,
            attention: table::read(named(files, "attention.json"))?,
            flops: table::read(named(files, "flops.json"))?,
            benchmark: table::read(named(files, "benchmark.json"))?,
            loading: table::read(named(files, "loading.json"))?,
            economics: table::read(named(files, "economics.json"))?,
            timeline: table::read(named(files, "timeline.json"))?,
            takeaways: table::read(named(files, "takeaways.json"))?,
            primer: parse(named(files, "primer.json"))?,
            teaching: parse(named(files, "teaching.json"))?,
            homework: table::read(named(files, "homework.json"))?,
            results: table::read(named(files, "results.json"))?,
            ladder: parse(named(files, "ladder.json"))?,
            roofline: table::read(named(files, "roofline.json"))?,
            yours: table::read(named(files, "yours.json"))?,
            train: table::read(named(files, "train.json"))?,
            recorded: parse(named(files, "recorded.json"))?,
            costs: parse(named(files, "costs.json"))?,
            runs: parse(named(files, "runs.json"))?,
            milestones: parse(named(files, "milestones.json"))?,
            heads: parse(named(files, "heads.json"))?,
            models: parse(named(files, "models.json"))?,
            hardware: parse(named(files, "hardware.json"))?,
            glossary: parse(named(files, "glossary.json"))?,
            sources: parse::<Sources>(named(files, "sources.json"))?.sources,
        })
    }

    fn checked(self, vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        let checker = |file: &'static str| Checker { file, content: &self, vocabulary };
        for (id, source) in &self.sources {
            let (place, cause) = (format!("sources.{id}.url"), "it must start with https:// or http://");
            checker("sources.json").require(text::is_web_address(&source.url), &place, cause)?;
        }
        self.hardware.check(&checker("hardware.json"))?;
        self.models.check(&checker("models.json"))?;
        self.heads.check(&checker("heads.json"))?;
        self.race.check(&checker("race.json"), &self.hardware)?;
        self.architecture.check(&checker("architecture.json"))?;
        self.matmul.check(&checker("matmul.json"))?;
        self.attention.check(&checker("attention.json"))?;
        self.flops.check(&checker("flops.json"))?;
        self.costs.check(&checker("costs.json"))?;
        self.runs.check(&checker("runs.json"))?;
        self.milestones.check(&checker("milestones.json"))?;
        self.benchmark.check(&checker("benchmark.json"))?;
        self.loading.check(&checker("loading.json"))?;
        self.economics.check(&checker("economics.json"))?;
        self.timeline.check(&checker("timeline.json"))?;
        self.takeaways.check(&checker("takeaways.json"))?;
        self.primer.check(&checker("primer.json"))?;
        self.teaching.check(&checker("teaching.json"))?;
        self.homework.check(&checker("homework.json"))?;
        self.results.check(&checker("results.json"))?;
        self.ladder.check(&checker("ladder.json"))?;
        self.roofline.check(&checker("roofline.json"))?;
        self.yours.check(&checker("yours.json"))?;
        self.train.check(&checker("train.json"))?;
        self.recorded.check(&checker("recorded.json"))?;
        self.glossary.check(&checker("glossary.json"))?;
        self.ui.check(&checker("ui.json"))?;
        self.article.check(&checker("article.json"))?;
        Ok(self)
    }
}

fn named<'a>(files: Files<'a>, name: &'static str) -> (&'static str, &'a [u8]) {
    (name, files[FILES.iter().position(|&known| known == name).expect("every file is listed")])
}
