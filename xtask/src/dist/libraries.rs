//! Holding the catalog of packages to the libraries that the binary names.

use std::path::Path;

use anyhow::{Result, ensure};

use super::tree;
use crate::packages::GAME;
use crate::shell;

/// As long as a library's name might be.
const CONTEXT: usize = 32;

/// Each library that the game opens at run time, with its Debian package.
fn opened() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAME.iter().filter_map(|package| Some((package.opened?, package.apt)))
}

/// Fails if a new dependency opens a library that no package would bring.
pub fn ensure_known(binary: &Path) -> Result<()> {
    // These name the linked libraries, and the dynamic linker itself.
    let headers =
        shell::output(shell::command(["readelf", "--dynamic", "--segments"]).arg(binary))?;
    let mut known: Vec<_> =
        headers.split([' ', '[', ']']).filter(|word| word.contains(".so.")).collect();
    known.extend(opened().map(|(library, _)| -> &str { library }));

    let bytes = tree::read(binary)?;
    let unknown = unknown(&bytes, &known).join(", ");
    ensure!(
        unknown.is_empty(),
        "xtask/src/packages/catalog.rs lacks what the game opens: {unknown}"
    );
    Ok(())
}

/// The text before each `.so.N` that ends none of `known`. Rust's strings have nothing between them,
/// so where a name begins cannot be told.
fn unknown(binary: &[u8], known: &[&str]) -> Vec<String> {
    let is_version = |five: &[u8]| matches!(five, [b'.', b's', b'o', b'.', b'0'..=b'9']);
    let is_known = |at: usize, name: &str| {
        let start = name.find(".so.").and_then(|stem| at.checked_sub(stem));
        start.is_some_and(|start| binary[start..].starts_with(name.as_bytes()))
            || is_immediate_from(name, binary, at)
    };
    (binary.windows(5).enumerate())
        .filter(|&(at, five)| is_version(five) && !known.iter().any(|name| is_known(at, name)))
        .map(|(at, five)| {
            let text = &binary[at.saturating_sub(CONTEXT)..at + five.len()];
            let word = text.rsplit(|byte| !byte.is_ascii_graphic()).next().unwrap_or(text);
            word.escape_ascii().to_string()
        })
        .collect()
}

/// The optimiser may copy a short string with x86-64's `mov`, eight bytes at a time, so that the binary
/// has only pieces of it. Tells whether the `.so.N` at `at` is inside such a piece of `name`.
fn is_immediate_from(name: &str, binary: &[u8], at: usize) -> bool {
    (at.saturating_sub(4)..at).any(|opcode| match binary.get(opcode..opcode + 9) {
        Some([0xb8..=0xbf, piece @ ..]) => name.as_bytes().windows(8).any(|it| it == piece),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_found_among_strings_that_run_together() {
        let binary = b"libc.so.6\0XOpenDisplaylibX11.so.6libX11.so\0libEGL.so.1 is missing";
        assert_eq!(unknown(binary, &["libc.so.6", "libX11.so.6"]), ["libEGL.so.1"]);
    }

    #[test]
    fn a_piece_of_a_known_name_is_known_only_as_an_instructions_operand() {
        let binary = b"H\xb9kan.so.1H\x89 H\xb8EGL.so.1H\x89 libkan.so.1";
        assert_eq!(unknown(binary, &["libvulkan.so.1"]), ["EGL.so.1", "libkan.so.1"]);
    }

    #[test]
    fn another_version_is_another_library() {
        assert_eq!(unknown(b"libXi.so.7", &["libXi.so.6", "libxkbcommon.so.0"]), ["libXi.so.7"]);
    }

    #[test]
    fn the_manual_and_the_deb_name_every_package_that_is_opened() {
        let page = include_str!("../../../docs/installing.md");
        let manifest = include_str!("../../../crates/game/onigokko/Cargo.toml");
        for (_, package) in opened() {
            assert!(manifest.split([' ', ',', '"']).any(|word| word == package), "{package}");
            assert!(page.split_whitespace().any(|word| word == package), "{package}");
        }
    }
}
