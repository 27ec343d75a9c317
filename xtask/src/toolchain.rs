//! Finds, or installs, a Rust that can build for the browser.

use crate::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has the compiler and the browser's standard library as a pair at this version.
const CONDA_VERSION: &str = "1.96.0";

fn has_target(rustc: &Path) -> bool {
    let asked = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    asked.is_ok_and(|said| Path::new(String::from_utf8_lossy(&said.stdout).trim()).is_dir())
}

fn succeeds(command: &mut Command) -> bool {
    command.stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}

fn conda_folder() -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or("there is no home folder to keep a toolchain in")?.join("propertime/wasm-rust"))
}

/// A `cargo` that has the browser's target: the usual one if rustup can add it, or else conda-forge's.
pub fn cargo() -> Result<Command> {
    if has_target(Path::new("rustc")) {
        return Ok(Command::new("cargo"));
    }
    let folder = conda_folder()?;
    let programs = folder.join("bin");
    if !has_target(&programs.join("rustc")) {
        if succeeds(Command::new("rustup").args(["target", "add", TARGET])) {
            return Ok(Command::new("cargo"));
        }
        let packages = ["rust", "rust-std-wasm32-unknown-unknown"];
        let mut install = Command::new("micromamba");
        install.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        install.arg(&folder).args(packages.map(|name| format!("{name}={CONDA_VERSION}")));
        if !succeeds(&mut install) {
            return Err(format!("Rust's {TARGET} target is missing, and neither rustup nor micromamba could install it").into());
        }
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.env("PATH", env::join_paths([programs].into_iter().chain(env::split_paths(&path)))?);
    cargo.env_remove("CARGO").env_remove("RUSTC").env_remove("LD_LIBRARY_PATH");
    Ok(cargo)
}
