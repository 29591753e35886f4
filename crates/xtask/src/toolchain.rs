//! Finds or installs what builds the page: a Rust with the wasm target, wasm-opt, and Trunk as the development server.
//!
//! For each it looks on `PATH` and in a per-user cache first, so that a new clone installs nothing.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::{cargo, output, program, run, succeeds_within};

pub const WASM: &str = "wasm32-unknown-unknown";
/// Without a network, rustup can hang instead of failing.
const RUSTUP_LIMIT: Duration = Duration::from_secs(60);
/// A Rust whose wasm target conda-forge has, for where rustup cannot download one.
const CONDA_RUST: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];
/// The oldest Trunk that understands `index.html`, as (major, minor).
const TRUNK: [u32; 2] = [0, 21];
/// The oldest wasm-opt that reads what Rust writes.
const BINARYEN: [u32; 1] = [116];

/// The folders that hold the tools, which go before the user's `PATH`.
pub struct Toolchain {
    cache: PathBuf,
    folders: Vec<PathBuf>,
}

impl Toolchain {
    /// Finds or installs a Rust with the wasm target.
    pub fn install() -> Result<Self> {
        let cache =
            env::var_os("WHY_GPUS_TOOLS").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("why-gpus")));
        let cache = cache.context("this system has no cache folder; set WHY_GPUS_TOOLS to one")?;
        let mut toolchain = Self { cache: std::path::absolute(cache)?, folders: Vec::new() };
        toolchain.wasm_target()?;

        Ok(toolchain)
    }

    /// Adds Trunk, which serves the page and rebuilds it after each edit.
    pub fn with_trunk(mut self) -> Result<Self> {
        let suits = |version: &[u32]| version >= &TRUNK[..];
        self.tool("trunk", "trunk", &suits, "trunk=0.21", &["trunk@0.21.14", "--locked"])?;
        Ok(self)
    }

    /// Adds wasm-opt, which shrinks a release build.
    pub fn with_wasm_opt(mut self) -> Result<Self> {
        let suits = |version: &[u32]| version >= &BINARYEN[..];
        self.tool("wasm-opt", "binaryen", &suits, "binaryen", &["wasm-opt", "--locked"])?;
        Ok(self)
    }

    /// A tool, set up to find the others.
    pub fn command(&self, name: &str) -> Result<Command> {
        let path = self.path()?;
        let mut command = Command::new(
            which::which_in(name, Some(&path), ".").with_context(|| format!("`{name}` is not installed"))?,
        );
        // CARGO names the cargo that started this program, which may have no wasm target.
        command.env("PATH", path).env_remove("CARGO");
        Ok(command)
    }

    fn path(&self) -> Result<OsString> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        Ok(env::join_paths(self.folders.iter().cloned().chain(env::split_paths(&inherited)))?)
    }

    /// Whether `works` holds with the cache's folder `name` first on the path. If so, it stays there.
    fn adopt(&mut self, name: &str, works: &dyn Fn(&Self) -> bool) -> bool {
        // conda on Windows has its programs under Library.
        let added = ["bin", "Library/bin"].map(|programs| self.cache.join(name).join(programs));
        self.folders.splice(..0, added.clone());
        let adopted = works(self);
        if !adopted {
            self.folders.drain(..added.len());
        }
        adopted
    }

    fn wasm_target(&mut self) -> Result<()> {
        let works = |toolchain: &Self| {
            let asked = toolchain
                .command("rustc")
                .ok()
                .and_then(|mut rustc| output(rustc.args(["--print", "target-libdir", "--target", WASM])));
            asked.is_some_and(|folder| Path::new(&folder).is_dir())
        };
        let found = works(self)
            || self.adopt("rust", &works)
            || (rustup(&["target", "add", WASM]) && works(self))
            || (self.conda("rust", &CONDA_RUST) && self.adopt("rust", &works));
        ensure!(
            found,
            "Rust's wasm target is missing. Install it with `rustup target add {WASM}`, or install micromamba and run this again"
        );
        Ok(())
    }

    /// Makes `name` available in a version that `suits`: as it is, from the cache's `folder`, from
    /// conda-forge, or compiled by `cargo install`.
    fn tool(
        &mut self,
        name: &str,
        folder: &str,
        suits: &dyn Fn(&[u32]) -> bool,
        conda: &str,
        install: &[&str],
    ) -> Result<()> {
        let works = |toolchain: &Self| {
            let printed =
                toolchain.command(name).ok().and_then(|mut tool| output(tool.env_remove("NO_COLOR").arg("--version")));
            printed.is_some_and(|printed| suits(&version_in(&printed)))
        };
        if works(self) || self.adopt(folder, &works) || (self.conda(folder, &[conda]) && self.adopt(folder, &works)) {
            return Ok(());
        }
        let advice = || {
            format!(
                "{name} is missing. Install it with `cargo install {}`, which needs a C and a C++ compiler",
                install.join(" ")
            )
        };
        eprintln!("\nCompiling {name} into {}. This is slow, and happens once.", self.cache.display());
        let mut cargo = cargo()?;
        cargo
            .arg("install")
            .args(install)
            .arg("--root")
            .arg(self.cache.join(folder))
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1");
        run(&mut cargo).with_context(advice)?;
        ensure!(self.adopt(folder, &works), advice());
        Ok(())
    }

    /// Installs packages from conda-forge into the cache's `folder`, if there is a client for it.
    fn conda(&self, folder: &str, packages: &[&str]) -> bool {
        ["micromamba", "mamba", "conda"].into_iter().find_map(|client| program(client).ok()).is_some_and(
            |mut client| {
                client.args([
                    "create",
                    "--yes",
                    "--quiet",
                    "--override-channels",
                    "--channel",
                    "conda-forge",
                    "--prefix",
                ]);
                run(client.arg(self.cache.join(folder)).args(packages)).is_ok()
            },
        )
    }
}

/// Makes sure that the user's cargo has rustfmt and clippy.
pub fn components() -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        let found = output(cargo()?.args([command, "--version"])).is_some() || rustup(&["component", "add", component]);
        ensure!(found, "{component} is missing. Install it with `rustup component add {component}`");
    }
    Ok(())
}

fn rustup(arguments: &[&str]) -> bool {
    program("rustup").is_ok_and(|mut rustup| succeeds_within(rustup.args(arguments), RUSTUP_LIMIT))
}

/// The first version number in what a tool prints, as its parts.
pub fn version_in(printed: &str) -> Vec<u32> {
    let number = printed
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    number.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_as_the_tools_print_them() {
        let printed = ["trunk 0.21.14", "wasm-opt version 121 (version_121)", "v20.20.2", "no number"];
        assert_eq!(printed.map(version_in), [vec![0, 21, 14], vec![121], vec![20, 20, 2], vec![]]);
    }
}
