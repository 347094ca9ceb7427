//! The tarball: one folder, laid out to be copied over `~/.local` or `/usr/local`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::release::Release;
use super::{prefix, tree};
use crate::shell;

/// Lays the files out in `stage`, makes the tarball in `out`, and returns its name.
pub fn pack(release: &Release, stage: &Path, out: &Path) -> Result<String> {
    let name = format!("onigokko-{}-{}-linux", release.version, release.system.processor());
    let folder = stage.join(&name);
    prefix::fill(&folder, release, "site-functions")?;
    prefix::copy_own_licences(&release.sources, &folder.join(prefix::DOCS))?;
    tree::set_permissions(&folder)?;

    let file = format!("{name}.tar.gz");
    archive(stage, &name, release.date, &out.join(&file))?;
    Ok(file)
}

/// Packs the folder `name` of `parent` into `file`. The order, owners and times of the entries are
/// fixed, so that the same files give the same bytes.
fn archive(parent: &Path, name: &str, date: u64, file: &Path) -> Result<()> {
    let mut tar = Command::new("tar");
    tar.args(["--create", "--format=gnu", "--sort=name", &format!("--mtime=@{date}")])
        .args(["--owner=0", "--group=0", "--numeric-owner"])
        .arg("--use-compress-program=gzip --best --no-name");
    shell::run(tar.arg("--file").arg(file).arg(name).current_dir(parent))
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_same_files_give_the_same_bytes_however_they_were_written() -> Result<()> {
        let packed = |names: [&str; 3], seconds| {
            let stage = tempfile::tempdir()?;
            for name in names {
                let file = stage.path().join("game").join(name);
                tree::write(&file, name)?;
                File::open(file)?
                    .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))?;
            }
            let file = stage.path().join("game.tar.gz");
            archive(stage.path(), "game", 1000, &file)?;
            tree::read(&file)
        };
        assert_eq!(packed(["a", "b", "c"], 5)?, packed(["c", "a", "b"], 5000)?);
        Ok(())
    }
}
