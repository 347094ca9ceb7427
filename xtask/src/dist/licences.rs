//! One document with the licences of the font and all the crates that are in the binary.

use anyhow::Result;

use super::system::System;
use super::tools;
use crate::shell;
use crate::workspace::Workspace;

/// The text of `third-party-licences.txt`.
pub fn document(workspace: &Workspace, system: System) -> Result<String> {
    let mut about = tools::cargo_about()?;
    about.args("generate --locked --fail --config packaging/about.toml".split(' '));
    about.args([
        "--manifest-path",
        "crates/game/onigokko/Cargo.toml",
        "--target",
        &system.triple(),
    ]);
    let crates = shell::output(about.arg("packaging/licences.hbs").current_dir(&workspace.root))?;
    let font =
        std::fs::read_to_string(workspace.root.join("crates/engine/app/assets/fonts/OFL.txt"))?;
    Ok(format!("{crates}\n\nThe font M PLUS 1\n\n{font}"))
}
