//! The link form of a report: its JSON, compressed with zlib and encoded as base64url. zlib's checksum detects a
//! truncated link.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{Entry, MOST_BYTES, Refusal, Report, json};
use crate::link::Link;

/// The query parameter that holds a report. A link may repeat it to carry several reports.
pub const KEY: &str = "r";
const PAGE: &str = "results";

impl Report {
    /// Builds the link that opens this report on the results page.
    pub fn link(&self) -> Link {
        let json = serde_json::to_string(self).expect("a report is plain data");
        let packed = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), 9));
        Link { embed: false, id: PAGE.into(), pairs: vec![(KEY.into(), packed)] }
    }

    /// Decodes every report that `link` carries.
    pub fn all_in(link: &Link) -> impl Iterator<Item = Result<Self, Refusal>> {
        link.pairs.iter().filter(|(key, _)| key == KEY).map(|(_, packed)| unpack(packed))
    }
}

fn unpack(packed: &str) -> Result<Report, Refusal> {
    // A link copied from a message may be followed by a full stop or a bracket, so stop where the base64url ends.
    let packed = packed.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next().unwrap_or_default();
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| Refusal::CutShort)?;
    let json = decompress_to_vec_zlib_with_limit(&bytes, MOST_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Refusal::TooLarge(MOST_BYTES),
        _ => Refusal::CutShort,
    })?;
    json::read(std::str::from_utf8(&json).map_err(|_| Refusal::NotText)?)
}

/// Decodes the results links in `text`, which may contain other words. Any other URL becomes a rejected entry. Returns
/// `None` if there is no results link.
pub fn read_all(text: &str) -> Option<Vec<Entry>> {
    let (mut entries, mut any) = (Vec::new(), false);
    for (index, line) in text.lines().enumerate() {
        for word in line.split_whitespace() {
            let links = word.split('#').skip(1).map(Link::parse).filter(|link| link.id == PAGE);
            let mut reports: Vec<_> = links.flat_map(|link| Report::all_in(&link).collect::<Vec<_>>()).collect();
            any |= !reports.is_empty();
            if reports.is_empty() && word.contains("://") {
                reports.push(Err(Refusal::Foreign));
            }
            entries.extend(reports.into_iter().map(|report| Entry { line: Some(index + 1), report }));
        }
    }
    any.then_some(entries)
}
