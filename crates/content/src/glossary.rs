//! `glossary.json`: what the terms mean.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Text};

/// The definitions that appear when a reader clicks or taps a term.
#[derive(Debug, Deserialize)]
pub struct Glossary {
    #[serde(rename = "version")]
    _version: Version,
    /// The terms by id.
    pub terms: BTreeMap<String, Term>,
}

/// One glossary entry.
#[derive(Debug, Deserialize)]
pub struct Term {
    /// The term, as shown in the entry's heading.
    pub name: String,
    /// The definition, in a sentence or two.
    pub meaning: Text,
}

impl Glossary {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        self.terms.iter().try_for_each(|(id, term)| {
            let place = format!("terms.{id}");
            checker.id(&place, id, &mut Vec::new())?;
            checker.text(&place, &term.meaning, &[])
        })
    }
}
