//! For Windows builds, embeds the icon and the manifest, and links the C++ runtime statically so that
//! the program does not need MinGW's DLLs.

use std::env;

const ICON: &str = "../../../packaging/onigokko.ico";
const MANIFEST: &str = "../../../packaging/onigokko.manifest";

/// Linker arguments for the C++ runtime, which the OpenXR loader needs. The C libraries are repeated
/// because they must come after the C++ runtime.
const CPP_RUNTIME: &str = "-Wl,-Bstatic -lstdc++ -lgcc_eh -lpthread -lmingwex -lmsvcrt -lkernel32";

fn env_is(name: &str, expected: &str) -> bool {
    env::var(name).is_ok_and(|value| value == expected)
}

fn main() {
    println!("cargo::rerun-if-changed={ICON}\ncargo::rerun-if-changed={MANIFEST}");
    if !env_is("CARGO_CFG_TARGET_OS", "windows") {
        return;
    }

    if env_is("CARGO_CFG_TARGET_ENV", "gnu") && env_is("CARGO_FEATURE_STATIC_LOADER", "1") {
        for argument in CPP_RUNTIME.split(' ') {
            println!("cargo::rustc-link-arg={argument}");
        }
    }

    let mut resources = winresource::WindowsResource::new();
    resources.set("ProductName", "Onigokko").set("FileDescription", "Onigokko");
    // Failure is only a warning, because a type check on Linux has no resource compiler.
    // `cargo xtask dist` checks that a release has its icon.
    if let Err(error) = resources.set_icon(ICON).set_manifest_file(MANIFEST).compile() {
        println!("cargo::warning=building with no icon: {error}");
    }
}
