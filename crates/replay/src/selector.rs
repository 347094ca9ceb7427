//! What an expectation's `entity` or `to` means.

use onigokko_sim::scene::{Blueprint, kinds};
use onigokko_sim::{Id, Pose, Scene, Sim};

#[derive(Clone, Copy)]
pub(crate) enum Selector<'a> {
    /// The player, with the head's pose.
    Head,
    Named(&'a str),
    /// By its name, or by its kind in any letter case.
    NamedOrOfKind(&'a str),
}

impl<'a> Selector<'a> {
    /// An entity's exact name comes before `head`, and before a kind in other letter cases.
    pub fn new(word: &'a str, scene: &Scene) -> Self {
        let is_a_kind = || kinds().chain(["ball"]).any(|kind| kind == word);
        if scene.blueprints.iter().any(|it| it.name == word) && !is_a_kind() {
            Self::Named(word)
        } else if word.eq_ignore_ascii_case("head") {
            Self::Head
        } else {
            Self::NamedOrOfKind(word)
        }
    }

    pub fn matches(self, blueprint: &Blueprint) -> bool {
        match self {
            Self::Head => blueprint.kind == "player",
            Self::Named(name) => blueprint.name == name,
            Self::NamedOrOfKind(word) => {
                blueprint.name == word || blueprint.kind.eq_ignore_ascii_case(word)
            }
        }
    }

    pub fn find(self, sim: &Sim) -> Vec<(Id, Pose)> {
        if matches!(self, Self::Head) {
            return vec![(Id::PLAYER, sim.world().player().world_from_head())];
        }
        let matching = sim.entities().filter(|(_, it)| self.matches(it));
        matching.map(|(id, _)| (id, sim.world().pose(id))).collect()
    }
}
