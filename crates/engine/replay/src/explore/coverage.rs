//! Counts what a search has reached, and what it has not.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3Swizzles};
use onigokko_world::joint::{has_joint, is_jointed};
use onigokko_world::player::hands::{Grab, Grabbed};
use onigokko_world::rules::zone::{Entered, Zone};
use onigokko_world::rules::{Fired, Rules};
use onigokko_world::scene::Prefab;
use onigokko_world::{Id, Outcome, Sim};
use serde::Serialize;

use super::attempt::Attempt;
use super::purposes::name_of;

/// The things of one sort that a scene has, by name, and those of them that have been reached.
#[derive(Default)]
pub struct Tally {
    known: BTreeSet<String>,
    /// The names of those that have been reached.
    pub reached: BTreeSet<String>,
}

impl Tally {
    /// The names of those that have not been reached.
    pub fn missed(&self) -> impl Iterator<Item = &String> {
        self.known.difference(&self.reached)
    }

    fn of(names: impl IntoIterator<Item = String>) -> Self {
        Self { known: names.into_iter().collect(), reached: BTreeSet::new() }
    }
}

/// What a search has reached.
#[derive(Default)]
pub struct Coverage {
    /// The rules, and which have fired.
    pub rules: Tally,
    /// The zones, and which have been entered by anything.
    pub zones: Tally,
    /// The loose things with `grab`, and which have been picked up.
    pub objects: Tally,
    /// The ways in which the game can end.
    pub endings: Tally,
    /// For each ending that has been reached, the fewest steps that have led there.
    pub ways_to_end: BTreeMap<String, Vec<String>>,
    /// The squares of the ground that the player has been over, by their column and row.
    squares: BTreeSet<[i32; 2]>,
}

/// The word by which a trace shows `value`.
fn word(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|value| Some(value.as_str()?.to_owned()))
        .unwrap_or_default()
}

impl Coverage {
    /// The width of a square of [`Self::visited_squares`], in metres.
    pub const SQUARE_SIZE: f32 = 0.25;

    /// Lists what there is to reach in the scene of `start`.
    pub(super) fn of_scene(start: &Sim) -> Self {
        let scene = start.scene();
        let names = |is_listed: fn(&Prefab) -> bool| {
            Tally::of(
                scene
                    .prefabs
                    .iter()
                    .filter(|prefab| is_listed(prefab))
                    .map(|prefab| prefab.name.clone()),
            )
        };
        let rules = scene.section::<Rules>();
        // A game that ends by its own code, and not by rules, does not say how it can.
        let usual_endings = [Outcome::Won, Outcome::Lost]
            .into_iter()
            .filter(|_| rules.is_none() && start.phase().is_some());
        Self {
            rules: Tally::of(
                rules.into_iter().flat_map(|rules| &rules.all).map(|rule| rule.name.clone()),
            ),
            zones: names(|prefab| prefab.has::<Zone>()),
            objects: names(|prefab| prefab.has::<Grab>() && !has_joint(prefab)),
            endings: Tally::of(
                rules.into_iter().flat_map(Rules::endings).chain(usual_endings).map(word),
            ),
            ..Self::default()
        }
    }

    /// Notes the tick that `sim` has just run.
    pub(super) fn observe(&mut self, sim: &Sim) {
        let events = sim.events();
        self.rules.reached.extend(events.of().map(|Fired { rule }| rule.to_string()));
        // What a zone holds from the start has not entered it, but the player is there.
        let entries =
            events.of::<Entered>().filter(|entered| sim.age() > 1 || entered.other == Id::PLAYER);
        self.zones.reached.extend(entries.map(|entered| name_of(sim, entered.id).to_owned()));
        let taken = events.of::<Grabbed>().filter(|grabbed| !is_jointed(sim.world(), grabbed.id));
        self.objects.reached.extend(taken.map(|grabbed| name_of(sim, grabbed.id).to_owned()));
        if sim.has_just_ended() {
            self.endings.reached.extend(sim.phase());
        }
        let square = sim.world().pose(Id::PLAYER).pos.xz() / Self::SQUARE_SIZE;
        self.squares.insert(square.floor().as_ivec2().into());
    }

    /// Adds what one move has reached. `path` has the steps from the start to the end of that move.
    pub(super) fn add(&mut self, other: Self, path: &[Attempt]) {
        let written = || path.iter().map(Attempt::to_string).collect();
        for ending in &other.endings.reached {
            let way = self.ways_to_end.entry(ending.clone()).or_insert_with(written);
            if path.len() < way.len() {
                *way = written();
            }
        }
        for (own, theirs) in [
            (&mut self.rules, other.rules),
            (&mut self.zones, other.zones),
            (&mut self.objects, other.objects),
            (&mut self.endings, other.endings),
        ] {
            own.reached.extend(theirs.reached.into_iter().filter(|name| !name.is_empty()));
        }
        self.squares.extend(other.squares);
    }

    /// The corner with the lowest x and z of each square that the player has been over.
    pub fn visited_squares(&self) -> impl Iterator<Item = Vec2> + Clone {
        self.squares.iter().map(|&square| glam::IVec2::from(square).as_vec2() * Self::SQUARE_SIZE)
    }
}
