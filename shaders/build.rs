//! Compiles each WGSL entry point to its own SPIR-V module.
//!
//! Adreno's driver and AMD's Windows driver have failed on modules with several entry points.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each shader's name, and the WGSL files that are concatenated to make it. Software drivers pay
/// even for branches that are not taken, so features that few meshes need get separate shaders.
const SHADERS: [(&str, &str); 10] = [
    ("pose", "frame pose"),
    ("mesh", "frame skinning atmosphere mist grounding lights no_level mesh unmorphed plain"),
    ("rich_mesh", "frame skinning atmosphere mist grounding lights no_level mesh morph rich"),
    ("level_mesh", "frame skinning atmosphere mist grounding lights level mesh unmorphed plain"),
    ("rich_level_mesh", "frame skinning atmosphere mist grounding lights level mesh morph rich"),
    ("caster", "frame skinning caster still_caster unmorphed"),
    ("morphed_caster", "frame skinning caster morph"),
    ("shadow_blur", "shadow_blur"),
    ("backdrop", "frame atmosphere backdrop"),
    ("overlay", "frame overlay"),
];

/// Compiles each shader, and writes its entry points to `OUT_DIR` as a Rust expression that
/// `src/lib.rs` includes.
fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, files) in SHADERS {
        let mut source = String::new();
        for file in files.split(' ') {
            source += &fs::read_to_string(format!("{file}.wgsl"))?;
        }

        let modules = compile(name, &source).map_err(|report| {
            eprintln!("{report}");
            "a shader is invalid"
        })?;

        // Each element is Rust source for a tuple, such as `(c"vertex", &[119734787, ...]),`.
        let elements: String =
            modules.iter().map(|(entry, words)| format!("(c{entry:?}, &{words:?}),")).collect();
        fs::write(out.join(format!("{name}.rs")), format!("&[{elements}]"))?;
    }
    Ok(())
}

/// Returns the name and the SPIR-V of each entry point, or naga's error report.
fn compile(name: &str, source: &str) -> Result<Vec<(String, Vec<u32>)>, String> {
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| error.emit_to_string_with_path(source, name))?;
    let validate = |module: &naga::Module| {
        Validator::new(ValidationFlags::all(), Capabilities::MULTIVIEW | Capabilities::IMMEDIATES)
            .validate(module)
            .map_err(|error| error.emit_to_string_with_path(source, name))
    };
    validate(&module)?;

    // The default flags would flip Y, which the projection already does.
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    // Each entry point gets a copy of the module, without the code that it does not use.
    let compile_entry_point = |entry: &naga::EntryPoint| {
        let mut module = naga::Module { entry_points: vec![entry.clone()], ..module.clone() };
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let words = spv::write_vec(&module, &validate(&module)?, &options, None);
        Ok((entry.name.clone(), words.map_err(|error| error.to_string())?))
    };
    module.entry_points.iter().map(compile_entry_point).collect()
}
