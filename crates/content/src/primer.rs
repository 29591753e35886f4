//! `primer.json`: how to use a GPU oneself.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Listing, PrimerText, Text};

/// The primer's topics and labels.
#[derive(Debug, Deserialize)]
pub struct Primer {
    #[serde(rename = "version")]
    _version: Version,
    /// One for each scene, in the order of the tabs.
    pub lessons: [Topic; 6],
    /// The labels.
    pub text: PrimerText,
}

/// One scene of the primer.
#[derive(Debug, Deserialize)]
pub struct Topic {
    /// The label of its tab.
    pub tab: Text,
    /// Its headline.
    pub answer: Text,
    /// What can be copied.
    pub listings: Vec<Listing>,
    /// What to notice, beside that.
    pub points: Vec<Text>,
    /// Which of its paths have been run.
    pub tried: Text,
}

impl Primer {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        for (index, lesson) in self.lessons.iter().enumerate() {
            let titles = lesson.listings.iter().map(|listing| &listing.title);
            let mut texts =
                [&lesson.tab, &lesson.answer, &lesson.tried].into_iter().chain(&lesson.points).chain(titles);
            texts.try_for_each(|text| checker.text(&format!("lessons[{index}]"), text, &[]))?;
        }
        Ok(())
    }
}
