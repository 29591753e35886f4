//! Writes the site's folder: its files, and `index.html` with the styles, the scripts and the static article in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use content::{Block, Content, ContentFile, FILES};

use crate::compile::Program;
use crate::manifest::{self, Manifest};
use crate::one_file::{self, Compression};
use crate::{article, bytes, html, in_repository, text};

/// The files of `assets/` that are copied as they are.
const ASSETS: [&str; 4] = ["icon.svg", article::PREVIEW, "fonts/inter.woff2", "fonts/OFL.txt"];
/// The files of `assets/` that run before the wasm.
const SCRIPTS: [&str; 4] = ["boot.js", "files.js", "frame.js", "picture.js"];
/// The styles that a figure's own may override, in the order of the cascade.
const BASE_STYLES: [&str; 13] = [
    "theme",
    "article",
    "card",
    "controls",
    "chart",
    "note",
    "running",
    "diagram",
    "bars",
    "table",
    "tiles",
    "source",
    "own-devices",
];
/// The styles that may override a figure's own.
const PAGE_STYLES: [&str; 10] =
    ["snippet", "outline", "reference", "embed", "share", "present", "homework", "results", "static", "print"];

/// Writes the whole site to `folder`. `extra_html` goes at the end of the page, and is left out of the one file.
pub fn write(folder: &Path, program: &Program, extra_html: &str, compression: Compression) -> Result<()> {
    let (manifest, mut files) = manifest::lay_out(program);
    for name in ASSETS {
        files.insert(name.into(), bytes(&in_repository("assets").join(name))?);
    }
    for name in FILES {
        // A course edits `content/`. Whatever its edits leave out comes from `shipped/`.
        let json = bytes(&in_repository("content").join(name))?;
        files.extend(["content", "shipped"].map(|copy| (format!("{copy}/{name}"), json.clone())));
    }
    for (path, bytes) in files {
        let path = folder.join(path);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, bytes)?;
    }

    let mut page = text(&in_repository("index.html"))?;
    html::fill(&mut page, "styles", &format!("<style>\n{}</style>", styles()?))?;
    let script = |name: &&str| html::script("", &text(&in_repository("assets").join(name))?);
    html::fill(&mut page, "scripts", &SCRIPTS.iter().map(script).collect::<Result<String>>()?)?;
    html::fill(&mut page, "trunk", extra_html)?;
    finish(folder, page, manifest, compression)
}

/// Brings the static article and the one file of a built site up to date with its `content/`.
pub fn refresh(folder: &Path, compression: Compression) -> Result<()> {
    let page = text(&folder.join("index.html"))?;
    let manifest = serde_json::from_str(html::between(&page, "id=\"manifest\">", "</script>")?)?;
    finish(folder, page, manifest, compression)
}

fn finish(folder: &Path, page: String, mut manifest: Manifest, compression: Compression) -> Result<()> {
    let content = open_content(folder)?;
    let first_figure =
        content.article.blocks.iter().find_map(|block| if let Block::Figure(id) = block { Some(id) } else { None });
    manifest.opening = first_figure.cloned().unwrap_or_default();

    let language = |tag: &str| format!("<html lang=\"{tag}\"");
    let (old, new) = (
        html::between(&page, "<html lang=\"", "\"")?,
        html_escape::encode_double_quoted_attribute(&content.article.language),
    );
    let mut page = html::replace_one(&page, &language(old), &language(&new))?;
    html::fill(&mut page, "metadata", &article::metadata(&content))?;
    html::fill(&mut page, "article", &article::body(&content))?;
    let start = html::json_script("id=\"manifest\"", &serde_json::to_string(&manifest)?)
        + "<script>whyGpusBoot.start()</script>";
    html::fill(&mut page, "files", &start)?;
    fs::write(folder.join("index.html"), &page)?;
    Ok(fs::write(folder.join("why-gpus.html"), one_file::pack(folder, page, manifest, compression)?)?)
}

/// The site's content with its edits. A broken edit is an error here, where its author is at hand to fix it.
fn open_content(folder: &Path) -> Result<Content> {
    let read = |name: &'static str| {
        Ok((name, bytes(&folder.join("shipped").join(name))?, fs::read(folder.join("content").join(name)).ok()))
    };
    let files = FILES.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let files: Vec<ContentFile> =
        files.iter().map(|(name, shipped, edited)| ContentFile { name, shipped, edited: edited.as_deref() }).collect();
    let (content, problems) = Content::open_without_page(&files)?;
    problems.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if !problems.errors.is_empty() {
        bail!(problems.errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
    }
    Ok(content)
}

/// The shared styles, and the `style.css` of every figure.
fn styles() -> Result<String> {
    let shared = |name: &str| in_repository(&format!("assets/styles/{name}.css"));
    let mut figures: Vec<PathBuf> =
        fs::read_dir(in_repository("src/figures"))?.flatten().map(|entry| entry.path().join("style.css")).collect();
    figures.retain(|path| path.exists());
    figures.sort();
    BASE_STYLES.map(shared).into_iter().chain(figures).chain(PAGE_STYLES.map(shared)).map(|path| text(&path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shared_style_sheet_has_a_place_in_the_cascade() {
        for entry in fs::read_dir(in_repository("assets/styles")).unwrap().flatten() {
            let name = entry.file_name().into_string().unwrap();
            assert!(BASE_STYLES.iter().chain(&PAGE_STYLES).any(|listed| name == format!("{listed}.css")), "{name}");
        }
    }
}
