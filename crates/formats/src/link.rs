//! The part of an address after `#`: `<id>?key=value` or `embed/<id>?key=value`.

use std::fmt;

/// A parsed URL fragment: a figure, its state, and whether it is shown in the article or embedded alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link {
    /// Whether the figure is shown alone, without the article.
    pub embed: bool,
    /// The figure's id. It is empty for the top of the article.
    pub id: String,
    /// The keys and their values, in the order written.
    pub pairs: Vec<(String, String)>,
}

impl Link {
    /// Parses a fragment, with or without its `#`. Parsing never fails.
    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim().trim_start_matches('#');
        let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let path = path.trim_matches('/').to_ascii_lowercase();
        let alone = if path == "embed" { Some("") } else { path.strip_prefix("embed/") };
        // A link copied out of a page's source still has its ampersands escaped.
        let query = query.replace("&amp;", "&");
        let pairs = form_urlencoded::parse(query.as_bytes())
            .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.into()));
        Self { embed: alone.is_some(), id: alone.unwrap_or(&path).into(), pairs: pairs.collect() }
    }

    /// Parses a whitespace-separated list of fragments or full URLs. Ids without a query may also be separated by
    /// commas or semicolons.
    pub fn list(text: &str) -> Vec<Self> {
        let fragments = text.split_whitespace().map(|word| word.split_once('#').map_or(word, |(_, fragment)| fragment));
        let pieces = fragments.flat_map(|fragment| {
            let ids_end = fragment.find('?').unwrap_or(fragment.len());
            let (ids, last) = fragment.split_at(fragment[..ids_end].rfind([',', ';']).map_or(0, |comma| comma + 1));
            ids.split([',', ';']).chain([last.trim_end_matches([',', ';'])])
        });
        pieces.filter(|piece| !piece.is_empty()).map(Self::parse).collect()
    }

    /// Returns the link after calling [`Self::set`] for each key and value.
    pub fn with(mut self, values: &[(&str, &str)]) -> Self {
        values.iter().for_each(|(key, value)| self.set(key, value));
        self
    }

    /// The last value written for `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Gives `key` this value, or takes the key out if the value is empty.
    pub fn set(&mut self, key: &str, value: &str) {
        self.pairs.retain(|(name, _)| name != key);
        if !value.is_empty() {
            self.pairs.push((key.into(), value.into()));
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish();
        let (embed, mark) = (if self.embed { "embed/" } else { "" }, if query.is_empty() { "" } else { "?" });
        write!(out, "#{embed}{}{mark}{query}", self.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_survive_a_round_trip() {
        for text in ["#race", "#embed/race?op=attention&size=512", "#race?x=a%26b+c", "#?theme=dark"] {
            assert_eq!(Link::parse(text).to_string(), text);
        }
    }

    #[test]
    fn lists_as_they_get_pasted() {
        let clean = ["#race", "#matmul", "#flops?context=1%2C024"].map(Link::parse);
        for text in [
            "race,matmul,flops?context=1,024",
            "#race, #matmul; #flops?context=1,024,",
            "https://example.org/a,b/?x=1#race\r\n\r\n  file:///why-gpus.html#matmul\n#flops?context=1%2C024\n",
        ] {
            assert_eq!(Link::list(text), clean, "{text}");
        }
    }

    #[test]
    fn links_as_they_get_pasted() {
        let clean = Link::parse("#embed/race?op=attention&size=1,024");
        assert_eq!((clean.embed, clean.id.as_str(), clean.get("size")), (true, "race", Some("1,024")));
        for text in ["#/embed/race/?op=attention&size=1%2C024", "#Embed/Race?OP=attention&amp;size=1,024& "] {
            let mut link = Link::parse(text);
            link.pairs.retain(|(key, _)| !key.is_empty());
            assert_eq!(link, clean, "{text}");
        }
        assert_eq!(Link::parse("#race?size=1&size=2").get("size"), Some("2"));
        assert_eq!(Link::parse("#race?size=%zz%").get("size"), Some("%zz%"));
    }
}
