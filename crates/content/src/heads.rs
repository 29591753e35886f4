//! `heads.json`: the queries, keys and values of real attention heads, on a few sentences.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Text};

/// The most tokens whose labels fit beside a heatmap.
const MOST_TOKENS: usize = 16;

/// Real attention heads, on a few sentences.
#[derive(Debug, Deserialize)]
pub struct Heads {
    #[serde(rename = "version")]
    _version: Version,
    /// The id of the source that describes the model that the heads were taken from.
    pub source: String,
    /// The example sentences. The first is selected by default.
    pub sentences: Vec<Sentence>,
}

/// An example sentence, with the inputs of several attention heads on it.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Sentence {
    /// The sentence's id in URLs.
    pub id: String,
    /// The sentence's tokens, including their spaces.
    pub tokens: Vec<String>,
    /// The attention heads, which must be the same for every sentence. The first is selected by default.
    pub heads: Vec<Head>,
}

/// One attention head's queries, keys and values for one sentence.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Head {
    /// The head's id in URLs.
    pub id: String,
    /// The display name.
    pub name: String,
    /// The index of the head's layer, counted from 0.
    pub layer: u32,
    /// The index of the head within its layer, counted from 0.
    pub head: u32,
    /// The index of the token that best shows the head's behaviour, counted from 0.
    pub focus: usize,
    /// A description of what the head does on this sentence.
    pub finding: Text,
    /// The queries, as a row-major matrix with one row per token.
    pub q: Vec<f32>,
    /// The keys, laid out like `q`.
    pub k: Vec<f32>,
    /// The values, laid out like `q`.
    pub v: Vec<f32>,
}

impl Heads {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        checker.source("source", &self.source)?;
        checker.require(!self.sentences.is_empty(), "sentences", "there must be at least one")?;
        let mut ids = Vec::new();
        for (index, sentence) in self.sentences.iter().enumerate() {
            let (place, n) = (|field: &str| format!("sentences[{index}].{field}"), sentence.tokens.len());
            checker.id(&place("id"), &sentence.id, &mut ids)?;
            checker.require((2..=MOST_TOKENS).contains(&n), &place("tokens"), "there must be from 2 to 16")?;
            let same =
                sentence.heads.iter().map(|head| &head.id).eq(self.sentences[0].heads.iter().map(|head| &head.id));
            let cause = "every sentence needs the same heads, and at least one";
            checker.require(same && !sentence.heads.is_empty(), &place("heads"), cause)?;
            let mut ids = Vec::new();
            for (index, head) in sentence.heads.iter().enumerate() {
                let place = |field: &str| place(&format!("heads[{index}].{field}"));
                checker.id(&place("id"), &head.id, &mut ids)?;
                checker.require(head.focus < n, &place("focus"), "it is past the last token")?;
                checker.text(&place("finding"), &head.finding, &[])?;
                for (name, numbers) in [("q", &head.q), ("k", &head.k), ("v", &head.v)] {
                    let even = !numbers.is_empty() && numbers.len() == head.q.len() && numbers.len().is_multiple_of(n);
                    checker.require(even, &place(name), "q, k and v need the same count of numbers for each token")?;
                    checker.require(numbers.iter().all(|x| x.abs() < 1e6), &place(name), "a number is too large")?;
                }
            }
        }
        Ok(())
    }
}
