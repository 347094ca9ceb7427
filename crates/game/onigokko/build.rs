//! What a Windows program has besides its code: an icon, a manifest, and no need of MinGW's DLLs.

use std::env;

const ICON: &str = "../../../packaging/onigokko.ico";
const MANIFEST: &str = "../../../packaging/onigokko.manifest";

/// The OpenXR loader is C++. Its runtime needs the C libraries after it once more.
const CPP_RUNTIME: &str = "-Wl,-Bstatic -lstdc++ -lgcc_eh -lpthread -lmingwex -lmsvcrt -lkernel32";

fn main() {
    println!("cargo::rerun-if-changed={ICON}\ncargo::rerun-if-changed={MANIFEST}");
    let is = |name, value| env::var(name).is_ok_and(|it| it == value);
    if !is("CARGO_CFG_TARGET_OS", "windows") {
        return;
    }
    if is("CARGO_CFG_TARGET_ENV", "gnu") && is("CARGO_FEATURE_STATIC_LOADER", "1") {
        CPP_RUNTIME.split(' ').for_each(|word| println!("cargo::rustc-link-arg={word}"));
    }
    let mut resources = winresource::WindowsResource::new();
    resources.set("ProductName", "Onigokko").set("FileDescription", "Onigokko");
    // A type check from Linux has no resource compiler. `cargo xtask dist` insists on the icon.
    if let Err(error) = resources.set_icon(ICON).set_manifest_file(MANIFEST).compile() {
        println!("cargo::warning=building with no icon: {error}");
    }
}
