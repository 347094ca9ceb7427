//! The three package managers, and how to ask each for something.

use super::catalog::Package;
use crate::shell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manager {
    Apt,
    Dnf,
    Pacman,
}

impl Manager {
    pub fn detect() -> Option<Self> {
        [("apt-get", Self::Apt), ("dnf", Self::Dnf), ("pacman", Self::Pacman)]
            .into_iter()
            .find_map(|(program, manager)| shell::has_program(program).then_some(manager))
    }

    pub fn is_installed(self, name: &str) -> bool {
        let ask = |query: &[&str]| shell::output(shell::command(query).arg(name));
        match self {
            // dpkg prints a state for each architecture, and also succeeds for a removed package.
            Self::Apt => ask(&["dpkg-query", "--show", "--showformat=${db:Status-Status}\n"])
                .is_ok_and(|states| states.lines().any(|state| state == "installed")),
            Self::Dnf => ask(&["rpm", "--query", "--whatprovides"]).is_ok(),
            Self::Pacman => ask(&["pacman", "--deptest"]).is_ok(),
        }
    }

    /// This manager's names for those of `packages` that are not installed, each once.
    pub fn missing(
        self,
        packages: &[Package],
        is_installed: impl Fn(&str) -> bool,
    ) -> Vec<&'static str> {
        let mut names: Vec<_> = packages.iter().map(|package| self.name(package)).collect();
        names.sort_unstable();
        names.dedup();
        names.retain(|name| !is_installed(name));
        names
    }

    /// The commands with which root installs `names`, asking no questions.
    pub fn plan<'a>(self, names: &[&'a str]) -> Vec<Vec<&'a str>> {
        let install = |words: &'a str| words.split(' ').chain(names.iter().copied()).collect();
        match self {
            Self::Apt => vec![
                vec!["apt-get", "update", "-qq"],
                install(
                    "env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends",
                ),
            ],
            Self::Dnf => vec![install("dnf install -y")],
            // There is no -y, since refreshing the lists without a full upgrade can break an Arch system.
            Self::Pacman => vec![install("pacman -S --needed --noconfirm")],
        }
    }

    fn name(self, package: &Package) -> &'static str {
        match self {
            Self::Apt => package.apt,
            Self::Dnf => package.dnf,
            Self::Pacman => package.pacman,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::packages::{RIG_TOOLS, XVFB};

    #[track_caller]
    fn check(manager: Manager, expected: &[&str]) {
        let missing = manager.missing(&[XVFB, RIG_TOOLS].concat(), |name| name == "xdotool");
        let plan: Vec<_> = manager.plan(&missing).iter().map(|words| words.join(" ")).collect();
        assert_eq!(plan, expected);
    }

    #[test]
    fn apt_refreshes_its_lists_and_installs_what_is_missing() {
        let install = "env DEBIAN_FRONTEND=noninteractive apt-get install -y -q \
                       --no-install-recommends libopenxr-utils openxr-layer-corevalidation xvfb";
        check(Manager::Apt, &["apt-get update -qq", install]);
    }

    #[test]
    fn dnf_names_a_package_once_for_all_that_it_holds() {
        check(Manager::Dnf, &["dnf install -y openxr xorg-x11-server-Xvfb"]);
    }

    #[test]
    fn pacman_makes_no_partial_upgrade() {
        check(Manager::Pacman, &["pacman -S --needed --noconfirm openxr xorg-server-xvfb"]);
    }
}
