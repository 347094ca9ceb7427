//! Compiles each module of WGSL files to SPIR-V.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each module's name, and its files. A software driver pays even for branches that it does not
/// take, so what few meshes need is in modules of its own.
const MODULES: [(&str, &str); 8] = [
    ("pose", "frame pose"),
    ("mesh", "frame skinning atmosphere mist grounding mesh unmorphed plain"),
    ("rich_mesh", "frame skinning atmosphere mist grounding mesh morph rich"),
    ("caster", "frame skinning caster unmorphed"),
    ("morphed_caster", "frame skinning caster morph"),
    ("soften", "soften"),
    ("backdrop", "frame atmosphere backdrop"),
    ("overlay", "frame overlay"),
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=wgsl");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, files) in MODULES {
        let files = files.split(' ').map(|file| fs::read_to_string(format!("wgsl/{file}.wgsl")));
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
