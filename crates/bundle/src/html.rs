//! Edits the page as text. A slot is what lies between `<!-- name -->` and `<!-- /name -->`.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

fn slot(page: &str, name: &str) -> Result<Range<usize>> {
    let (open, close) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let range = page.find(&open).zip(page.find(&close)).map(|(start, end)| start + open.len()..end);
    range.with_context(|| format!("index.html should have `{open}` and `{close}`"))
}

/// Replaces what is in the slot `name`.
pub fn fill(page: &mut String, name: &str, html: &str) -> Result<()> {
    page.replace_range(slot(page, name)?, html);
    Ok(())
}

/// What lies between the first `before` and the next `after`.
pub fn between<'a>(page: &'a str, before: &str, after: &str) -> Result<&'a str> {
    let found = page.split_once(before).and_then(|(_, rest)| rest.split_once(after));
    Ok(found.with_context(|| format!("index.html should have `{before}`"))?.0)
}

/// Replaces `old`, and fails unless it occurs exactly once, because a silent miss would break the page.
pub fn replace_one(text: &str, old: &str, new: &str) -> Result<String> {
    ensure!(text.matches(old).count() == 1, "the built site should have `{old}` exactly once");
    Ok(text.replacen(old, new, 1))
}

/// A `<script>` element with these `attributes` that holds JavaScript.
pub fn script(attributes: &str, code: &str) -> Result<String> {
    let lower = code.to_lowercase();
    ensure!(!lower.contains("</script") && !lower.contains("<!--"), "a script has text that would end its element");
    Ok(format!("<script{attributes}>\n{code}</script>\n"))
}

/// A `<script>` element that holds JSON, which stays readable. In JSON a `<` is always within a string.
pub fn json_script(attribute: &str, json: &str) -> String {
    format!("<script type=\"application/json\" {attribute}>{}</script>\n", json.replace('<', "\\u003c"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_can_end_its_script_element_early() {
        assert_eq!(
            json_script("id=\"x\"", r#"["</script><!--"]"#),
            "<script type=\"application/json\" id=\"x\">[\"\\u003c/script>\\u003c!--\"]</script>\n"
        );
        assert!(script("", "'</SCRIPT>'").is_err());
    }

    #[test]
    fn a_slot_can_be_filled_again_and_a_missing_mark_is_an_error() {
        let mut page = "a<!-- x -->old<!-- /x -->b".to_string();
        fill(&mut page, "x", "new").unwrap();
        assert_eq!(page, "a<!-- x -->new<!-- /x -->b");
        assert!(fill(&mut page, "y", "").unwrap_err().to_string().contains("`<!-- y -->`"));
        assert!(replace_one(&page, "<script>", "").unwrap_err().to_string().contains("`<script>` exactly once"));
    }
}
