//! The `bin` and `share` folders that Linux's archives hold.

use std::path::Path;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::release::Release;
use super::{binary, tree};

pub const DOCS: &str = "share/doc/onigokko";

/// Writes the game and its documents under `prefix`. `zsh_folder` names the folder of zsh's
/// completions, which is not the same under `/usr` as under other prefixes.
pub fn fill(prefix: &Path, release: &Release, zsh_folder: &str) -> Result<()> {
    let (share, docs) = (prefix.join("share"), prefix.join(DOCS));

    copy(&release.binary, &prefix.join("bin/onigokko"))?;
    for (folder, name) in
        [("applications", "onigokko.desktop"), ("icons/hicolor/scalable/apps", "onigokko.svg")]
    {
        copy(&release.sources.join("packaging").join(name), &share.join(folder).join(name))?;
    }

    tree::write_compressed(&share.join("man/man1/onigokko.1"), &release.printed(&["manual"])?)?;
    for (shell, file) in [
        ("bash", "bash-completion/completions/onigokko"),
        ("fish", "fish/vendor_completions.d/onigokko.fish"),
        ("zsh", &format!("zsh/{zsh_folder}/_onigokko")),
    ] {
        tree::write(&share.join(file), release.printed(&["completions", shell])?)?;
    }

    fill_docs(&docs, &release.sources, &release.licences)
}

/// Writes the manual and the third-party licences into `docs`.
pub fn fill_docs(docs: &Path, sources: &Path, licences: &str) -> Result<()> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    // The pages keep their layout, so that the links between them still work.
    for name in ["README.md", "CHANGELOG.md", "docs"] {
        let pages = WalkDir::new(sources.join(name)).into_iter();
        for entry in pages.filter_entry(|entry| !is_hidden(entry)) {
            let entry = entry?;
            if entry.file_type().is_file() {
                copy(entry.path(), &docs.join(entry.path().strip_prefix(sources)?))?;
            }
        }
    }

    tree::write(&docs.join("third-party-licences.txt"), licences)?;
    let notices = binary::sysroot()?.join("share/doc/rust/COPYRIGHT-library.html");
    if notices.exists() {
        copy(&notices, &docs.join("rust-standard-library.html"))
    } else {
        eprintln!("warning: packed without the notices of Rust's library: this Rust has none");
        Ok(())
    }
}

pub fn copy_own_licences(sources: &Path, folder: &Path) -> Result<()> {
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&sources.join(name), &folder.join(name))?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    tree::write(to, tree::read(from)?)
}
