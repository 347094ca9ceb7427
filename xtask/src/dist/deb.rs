//! The Debian package. Its fields are in the game's `Cargo.toml`, for cargo-deb.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::release::Release;
use super::{prefix, tools, tree};
use crate::shell;

/// Makes the package in `out`, and returns its name. `target` is the build's target folder.
pub fn pack(release: &Release, target: &Path, out: &Path) -> Result<String> {
    let usr = target.join("release/usr");
    tree::make_empty(&usr)?;
    prefix::fill(&usr, release, "vendor-completions")?;

    let maintainer = maintainer();
    let docs = usr.join(prefix::DOCS);
    let date = shell::output(Command::new("date").args(["-uR", &format!("-d@{}", release.date)]))?;
    // To dpkg, `1.0.0-rc.1` is later than `1.0.0`, and `1.0.0~rc.1` earlier.
    let version = release.version.replace('-', "~");
    let entry = format!("onigokko ({version}) unstable; urgency=medium\n\n  * Release {version}.");
    tree::write_compressed(
        &docs.join("changelog"),
        &format!("{entry}\n\n -- {maintainer}  {date}"),
    )?;

    let mut deb = tools::cargo_deb()?;
    deb.args("--package onigokko --locked --no-build --no-strip --maintainer".split(' '));
    deb.args([&maintainer, "--deb-version", &version, "--output"]).arg(out.join(""));
    deb.env("CARGO_TARGET_DIR", target).env("SOURCE_DATE_EPOCH", release.date.to_string());
    let made = shell::output(&mut deb)?;
    Ok(made.trim_end().rsplit('/').next().context("cargo-deb named no file")?.to_owned())
}

fn maintainer() -> String {
    let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let name = setting("DEBFULLNAME").unwrap_or("The Onigokko authors".into());
    let address = setting("DEBEMAIL").unwrap_or("onigokko@onigokko.invalid".into());
    // Debian's tools also take a whole `Name <address>` from DEBEMAIL.
    if address.contains('<') { address } else { format!("{name} <{address}>") }
}
