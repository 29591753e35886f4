//! Builds the CPU worker twice, for the page to embed. One unknown opcode fails a whole wasm
//! module, so a browser without relaxed SIMD needs a build of its own.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
const VARIANTS: [(&str, &str); 2] = [("relaxed", "+simd128,+relaxed-simd"), ("simd", "+simd128")];

fn main() -> Result<(), Box<dyn Error>> {
    for path in ["crates/worker", "crates/kernels/src", "crates/kernels/Cargo.toml", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={path}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, features) in VARIANTS {
        let module = out.join(format!("{name}.wasm"));
        // Native builds only lint and test the page, and need no wasm toolchain.
        if env::var("TARGET")? != TARGET {
            fs::write(module, [])?;
            continue;
        }
        // Sharing the outer build's directory would deadlock, and `RUSTFLAGS` is ignored here.
        let flags = format!("-Ctarget-feature={features}\x1f-Clink-arg=-zstack-size=65536");
        let status = Command::new(env::var("CARGO")?)
            .args(["build", "--package", "worker", "--profile", "worker", "--target", TARGET, "--target-dir"])
            .arg(out.join(name))
            .env("CARGO_ENCODED_RUSTFLAGS", flags)
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        if !status.success() {
            return Err(format!("the {name} worker did not build").into());
        }
        fs::copy(out.join(name).join(TARGET).join("worker/worker.wasm"), module)?;
    }
    Ok(())
}
