//! What an expectation's `entity` or `to` means.

use onigokko_world::scene::Prefab;
use onigokko_world::{Id, Pose, Scene, Sim};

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
        let is_a_kind = || scene.registry.all_kinds().any(|kind| kind == word);
        if scene.prefabs.iter().any(|it| it.name == word) && !is_a_kind() {
            Self::Named(word)
        } else if word.eq_ignore_ascii_case("head") {
            Self::Head
        } else {
            Self::NamedOrOfKind(word)
        }
    }

    pub fn matches(self, prefab: &Prefab) -> bool {
        match self {
            Self::Head => prefab.kind == "player",
            Self::Named(name) => prefab.name == name,
            Self::NamedOrOfKind(word) => {
                prefab.name == word || prefab.kind.eq_ignore_ascii_case(word)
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
