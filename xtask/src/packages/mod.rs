//! Installing the system packages that are missing.

mod catalog;
mod manager;

use anyhow::Result;

pub use self::catalog::*;
pub use self::manager::Manager;
use crate::admin::{self, Outcome};

/// Offers to install what is missing. Without consent or a known package manager it warns and goes
/// on, since the user may have the same things from elsewhere.
pub fn ensure(groups: &[&[Package]]) -> Result<()> {
    let packages = groups.concat();
    let Some(manager) = Manager::detect() else {
        let names = Manager::Apt.missing(&packages, |_| false).join(" ");
        eprintln!("warning: found no apt, dnf or pacman. By Debian's names, this needs: {names}");
        return Ok(());
    };
    let missing = manager.missing(&packages, |name| manager.is_installed(name));
    if missing.is_empty() {
        return Ok(());
    }
    if admin::run("install the missing packages", &manager.plan(&missing))? == Outcome::Declined {
        eprintln!("warning: going on without {}", missing.join(" "));
    }
    Ok(())
}
