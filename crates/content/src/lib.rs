//! The types of the JSON in `content/`, its checks and its placeholders.
//!
//! The page reads these files when it starts, so a teacher can edit them in a built site. Whatever
//! [`Content::load`] accepts is safe to use: every id, source and placeholder has been checked.

mod article;
mod file;
mod hardware;
mod race;
mod table;
mod text;
mod ui;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use article::{Article, Block};
pub use file::ContentError;
pub use hardware::{Assumptions, Device, Fact, Hardware, Kind, Link};
pub use race::{Race, RaceText};
pub use text::{Mark, Rich, Span, Style, Text, Value};
pub use ui::UiText;

use file::{Checker, parse};

/// The files in `content/`.
pub const FILES: [&str; 5] = ["article.json", "ui.json", "race.json", "hardware.json", "sources.json"];

/// The names that the page's code offers to the content.
pub struct Vocabulary<'a> {
    /// The ids of the figures.
    pub figures: &'a [&'a str],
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
    /// Chips and links.
    pub hardware: Hardware,
    /// Sources by id.
    pub sources: BTreeMap<String, Source>,
}

impl Content {
    /// Parses and checks the bytes of [`FILES`], given in that order.
    pub fn load(files: [&[u8]; FILES.len()], vocabulary: &Vocabulary) -> Result<Self, ContentError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Ui {
            #[serde(rename = "version")]
            _version: file::Version,
            text: UiText,
        }
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Sources {
            #[serde(rename = "version")]
            _version: file::Version,
            sources: BTreeMap<String, Source>,
        }

        let [article, ui, race, hardware, sources] = std::array::from_fn(|index| (FILES[index], files[index]));
        let content = Self {
            article: parse(article)?,
            ui: parse::<Ui>(ui)?.text,
            race: parse(race)?,
            hardware: parse(hardware)?,
            sources: parse::<Sources>(sources)?.sources,
        };
        let checker = |(file, _): (&'static str, &[u8])| Checker { file, sources: &content.sources, vocabulary };
        for (id, source) in &content.sources {
            let place = format!("sources.{id}.url");
            checker(sources).require(
                text::is_web_address(&source.url),
                &place,
                "it must start with https:// or http://",
            )?;
        }
        content.hardware.check(&checker(hardware))?;
        content.race.check(&checker(race), &content.hardware)?;
        content.ui.check(&checker(ui))?;
        content.article.check(&checker(article))?;
        Ok(content)
    }
}
