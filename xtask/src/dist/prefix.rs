//! The `bin` and `share` folders that both archives hold.

use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::release::Release;
use super::{crates, tree};

pub const DOCS: &str = "share/doc/onigokko";

/// `zsh_folder` is the one place on which `/usr` and other prefixes disagree.
pub fn fill(prefix: &Path, release: &Release, zsh_folder: &str) -> Result<()> {
    let (share, docs) = (prefix.join("share"), prefix.join(DOCS));
    let copy = |from: &Path, to: &Path| tree::write(to, tree::read(from)?);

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

    // In the same layout as in the sources, so that the links between pages hold.
    for name in ["README.md", "docs"] {
        let pages = WalkDir::new(release.sources.join(name)).into_iter();
        for entry in
            pages.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let entry = entry?;
            if entry.file_type().is_file() {
                copy(entry.path(), &docs.join(entry.path().strip_prefix(&release.sources)?))?;
            }
        }
    }

    tree::write(&docs.join("third-party-licences.txt"), &release.licences)?;
    let notices = crates::sysroot()?.join("share/doc/rust/COPYRIGHT-library.html");
    if notices.exists() {
        copy(&notices, &docs.join("rust-standard-library.html"))
    } else {
        eprintln!("warning: packed without the notices of Rust's library: this Rust has none");
        Ok(())
    }
}
