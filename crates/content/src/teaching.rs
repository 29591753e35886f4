//! `teaching.json`: the public address, each scene's question for the room, and the words of Share and Present.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::check::Checker;
use crate::text::is_web_address;
use crate::upgrade::Version;
use crate::{ContentError, TeachingText, Text};

/// What a teacher's tools need.
#[derive(Debug, Deserialize)]
pub struct Teaching {
    #[serde(rename = "version")]
    _version: Version,
    /// Where the page is published, for links that are made offline. It may be empty.
    address: String,
    /// By `figure/scene`. A scene may be left out.
    pub scenes: BTreeMap<String, Lecture>,
    /// The labels.
    pub text: TeachingText,
}

/// What goes with one scene in front of a room.
#[derive(Debug, Deserialize)]
pub struct Lecture {
    /// What is asked while its answer is hidden.
    pub question: Text,
    /// The ids of the sources that a picture of it credits, beside those of what is chosen in it.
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
