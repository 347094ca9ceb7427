//! Compiles each WGSL module, after the files that it builds on, to SPIR-V.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

const MODULES: [(&str, &[&str]); 6] = [
    ("pose", &["frame"]),
    ("mesh", &["frame", "skinning", "atmosphere", "mist", "grounding"]),
    ("caster", &["frame", "skinning"]),
    ("soften", &[]),
    ("backdrop", &["frame", "atmosphere"]),
    ("overlay", &["frame"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=wgsl");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, prelude) in MODULES {
        let files = prelude
            .iter()
            .chain([&name])
            .map(|file| fs::read_to_string(format!("wgsl/{file}.wgsl")));
        let words = compile(name, &files.collect::<Result<String, _>>()?)
            .inspect_err(|report| eprintln!("{report}"));
        fs::write(
            out.join(format!("{name}.rs")),
            format!("&{:?}", words.map_err(|_| "a shader is invalid")?),
        )?;
    }
    Ok(())
}

fn compile(name: &str, source: &str) -> Result<Vec<u32>, String> {
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| error.emit_to_string_with_path(source, name))?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::MULTIVIEW | Capabilities::IMMEDIATES)
            .validate(&module)
            .map_err(|error| error.emit_to_string_with_path(source, name))?;
    // The default flags would flip Y, which the projection already does.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())
}
