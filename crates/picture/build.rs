//! Joins the ground's shaders into one program, checks it, and translates it to Rust, so that the GPU and
//! the CPU draw by the same rules.

use naga_rust_back::{Condition, Config, Effect, Inline};
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const FILES: [&str; 8] =
    ["data", "patterns", "floors", "buildings", "backdrop", "lamplight", "doppler", "pixel"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let read = |name| fs::read_to_string(format!("shaders/{name}.wgsl"));
    let source = FILES.into_iter().map(read).collect::<Result<String, _>>()?;
    let refuse = |report: String| -> Box<dyn Error> {
        eprintln!("{report}");
        "the shaders have a fault".into()
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| refuse(error.emit_to_string(&source)))?;
    let info = naga::valid::Validator::new(Default::default(), naga_rust_back::CAPABILITIES)
        .validate(&module)
        .map_err(|error| refuse(error.emit_to_string(&source)))?;

    let mut config = Config::new().public_items(true).resource_struct("Program");
    config = config.rule(Effect::Inline(Inline::Maybe));
    for name in ["Stage", "Palette"] {
        for derived in ["bytemuck::NoUninit", "bytemuck::Zeroable"] {
            config = config.rule((Condition::Struct(name.into()), Effect::Derive(derived.into())));
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("ground.rs"), naga_rust_back::write_string(&module, &info, config)?)?;
    Ok(fs::write(out.join("ground.wgsl"), source)?)
}
