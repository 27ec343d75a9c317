//! Builds the fuzzers with libFuzzer's coverage hooks, on stable Rust, and runs one.

use crate::{Result, root, target_folder};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

const COVERAGE_FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares -Coverflow-checks -Cdebug-assertions";

/// The seed corpus of the fuzzer `name`: the project's own files of the kind that it reads.
fn seeds(name: &str) -> Result<Vec<PathBuf>> {
    let mut seeds = Vec::new();
    for folder in fs::read_dir(root().join("levels"))?
        .map(|chapter| Ok(chapter?.path()))
        .chain([Result::Ok(root().join("crates/level/tests/format-1"))])
    {
        for path in fs::read_dir(folder?)?.flatten().map(|file| file.path()) {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let kind = ["replay.toml", "save.toml", "link.txt"]
                .into_iter()
                .find(|ending| file.ends_with(ending));
            seeds.extend(kind.unwrap_or("level").starts_with(name).then_some(path));
        }
    }
    Ok(seeds)
}

/// Runs the engine's fuzzer on random bytes, without coverage hooks. The hooks slow arithmetic tenfold,
/// so this finds rare collisions that guided fuzzing does not.
fn run_blind(seconds: u32) -> Result<()> {
    let build = ["build", "--release", "--package", "propertime-fuzz"];
    if !Command::new("cargo").args(build).status()?.success() {
        return Err("the fuzzer could not be built".into());
    }
    let folder = target_folder().join("fuzz/blind");
    fs::create_dir_all(&folder)?;
    let files: Vec<_> = (0..100).map(|number| folder.join(number.to_string())).collect();
    let (start, mut levels) = (Instant::now(), 0);
    while start.elapsed().as_secs() < seconds.into() {
        for file in &files {
            let mut bytes = [0; 260];
            getrandom::fill(&mut bytes).map_err(|error| error.to_string())?;
            fs::write(file, bytes)?;
        }
        let mut fuzzer = Command::new(target_folder().join("release/propertime-fuzz"));
        let output =
            fuzzer.env("FUZZ_TARGET", "engine").arg("-timeout=30").args(&files).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        levels += files.len();
    }
    println!("{levels} levels were played without a find");
    Ok(())
}

pub fn run(name: &str, seconds: u32) -> Result<()> {
    if name == "blind" {
        return run_blind(seconds);
    }
    let host =
        String::from_utf8(Command::new("rustc").args(["--print", "host-tuple"]).output()?.stdout)?;
    let (host, folder) = (host.trim(), target_folder().join("fuzz"));
    // With a target named, the flags are kept from build scripts, which cannot link the hooks.
    let mut cargo = Command::new("cargo");
    cargo
        .args([
            "build",
            "--release",
            "--package",
            "propertime-fuzz",
            "--target",
            host,
            "--target-dir",
        ])
        .arg(&folder);
    if !cargo.env("RUSTFLAGS", COVERAGE_FLAGS).status()?.success() {
        return Err("the fuzzers could not be built".into());
    }
    let corpus = folder.join("corpus").join(name);
    fs::create_dir_all(&corpus)?;
    for seed in seeds(name)? {
        fs::copy(&seed, corpus.join(seed.file_name().unwrap_or_default()))?;
    }
    let mut fuzzer = Command::new(folder.join(host).join("release/propertime-fuzz"));
    fuzzer.env("FUZZ_TARGET", name).arg(corpus).args([
        "-timeout=30",
        "-rss_limit_mb=3000",
        "-len_control=0",
        "-max_len=8192",
    ]);
    fuzzer
        .arg(format!("-max_total_time={seconds}"))
        .arg(format!("-artifact_prefix={}/{name}-", folder.display()));
    if fuzzer.status()?.success() {
        Ok(())
    } else {
        Err(format!("the fuzzer has left what it found in {}", folder.display()).into())
    }
}
