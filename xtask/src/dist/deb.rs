//! The Debian package. Its fixed parts are in `packaging/debian`.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::release::Release;
use super::{libraries, prefix, tree};
use crate::shell;

/// Returns the name of the file that it has made in `out`.
pub fn pack(release: &Release, stage: &Path, out: &Path) -> Result<String> {
    let root = stage.join("deb");
    let (usr, docs) = (root.join("usr"), root.join("usr").join(prefix::DOCS));
    let text = |name: &str| -> Result<String> {
        Ok(String::from_utf8(tree::read(&release.sources.join(name))?)?)
    };
    let (version, maintainer) = (debian_version(&release.version), maintainer());
    let architecture = shell::output(Command::new("dpkg").arg("--print-architecture"))?;
    let architecture = architecture.trim();

    prefix::fill(&usr, release, "vendor-completions")?;
    let overrides = text("packaging/debian/lintian-overrides")?;
    tree::write(&usr.join("share/lintian/overrides/onigokko"), overrides)?;
    let copyright = text("packaging/debian/copyright")? + "\n" + &text("LICENSE-MIT")?;
    tree::write(&docs.join("copyright"), copyright)?;
    let changelog = changelog(&version, &maintainer, release.date)?;
    tree::write_compressed(&docs.join("changelog"), &changelog)?;

    let fields = [
        ("Version", version.as_str()),
        ("Architecture", architecture),
        ("Maintainer", &maintainer),
        ("Installed-Size", &tree::finish(&root)?.to_string()),
        ("Depends", &depends(&release.binary, stage)?),
    ];
    let fields = fields.map(|(name, value)| format!("{name}: {value}\n")).concat();
    tree::write(&root.join("DEBIAN/control"), text("packaging/debian/control")? + &fields)?;
    tree::finish(&root)?;

    let file = format!("onigokko_{version}_{architecture}.deb");
    // Ubuntu's default is zstd, which older Debians cannot unpack.
    let mut build = shell::command(["dpkg-deb", "--build", "--root-owner-group", "-Zxz"]);
    build.arg(root).arg(out.join(&file)).env("SOURCE_DATE_EPOCH", release.date.to_string());
    shell::output(&mut build)?;
    Ok(file)
}

fn depends(binary: &Path, stage: &Path) -> Result<String> {
    // dpkg-shlibdeps insists on this file, and needs nothing from it.
    tree::write(&stage.join("debian/control"), "")?;
    let answer =
        shell::output(Command::new("dpkg-shlibdeps").arg("-O").arg(binary).current_dir(stage))?;
    let linked = answer
        .lines()
        .find_map(|line| line.strip_prefix("shlibs:Depends="))
        .context("dpkg-shlibdeps named no libraries")?;
    Ok(merge(linked, libraries::opened().map(|(_, package)| package)))
}

/// A library that is linked as well as opened keeps the version that linking needs.
fn merge<'a>(linked: &'a str, opened: impl Iterator<Item = &'a str>) -> String {
    let name = |dependency: &'a str| dependency.split(' ').next();
    let mut all: Vec<_> = linked.split(", ").collect();
    let more: Vec<_> = opened.filter(|new| all.iter().all(|old| name(old) != name(new))).collect();
    all.extend(more);
    all.sort_unstable();
    all.join(", ")
}

/// To dpkg, `1.0.0-rc.1` is later than `1.0.0`, and `1.0.0~rc.1` earlier.
fn debian_version(version: &str) -> String {
    version.replace('-', "~")
}

fn maintainer() -> String {
    let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let name = setting("DEBFULLNAME").unwrap_or("The Onigokko authors".into());
    let address = setting("DEBEMAIL").unwrap_or("onigokko@onigokko.invalid".into());
    // Debian's tools also take a whole `Name <address>` from DEBEMAIL.
    if address.contains('<') { address } else { format!("{name} <{address}>") }
}

fn changelog(version: &str, maintainer: &str, date: u64) -> Result<String> {
    let date = shell::output(Command::new("date").args(["-uR", &format!("--date=@{date}")]))?;
    Ok(format!(
        "onigokko ({version}) unstable; urgency=medium\n\n  * Release {version}.\n\n -- {maintainer}  {date}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opened_libraries_join_the_linked_ones_once() {
        let merged =
            merge("libc6 (>= 2.34), libxcb1 (>= 1.8)", ["libxcb1", "libX", "libc"].into_iter());
        assert_eq!(merged, "libX, libc, libc6 (>= 2.34), libxcb1 (>= 1.8)");
    }

    #[test]
    fn a_pre_release_sorts_before_its_release() {
        assert_eq!(debian_version("1.0.0-rc-1"), "1.0.0~rc~1");
    }
}
