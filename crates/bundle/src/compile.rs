//! Compiles the page to wasm, and generates the JavaScript that binds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

use crate::{bytes, in_repository, text};

/// The compiled page.
#[derive(Default)]
pub struct Program {
    /// wasm-bindgen's glue, which is an ES module.
    pub script: String,
    /// The main wasm module.
    pub wasm: Vec<u8>,
    /// The wasm modules that load on demand.
    pub modules: Vec<Vec<u8>>,
    /// The indices in `modules` of all that each chunk needs. Code that several chunks share is a module of its own.
    pub chunks: BTreeMap<String, Vec<usize>>,
}

/// Builds the page's binary with these further arguments to `cargo rustc`, and returns the path of its wasm.
pub fn cargo(arguments: &[&str]) -> Result<PathBuf> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args([
            "rustc",
            "--bin",
            "why-gpus",
            "--target",
            "wasm32-unknown-unknown",
            "--message-format",
            "json-render-diagnostics",
        ])
        .args(arguments)
        .current_dir(in_repository(""))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the page did not compile");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
    let executable = messages.filter_map(|message| Some(PathBuf::from(message["executable"].as_str()?))).last();
    executable.context("cargo named no wasm file")
}

/// Runs wasm-bindgen on `wasm`.
pub fn bind(wasm: Vec<u8>) -> Result<Program> {
    let mut bindgen = Bindgen::new();
    // The linker's exports include the function table, which every chunk imports.
    bindgen.input_bytes("why-gpus", wasm).web(true)?.omit_default_module_path(true).keep_lld_exports(true);
    let mut output = bindgen.generate_output()?;
    let mut script = output.js().to_owned();
    // The name of each import ends in a hash, which does not compress. A number does as well, in the wasm and the glue.
    for (number, import) in output.wasm_mut().imports.iter_mut().enumerate() {
        let definition = format!("\n{}: ", import.name);
        if import.name.starts_with("__wbg_")
            && script.matches(&import.name).count() == 1
            && script.contains(&definition)
        {
            import.name = format!("_{number}");
            script = script.replace(&definition, &format!("\n{}: ", import.name));
        }
    }
    Ok(Program { script, wasm: output.wasm_mut().emit_wasm(), ..Program::default() })
}

/// A build in one module that is quick to make again after an edit.
pub fn for_development() -> Result<Program> {
    bind(bytes(&cargo(&["--profile", "serve"])?)?)
}

/// Takes the script and the wasm that Trunk has built out of its `staging` folder, if it has built any.
pub fn take_from_trunk(staging: &Path) -> Result<Option<Program>> {
    let (script, wasm) = (staging.join("why-gpus.js"), staging.join("why-gpus_bg.wasm"));
    if !wasm.exists() {
        return Ok(None);
    }
    let program = Program { script: text(&script)?, wasm: bytes(&wasm)?, ..Program::default() };
    [script, wasm].into_iter().try_for_each(fs::remove_file)?;
    Ok(Some(program))
}
