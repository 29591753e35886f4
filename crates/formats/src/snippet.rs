//! What to paste into a deck, a notebook or a course page to show an embed there.

/// The file name of the self-contained, single-file build of the page.
pub const ONE_FILE: &str = "why-gpus.html";

/// The kind of document that a figure is embedded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Any web page.
    Html,
    /// A reveal.js deck.
    Reveal,
    /// A Quarto deck.
    Quarto,
    /// A Slidev deck.
    Slidev,
    /// A Marp deck.
    Marp,
    /// A Jupyter notebook.
    Jupyter,
    /// A learning management system such as Canvas or Moodle, which strips all but the basic iframe attributes.
    Course,
}

impl Host {
    /// Every host, with its id.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Html, "html"),
        (Self::Reveal, "reveal"),
        (Self::Quarto, "quarto"),
        (Self::Slidev, "slidev"),
        (Self::Marp, "marp"),
        (Self::Jupyter, "jupyter"),
        (Self::Course, "course"),
    ];

    /// The snippet that shows `address`, which is a web address or starts with [`ONE_FILE`].
    pub fn snippet(self, address: &str, title: &str) -> String {
        let root = if self == Self::Slidev && address.starts_with(ONE_FILE) { "/" } else { "" };
        let (src, title) = (attribute(&format!("{root}{address}")), attribute(title));
        let frame = |source: &str, rest: &str| format!(r#"<iframe {source}="{src}" title="{title}" {rest}></iframe>"#);
        let slide = |height: u8| {
            let style = format!(r#"style="position: absolute; inset: 0; width: 100%; height: {height}%; border: 0""#);
            format!("---\n\n{}", frame("src", &style))
        };
        match self {
            Self::Html => {
                frame("src", r#"width="960" height="540" style="border: 0; max-width: 100%" allow="clipboard-write""#)
            }
            Self::Reveal => format!(
                "<section>\n  {}\n</section>",
                frame("data-src", r#"data-preload class="r-stretch" width="100%" style="border: 0""#)
            ),
            // Without `data-external`, `embed-resources` makes a `data:` frame, which has no WebGPU.
            Self::Quarto => format!(
                "##\n\n```{{=html}}\n{}\n```",
                frame("src", r#"data-external="1" class="r-stretch" width="100%""#)
            ),
            // Slidev's toolbar lies over the foot of a slide, where the figure's controls are.
            Self::Slidev => slide(90),
            Self::Marp => slide(100),
            Self::Jupyter => {
                format!("from IPython.display import IFrame\nIFrame({}, width=960, height=540)", quoted(address))
            }
            Self::Course => format!(
                "<p>{}</p>\n<p><a href=\"{src}\" target=\"_blank\">{title}</a></p>",
                frame("src", r#"width="100%" height="540""#)
            ),
        }
    }
}

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;")
}

/// Quotes `text` as a JSON string, which is also a valid Python string literal.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_gets_its_own_escapes() {
        let snippet = |host: Host| host.snippet("why-gpus.html#embed/race?op=attention&size=64", "<\"Fast\">");
        let html = r#"<iframe src="why-gpus.html#embed/race?op=attention&amp;size=64" title="&lt;&quot;Fast&quot;>""#;
        assert!(snippet(Host::Html).starts_with(html));
        assert!(snippet(Host::Slidev).contains(r#"src="/why-gpus.html#embed/race?op=attention&amp;size=64""#));
        assert!(snippet(Host::Jupyter).contains(r#"IFrame("why-gpus.html#embed/race?op=attention&size=64", "#));
    }
}
