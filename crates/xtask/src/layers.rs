//! Checks that the page's imports point one way, and that no figure imports from another.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The folders of `src/`. Each may import only from itself and from those after it.
const LAYERS: [&str; 4] = ["page", "figures", "ui", "scene"];
/// The one folder of `src/figures/` that every figure may import from.
const SHARED: &str = "shared";

/// Fails with every import under `folder` that breaks the rules.
pub fn check(folder: &Path) -> Result<()> {
    let mut faults = Vec::new();
    visit(folder, &[], &mut faults)?;
    ensure!(faults.is_empty(), "imports must point one way, from {}:\n{}", LAYERS.join(" to "), faults.join("\n"));
    Ok(())
}

fn visit(folder: &Path, module: &[String], faults: &mut Vec<String>) -> Result<()> {
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let inner = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            visit(&path, &inner, faults)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let broken = forbidden_paths(&inner, &fs::read_to_string(&path)?)?;
            faults.extend(broken.into_iter().map(|target| format!("  {} uses {target}", path.display())));
        }
    }
    Ok(())
}

/// The paths in `source`, which is the module `module`, that it may not use.
fn forbidden_paths(module: &[String], source: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    collect(source.parse().map_err(|error| anyhow::anyhow!("{error}"))?, module, &mut paths);
    Ok(paths.into_iter().filter(|target| !is_allowed(module, target)).map(|target| target.join("::")).collect())
}

fn is_allowed(from: &[String], to: &[String]) -> bool {
    let layer = |path: &[String]| LAYERS.iter().position(|layer| path.first().is_some_and(|first| first == layer));
    match (from, to) {
        ([figures, own, ..], [also, rest @ ..]) if figures == "figures" && also == figures => {
            rest.first().is_some_and(|other| other == own || other == SHARED)
        }
        _ => layer(from).zip(layer(to)).is_none_or(|(from, to)| from <= to),
    }
}

/// Adds every path in `tokens` that starts with `crate` or `super`, from the crate's root. Macros' arguments count too.
fn collect(tokens: TokenStream, module: &[String], paths: &mut Vec<Vec<String>>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let before = |back: usize| index.checked_sub(back).map(|index| tokens[index].to_string()).unwrap_or_default();
        match token {
            TokenTree::Group(group) if before(2) == "mod" => {
                collect(group.stream(), &[module, &[before(1)]].concat(), paths)
            }
            TokenTree::Group(group) => collect(group.stream(), module, paths),
            TokenTree::Ident(word)
                if (word == "crate" || word == "super") && before(3) != "super" && tokens.len() > index + 1 =>
            {
                follow(&tokens[index..], module.to_vec(), paths)
            }
            _ => (),
        }
    }
}

/// Follows the path at the start of `tokens` from `base`, through any braces of a `use`.
fn follow(tokens: &[TokenTree], mut base: Vec<String>, paths: &mut Vec<Vec<String>>) {
    match tokens.first() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            let branches = inner.split(|token| token.to_string() == ",").filter(|branch| !branch.is_empty());
            return branches.for_each(|branch| follow(branch, base.clone(), paths));
        }
        Some(TokenTree::Ident(word)) if word == "crate" => base.clear(),
        Some(TokenTree::Ident(word)) if word == "super" => _ = base.pop(),
        Some(TokenTree::Ident(word)) if word != "self" => base.push(word.to_string()),
        _ => (),
    }
    match tokens {
        [_, first, second, rest @ ..] if first.to_string() == ":" && second.to_string() == ":" => {
            follow(rest, base, paths)
        }
        _ => paths.push(base),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forbidden(module: &str, source: &str) -> Vec<String> {
        forbidden_paths(&module.split("::").map(String::from).collect::<Vec<_>>(), source).unwrap()
    }

    #[test]
    fn an_import_against_the_direction_is_found_however_it_is_written() {
        assert_eq!(
            forbidden("ui::card", "use crate::{scene::State, figures::{self, race}};"),
            ["figures", "figures::race"]
        );
        assert_eq!(forbidden("scene::state", "fn f() { view! { {super::super::ui::rich(x)} } }"), ["ui::rich"]);
        assert_eq!(forbidden("figures::race", "mod tests { use super::*; use crate::page::Page; }"), ["page::Page"]);
        assert_eq!(forbidden("page::article", "use crate::{figures::race, ui}; // crate::nothing"), [""; 0]);
    }

    #[test]
    fn a_figure_may_use_only_itself_and_what_figures_share() {
        assert_eq!(forbidden("figures::flops", "use super::{shared::catalog, race};"), ["figures::race"]);
        assert_eq!(
            forbidden("figures::flops::editor", "use super::text; pub(super) fn f() { crate::figures::find(x) }"),
            ["figures::find"]
        );
        assert_eq!(forbidden("figures::shared::catalog", "use crate::figures::race::work;"), ["figures::race::work"]);
    }
}
