//! The release build: the wasm is cut into chunks at each `lazy!` value, and every piece is optimised for size.

use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use wasm_split_cli_support::{Options, transform};

use crate::bytes;
use crate::compile::{Program, bind, cargo};

/// The module from which the main wasm imports its chunk loaders. `assets/files.js` stands in for it.
const LOADERS: &str = "./chunk-loaders.js";

const WASM_OPT: [&str; 9] = [
    "-Oz",
    // Inlining a large function into its only caller saves no bytes, and the result compresses less well.
    "--one-caller-inline-max-function-size=40",
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
    // In the order of their names, similar functions lie together, and the wasm compresses better.
    "--reorder-functions-by-name",
    "--strip-producers",
];

pub fn compile() -> Result<Program> {
    // The splitter follows the linker's relocations to find what each function and static refers to.
    let linked = cargo(&["--release", "--features", "split", "--", "-Clink-arg=--emit-relocs"])?;
    let (folder, input) = (linked.with_extension("chunks"), bytes(&linked)?);
    let main = folder.join("main.wasm");
    // The folder is left behind, with the functions' names, for tools that explain a module's size.
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let mut options = Options::new(&input);
    (options.output_dir, options.main_out_path, options.link_name) = (&folder, &main, LOADERS);
    let split = transform(options).map_err(|error| anyhow!("the wasm could not be split: {error:#}"))?;

    let bound = bind(bytes(&main)?)?;
    fs::write(&main, bound.wasm)?;
    let mut paths = split.split_modules;
    paths.retain(|path| split.prefetch_map.values().flatten().any(|needed| has_stem(path, needed)));
    let (wasm, modules) = thread::scope(|scope| {
        let wasm = scope.spawn(|| optimise(&main));
        let modules: Result<Vec<_>> = paths.iter().map(|path| optimise(path)).collect();
        (wasm.join().expect("running a command does not panic"), modules)
    });

    let index = |name: &String| paths.iter().position(|path| has_stem(path, name)).context("a chunk is missing");
    let chunk =
        |(chunk, names): (&String, &Vec<String>)| Ok((chunk.clone(), names.iter().map(index).collect::<Result<_>>()?));
    let chunks = split.prefetch_map.iter().map(chunk).collect::<Result<_>>()?;
    Ok(Program { script: use_own_loaders(&bound.script)?, wasm: wasm?, modules: modules?, chunks })
}

fn has_stem(path: &Path, stem: &str) -> bool {
    path.file_stem().is_some_and(|own| own == stem)
}

fn optimise(path: &Path) -> Result<Vec<u8>> {
    let optimised = path.with_extension("optimised");
    let output = Command::new("wasm-opt").args(WASM_OPT).arg(path).arg("--output").arg(&optimised).output();
    let output = output.context("wasm-opt did not start")?;
    ensure!(output.status.success(), "wasm-opt failed on {}: {}", path.display(), output.stderr.escape_ascii());
    bytes(&optimised)
}

/// Replaces the glue's imports of the splitter's loader script. That script would fetch files by fixed names, which
/// the one file cannot do, and could not load a chunk while the browser waits to print.
fn use_own_loaders(script: &str) -> Result<String> {
    let mut lines = Vec::new();
    for line in script.lines() {
        let Some(name) = line.strip_prefix("import * as ").and_then(|rest| rest.split(' ').next()) else {
            lines.push(line.into());
            continue;
        };
        ensure!(line.contains(LOADERS), "the glue imports a script that the site does not have: {line}");
        lines.push(format!("const {name} = whyGpusFiles.chunkLoaders;"));
    }
    Ok(lines.join("\n"))
}
