//! The static site: the game as WebAssembly, and the page that loads it.

use crate::{Result, root};
use std::fs;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";
/// The limit on the size of the page, its scripts and the module together, after gzip.
const MAX_BYTES: usize = 6_000_000;
const MODULE: &str = "propertime_bg.wasm";

/// The browser build's target folder. It is apart from the native one, because it may use another
/// compiler.
fn target_folder() -> PathBuf {
    crate::target_folder().join("browser")
}

/// Adds the browser's target with rustup, unless the compiler has it.
fn add_target() -> Result<()> {
    let asked =
        Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?;
    let add = || Command::new("rustup").args(["target", "add", TARGET]).status();
    if Path::new(String::from_utf8_lossy(&asked.stdout).trim()).is_dir()
        || add().is_ok_and(|status| status.success())
    {
        return Ok(());
    }
    Err(format!("Rust's {TARGET} target is missing, and rustup could not add it; `.ci/run site` takes it from conda-forge").into())
}

fn cargo(command: &str, more: &[&str]) -> Result<()> {
    add_target()?;
    let mut cargo = Command::new("cargo");
    cargo.args([command, "--locked", "--package", "propertime-game", "--lib", "--target", TARGET]);
    let status = cargo.arg("--target-dir").arg(target_folder()).args(more).status()?;
    if status.success() { Ok(()) } else { Err(format!("cargo {command} failed").into()) }
}

pub fn lint() -> Result<()> {
    cargo("clippy", &["--", "-D", "warnings"])
}

pub fn build(folder: &Path) -> Result<()> {
    cargo("rustc", &["--profile", "web", "--crate-type", "cdylib"])?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(target_folder().join(TARGET).join("web/propertime_game.wasm"))
        .out_name("propertime")
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)?;
    // A server that compresses does not tell the page how many bytes to expect.
    let size = fs::metadata(folder.join(MODULE))?.len().to_string();
    let page = fs::read_to_string(root().join("web/index.html"))?;
    fs::write(folder.join("index.html"), page.replace("{{size}}", &size))?;
    fs::copy(root().join("web/loader.js"), folder.join("loader.js"))?;
    fs::copy(root().join("crates/picture/font/LICENSE-OFL.txt"), folder.join("font-licence.txt"))?;

    let mut total = 0;
    for name in ["index.html", "loader.js", "propertime.js", MODULE] {
        let options = zopfli::Options { iteration_count: NonZeroU64::MIN, ..Default::default() };
        let mut packed = Vec::new();
        zopfli::compress(
            options,
            zopfli::Format::Gzip,
            &fs::read(folder.join(name))?[..],
            &mut packed,
        )?;
        total += packed.len();
        fs::write(folder.join(format!("{name}.gz")), packed)?;
    }
    println!("{}: {:.2} MB with gzip", folder.display(), total as f64 / 1e6);
    if total > MAX_BYTES {
        return Err(format!("the site is larger than its limit of {MAX_BYTES} bytes").into());
    }
    Ok(())
}
