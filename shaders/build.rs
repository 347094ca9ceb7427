//! Compiles each WGSL entry point to its own SPIR-V module.
//!
//! Adreno's driver and AMD's Windows driver have failed on modules with several entry points.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// The WGSL files that all four mesh shaders contain.
const MESH: &str = "frame skinning atmosphere dither mist grounding lights mesh coverage";

/// Each shader's name, and the WGSL files that are concatenated to make it. Software drivers pay
/// even for branches that are not taken, so features that few meshes need get separate shaders.
const SHADERS: [(&str, &[&str]); 10] = [
    ("pose", &["frame pose"]),
    ("mesh", &[MESH, "no_level unmorphed plain"]),
    ("rich_mesh", &[MESH, "no_level morph rich"]),
    ("level_mesh", &[MESH, "level lamp_shadows unmorphed plain"]),
    ("rich_level_mesh", &[MESH, "level lamp_shadows morph rich"]),
    ("caster", &["frame skinning caster still_caster unmorphed"]),
    ("morphed_caster", &["frame skinning caster morph"]),
    ("shadow_blur", &["shadow_blur"]),
    ("backdrop", &["frame atmosphere dither backdrop"]),
    ("overlay", &["frame dither overlay"]),
];

/// Compiles each shader, and writes its entry points to `OUT_DIR` as a Rust expression that
/// `src/lib.rs` includes.
fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, files) in SHADERS {
        let mut source = String::new();
        for file in files.join(" ").split(' ') {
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
        let unbound = without_sample_mask_binding(module);
        let mut checks = ValidationFlags::all();
        checks.set(ValidationFlags::BINDINGS, unbound.is_none());
        Validator::new(checks, Capabilities::MULTIVIEW | Capabilities::IMMEDIATES)
            .validate(unbound.as_ref().unwrap_or(module))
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

/// Returns a copy of `module` in which no struct member is bound to the sample mask, or `None` if
/// the module has no such member.
///
/// Vulkan requires the sample mask to be an array. naga writes it with whatever type the shader
/// declares, but its validator accepts only a `u32`. So the shader declares an array, and the
/// validator is given this copy.
fn without_sample_mask_binding(module: &naga::Module) -> Option<naga::Module> {
    let sample_mask = Some(naga::Binding::BuiltIn(naga::BuiltIn::SampleMask));
    for (handle, declared) in module.types.iter() {
        let mut unbound = declared.clone();
        if let naga::TypeInner::Struct { members, .. } = &mut unbound.inner
            && let Some(member) = members.iter_mut().find(|member| member.binding == sample_mask)
        {
            member.binding = None;
            let mut copy = module.clone();
            copy.types.replace(handle, unbound);
            return Some(copy);
        }
    }
    None
}
