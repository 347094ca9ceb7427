//! Compiles each entry point of each set of WGSL files to a SPIR-V module of its own.
//!
//! Adreno's driver and AMD's for Windows have failed on modules with several.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each module's name, and its files. A software driver pays even for branches that it does not
/// take, so what few meshes need is in modules of its own.
const MODULES: [(&str, &str); 10] = [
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

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, files) in MODULES {
        let files = files.split(' ').map(|file| fs::read_to_string(format!("{file}.wgsl")));
        let modules = compile(name, &files.collect::<Result<String, _>>()?)
            .inspect_err(|report| eprintln!("{report}"));
        let modules = modules.map_err(|_| "a shader is invalid")?;
        let listed = modules.iter().map(|(entry, words)| format!("(c{entry:?}, &{words:?}),"));
        fs::write(out.join(format!("{name}.rs")), format!("&[{}]", listed.collect::<String>()))?;
    }
    Ok(())
}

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
    let alone = |entry: &naga::EntryPoint| {
        let mut module = naga::Module { entry_points: vec![entry.clone()], ..module.clone() };
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        let words = spv::write_vec(&module, &validate(&module)?, &options, None);
        Ok((entry.name.clone(), words.map_err(|error| error.to_string())?))
    };
    module.entry_points.iter().map(alone).collect()
}
