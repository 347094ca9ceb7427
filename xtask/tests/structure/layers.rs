//! The order of the workspace's crates, and what each may not know.

use std::path::Path;

pub struct Layer {
    /// The folder of one crate, or a folder that holds several.
    pub folder: &'static str,
    pub may_not_know: &'static [Subject],
}

/// A crate may depend on its own layer and on earlier ones. The table of crates in
/// `docs/architecture.md` describes the same layers.
pub const LAYERS: &[Layer] = &[
    Layer { folder: "crates/engine/document", may_not_know: &[MACHINE, SIMULATION] },
    Layer { folder: "crates/engine/world", may_not_know: &[MACHINE, RENDERER] },
    Layer { folder: "crates/engine/replay", may_not_know: &[MACHINE, RENDERER] },
    Layer { folder: "crates/engine/model", may_not_know: &[MACHINE, SIMULATION] },
    Layer { folder: "crates/engine/gpu", may_not_know: &[RENDERER, SIMULATION] },
    Layer { folder: "shaders", may_not_know: &[VULKAN] },
    Layer { folder: "crates/engine/render", may_not_know: &[OPENXR, SIMULATION] },
    Layer { folder: "crates/engine/xr", may_not_know: &[RENDERER, SIMULATION] },
    Layer { folder: "crates/engine/audio", may_not_know: &[SIMULATION, FILES] },
    Layer { folder: "crates/engine/console", may_not_know: &[SIMULATION] },
    Layer { folder: "crates/engine/optional_libraries", may_not_know: &[SIMULATION] },
    Layer { folder: "crates/engine/app", may_not_know: &[] },
    Layer { folder: "assets", may_not_know: &[] },
    Layer { folder: "crates/game/sim", may_not_know: &[MACHINE, RENDERER] },
    Layer { folder: "crates/game/bot", may_not_know: &[MACHINE, RENDERER] },
    Layer { folder: "tests/allocations", may_not_know: &[] },
    Layer { folder: "crates/game/onigokko", may_not_know: &[] },
    Layer { folder: "examples", may_not_know: &[] },
    Layer { folder: "tests", may_not_know: &[] },
    Layer { folder: "assets/generators", may_not_know: &[SYSTEM_LIBRARIES] },
    Layer { folder: "xtask", may_not_know: &[SYSTEM_LIBRARIES] },
];

/// Something that a crate can be kept from knowing. Its tests may still use it.
pub struct Subject {
    pub name: &'static str,
    /// The crate may not depend on these, even indirectly. A member of the workspace is given by
    /// its folder, and any other crate by its name.
    pub crates: &'static [&'static str],
    /// The crate's source may not have a path that contains one of these.
    pub paths: &'static [&'static str],
}

const SIMULATION: Subject = Subject {
    name: "the simulation",
    crates: &["crates/engine/world", "hecs", "rapier3d-f64"],
    paths: &[],
};

const RENDERER: Subject = Subject {
    name: "the renderer",
    crates: &["crates/engine/render", "crates/engine/model", "shaders"],
    paths: &[],
};

const VULKAN: Subject = Subject { name: "Vulkan", crates: &["ash"], paths: &[] };

const OPENXR: Subject = Subject { name: "OpenXR", crates: &["openxr-sys"], paths: &[] };

const FILES: Subject = Subject {
    name: "files",
    crates: &["dirs", "notify", "tempfile", "walkdir"],
    paths: &["std::fs"],
};

/// Everything that could make two runs differ: devices, files, clocks, threads and the environment.
const MACHINE: Subject = Subject {
    name: "the machine",
    crates: &[
        "ash",
        "cpal",
        "dirs",
        "gilrs-core",
        "notify",
        "openxr-sys",
        "rayon-core",
        "tempfile",
        "walkdir",
        "winit",
    ],
    paths: &[
        "std::env",
        "std::fs",
        "std::net",
        "std::process",
        "std::thread",
        "Instant",
        "SystemTime",
        "UNIX_EPOCH",
    ],
};

/// A crate finds a system library with cmake or pkg-config when it is built, or opens one with
/// libloading when it runs.
const SYSTEM_LIBRARIES: Subject = Subject {
    name: "any system library",
    crates: &["cmake", "pkg-config", "libloading"],
    paths: &[],
};

/// The index in [`LAYERS`] of the layer of the crate in `folder`. If the folders of several layers
/// contain it, as `assets` and `assets/generators` do, the innermost one counts.
pub fn layer_index(folder: &str) -> Option<usize> {
    let contains_crate = |&index: &usize| Path::new(folder).starts_with(LAYERS[index].folder);
    (0..LAYERS.len()).filter(contains_crate).max_by_key(|&index| LAYERS[index].folder.len())
}

#[test]
fn the_architecture_page_has_a_row_for_each_layer() {
    let page = include_str!("../../../docs/architecture.md");
    for Layer { folder, .. } in LAYERS {
        assert!(
            page.contains(&format!("| `{folder}`")),
            "docs/architecture.md needs a row for {folder}"
        );
    }
}
