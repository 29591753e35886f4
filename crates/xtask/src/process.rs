//! Running other programs.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

/// A program on `PATH`.
pub fn program(name: &str) -> Result<Command> {
    Ok(Command::new(which::which(name).with_context(|| format!("`{name}` is not installed"))?))
}

/// The user's own cargo.
pub fn cargo() -> Result<Command> {
    program("cargo")
}

fn announce(command: &Command) -> String {
    let name = std::path::Path::new(command.get_program()).file_stem().unwrap_or_default();
    let line =
        [name].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("\n$ {line}");
    line
}

/// Runs a command in plain sight, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = announce(command);
    let status = command.status().with_context(|| format!("`{line}` did not start"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Runs a command that can hang where there is no network, and says whether it succeeded in time.
pub fn succeeds_within(command: &mut Command, limit: Duration) -> bool {
    announce(command);
    let Ok(mut child) = command.stdin(Stdio::null()).spawn() else { return false };
    let status = child.wait_timeout(limit).ok().flatten();
    if status.is_none() {
        _ = child.kill();
        _ = child.wait();
    }
    status.is_some_and(|status| status.success())
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Becomes the command where the system can, so that ending this process ends that one.
pub fn hand_over(command: &mut Command) -> Result<()> {
    #[cfg(unix)]
    {
        let line = announce(command);
        Err(std::os::unix::process::CommandExt::exec(command)).with_context(|| format!("`{line}` did not start"))
    }
    #[cfg(not(unix))]
    run(command)
}
