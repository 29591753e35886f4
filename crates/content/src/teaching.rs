//! `teaching.json`: the page's public URL, a discussion question for each scene (one view of a figure), and the text of
//! the Share and Present features.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::check::Checker;
use crate::text::is_web_address;
use crate::upgrade::Version;
use crate::{ContentError, TeachingText, Text};

/// The content of the features for teachers.
#[derive(Debug, Deserialize)]
pub struct Teaching {
    #[serde(rename = "version")]
    _version: Version,
    /// The URL at which the page is published, used in links that are shared from an offline copy. It may be empty.
    address: String,
    /// The teaching material for each scene, keyed by `figure/scene`. A scene may be omitted.
    pub scenes: BTreeMap<String, Lecture>,
    /// The labels of the Share and Present features.
    pub text: TeachingText,
}

/// The material for presenting one scene to an audience.
#[derive(Debug, Deserialize)]
pub struct Lecture {
    /// The question that is put to the audience while the scene's answer is hidden.
    pub question: Text,
    /// The ids of the sources that an exported image of the scene credits, in addition to the sources of whatever is
    /// selected in the scene.
    #[serde(default)]
    pub sources: Vec<String>,
}

impl Teaching {
    /// The public address without a fragment, if there is one.
    pub fn address(&self) -> Option<&str> {
        self.address.trim().split('#').next().filter(|address| !address.is_empty())
    }

    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        let cause = "it must be empty, or start with https:// or http://";
        checker.require(self.address().is_none_or(is_web_address), "address", cause)?;
        for (scene, lecture) in &self.scenes {
            let place = format!("scenes.{scene}");
            if checker.vocabulary.is_some_and(|known| !known.scenes.contains(&scene.as_str())) {
                checker.warnings.borrow_mut().push(ContentError::unknown_key(checker.file, place.clone(), scene));
            }
            checker.text(&place, &lecture.question, &[])?;
            lecture.sources.iter().try_for_each(|id| checker.source(&place, id))?;
        }
        Ok(())
    }
}
