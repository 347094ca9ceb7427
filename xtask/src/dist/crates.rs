//! Which of other people's crates are compiled into the game.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::system::System;
use crate::shell;
use crate::workspace::cargo;

#[derive(Debug, PartialEq)]
pub struct Crate {
    pub name: String,
    pub version: String,
    /// An SPDX expression, or nothing if the crate names only a file.
    pub licence: String,
    pub repository: Option<String>,
    pub folder: PathBuf,
}

/// In order of name. Macros and build scripts leave none of their own code in the binary.
pub fn in_the_game(system: System) -> Result<Vec<Crate>> {
    // Only `tree` resolves features for one package, and only `metadata` says where sources are.
    let tree = "tree --locked -p onigokko --edges normal,no-proc-macro --prefix none --color never";
    let metadata = "metadata --locked --format-version 1 --filter-platform";
    let (triple, features) = (system.triple(), system.features());
    let tree = shell::output(cargo(tree).args(["--target", triple, features]))?;
    select(&tree, &serde_json::from_str(&shell::output(cargo(metadata).args([triple, features]))?)?)
}

/// The folder of the Rust whose standard library is compiled in.
pub fn sysroot() -> Result<PathBuf> {
    Ok(shell::output(Command::new("rustc").args(["--print", "sysroot"]))?.trim_end().into())
}

fn select(tree: &str, metadata: &Value) -> Result<Vec<Crate>> {
    let listed: BTreeSet<_> = (tree.lines().filter_map(|line| line.split_once(" v")))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .collect();
    let packages = metadata["packages"].as_array().context("cargo gave no packages")?;
    let members = metadata["workspace_members"].as_array().context("cargo gave no members")?;

    let mut crates = Vec::new();
    for (name, version) in listed {
        let package = (packages.iter())
            .find(|package| package["name"] == name && package["version"] == version)
            .with_context(|| format!("cargo does not describe {name} {version}"))?;
        let text = |key: &str| package[key].as_str();
        let folder = text("manifest_path").and_then(|file| Path::new(file).parent());
        if !members.contains(&package["id"]) {
            crates.push(Crate {
                name: name.into(),
                version: version.into(),
                licence: text("license").unwrap_or_default().into(),
                repository: text("repository").map(String::from),
                folder: folder.with_context(|| format!("{name} has no folder"))?.into(),
            });
        }
    }
    Ok(crates)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_foreign_crate_of_the_tree_is_taken_once() {
        let package = |name: &str, version: &str| {
            let file = format!("/all/{name}-{version}/Cargo.toml");
            json!({ "id": name, "name": name, "version": version, "manifest_path": file })
        };
        let packages =
            [("game", "0.1.0"), ("nix", "1.0.0"), ("nix", "2.0.0"), ("ash", "3.0.0+1.3")];
        let packages = packages.map(|(name, version)| package(name, version));
        let metadata = json!({ "packages": packages, "workspace_members": ["game"] });

        let tree = "game v0.1.0 (/my v2/game)\nnix v2.0.0\nash v3.0.0+1.3\nnix v2.0.0 (*)\n";
        let folders: Vec<_> =
            select(tree, &metadata).unwrap().into_iter().map(|it| it.folder).collect();
        assert_eq!(folders, ["/all/ash-3.0.0+1.3", "/all/nix-2.0.0"].map(PathBuf::from));
        assert!(select("lost v1.0.0", &metadata).is_err());
    }
}
