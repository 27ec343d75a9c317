//! Lists the level files, so that adding one to the folder adds it to the game.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .ok_or_else(|| io::Error::other(format!("{name} is not set")))
    };
    // `levels` is a symbolic link, which puts the levels in the package. A checkout on Windows may have
    // it as a plain file.
    let linked = variable("CARGO_MANIFEST_DIR")?.join("levels");
    let levels = if linked.is_dir() { linked } else { linked.with_file_name("../../levels") };
    println!("cargo::rerun-if-changed={}", levels.display());
    let mut list = String::new();
    for chapter in sorted_entries(&levels)?.iter().filter(|chapter| chapter.is_dir()) {
        for path in sorted_entries(chapter)? {
            let [chapter, file] =
                [chapter, &path].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
            if let Some(name) = file.strip_suffix(".toml").filter(|name| !name.ends_with(".replay"))
            {
                let replay = path.with_extension("replay.toml");
                let replay = if replay.exists() {
                    format!("Some(include_str!({replay:?}))")
                } else {
                    "None".into()
                };
                list += &format!("({chapter:?}, {name:?}, include_str!({path:?}), {replay}),\n");
            }
        }
    }
    fs::write(variable("OUT_DIR")?.join("levels.rs"), format!("&[\n{list}]"))
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
