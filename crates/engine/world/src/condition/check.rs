//! What a condition asks of the world at one tick.

use std::fmt::Arguments;

use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::Serialize;

use super::bounds::Bounds;
use super::event::EventCount;
use super::json::with_json;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::activity::State;
use crate::math::{rotation_between, turn_between};
use crate::zone::Zone;
use crate::{Id, Pose, PrefabId, Scene, Scratch, World};

/// The keys of [`Check::Angle`].
pub const ANGLES: [&str; 3] = ["yaw", "pitch", "roll"];
/// The keys of [`Check::Material`].
pub const MATERIAL: [&str; 3] = ["mass", "friction", "bounce"];

/// The checks of one table, which must hold together.
#[derive(Debug, Clone, Serialize)]
pub struct Condition {
    /// What they are of. Every match must pass, and there must be one.
    pub entity: Option<Selector>,
    /// Those of the present tick.
    pub checks: Vec<Check>,
    /// That of a span of ticks, which its user keeps the count for.
    pub events: Option<EventCount>,
}

/// One key of a condition. docs/testing.md has the meaning of each.
#[derive(Debug, Clone, Serialize)]
#[expect(missing_docs, reason = "they are named as in files")]
pub enum Check {
    Pos { pos: Vec3, within: f32 },
    Angle { index: usize, degrees: f32, within: f32 },
    Rotation { quat: Quat, within: f32 },
    Material { index: usize, bounds: Bounds },
    Distance { to: Selector, metres: Bounds },
    Inside(Selector),
    State(State),
    Count(Bounds),
    Game(&'static str, Pattern),
    Component(&'static str, Pattern),
}

/// Hears of what was found where a check does not hold.
type Miss<'a> = &'a mut dyn FnMut(Arguments<'_>);

fn require(holds: bool, miss: Miss<'_>, found: Arguments<'_>) -> bool {
    if !holds {
        miss(found);
    }
    holds
}

impl Condition {
    /// Each word in it that names entities, with its key.
    pub fn selectors(&mut self) -> impl Iterator<Item = (&'static str, &mut Selector)> {
        let checked = self.checks.iter_mut().filter_map(|check| match check {
            Check::Distance { to, .. } => Some(("to", to)),
            Check::Inside(zone) => Some(("inside", zone)),
            _ => None,
        });
        let parties = self.events.iter_mut().flat_map(|it| &mut it.filter.parties);
        let parties = parties.map(|(key, it)| (key.unwrap_or("entity"), it));
        self.entity.iter_mut().map(|it| ("entity", it)).chain(checked).chain(parties)
    }

    /// Moves the places that it names from `frame`, which is level, into the world.
    pub(crate) fn move_into(&mut self, frame: Pose) {
        for check in &mut self.checks {
            match check {
                Check::Pos { pos, .. } => *pos = frame.transform(*pos),
                Check::Angle { index: 0, degrees, .. } => *degrees += frame.yaw().to_degrees(),
                Check::Rotation { quat, .. } => *quat = frame.rot * *quat,
                _ => {}
            }
        }
    }

    /// Whether all but its count of events holds.
    pub fn holds(&self, world: &World, scene: &Scene) -> bool {
        self.checks.iter().all(|check| self.check(check, world, scene, &mut |_| {}))
    }

    /// Of the first check that does not hold: what was expected, and what was found.
    pub fn first_miss(&self, world: &World, scene: &Scene) -> Option<(String, String)> {
        let mut found = String::new();
        let mut misses =
            |check: &&Check| !self.check(check, world, scene, &mut |it| found = it.to_string());
        let check = self.checks.iter().find(|it| misses(it))?;
        Some((check.describe(self.entity.as_ref().map_or("", |it| &it.word)), found))
    }

    fn check(&self, check: &Check, world: &World, scene: &Scene, miss: Miss<'_>) -> bool {
        let found = || self.entity.iter().flat_map(|it| it.find(world));
        let others: Scratch<_> = match check {
            Check::Count(count) => {
                let found = self
                    .entity
                    .iter()
                    .flat_map(Selector::prefabs)
                    .map(|&it| world.instances(it).len());
                let found: usize = found.sum();
                return require(count.hold(found as f32), miss, format_args!("{found}"));
            }
            Check::Game(name, wanted) => {
                return match scene.registry.read_status(name, world, scene) {
                    Some(value) => with_json(&value, |json| wanted.matches(json, miss)),
                    None => require(false, miss, format_args!("this scene has no such thing")),
                };
            }
            Check::Distance { to, .. } => {
                let mut others: Scratch<_> = to.find(world).collect();
                others.sort_unstable_by(|a, b| a.1.pos.x.total_cmp(&b.1.pos.x));
                others
            }
            _ => Scratch::default(),
        };
        require(found().next().is_some(), miss, format_args!("there is none"))
            && found().all(|(id, pose)| {
                let miss = &mut |it: Arguments<'_>| miss(format_args!("{it} (id {})", id.0));
                check.holds_of((id, pose), world, scene, &others, miss)
            })
    }
}

impl Check {
    /// `others` are what a distance is to, in the order of their X.
    fn holds_of(
        &self,
        (id, pose): (Id, Pose),
        world: &World,
        scene: &Scene,
        others: &[(Id, Pose)],
        miss: Miss<'_>,
    ) -> bool {
        match self {
            &Self::Pos { pos, within } => {
                let off = pose.pos.distance(pos);
                require(off <= within, miss, format_args!("{:.3}, {off:.3} m off", pose.pos))
            }
            &Self::Angle { index, degrees, within } => {
                let (_, pitch, roll) = pose.rot.to_euler(EulerRot::YXZ);
                let found = [pose.yaw(), pitch, roll][index];
                let off = turn_between(degrees.to_radians(), found).abs().to_degrees();
                require(off <= within, miss, format_args!("{:.2}", found.to_degrees()))
            }
            &Self::Rotation { quat, within } => {
                let off = rotation_between(quat, pose.rot).length().to_degrees();
                require(off <= within, miss, format_args!("{:.3}, {off:.2}° off", pose.rot))
            }
            &Self::Material { index, bounds } => {
                let material = world
                    .get(id)
                    .and_then(|PrefabId(it)| world.material(id, scene.prefabs[it].material));
                match material.and_then(|it| [it.mass, Some(it.friction), Some(it.bounce)][index]) {
                    Some(found) => require(bounds.hold(found), miss, format_args!("{found}")),
                    None => require(false, miss, format_args!("it has none")),
                }
            }
            Self::Distance { to, metres } => match nearest(others, (id, pose)) {
                Some(found) => require(metres.hold(found), miss, format_args!("{found:.3} m")),
                None => require(false, miss, format_args!("there is no {:?}", to.word)),
            },
            Self::Inside(zones) => {
                let holds = |zone| {
                    world.read::<Zone>(zone).is_some_and(|it| it.inside.binary_search(&id).is_ok())
                };
                require(zones.ids(world).any(holds), miss, format_args!("it is at {:.3}", pose.pos))
            }
            &Self::State(state) => {
                let found = world.activity(id).state;
                require(found == state, miss, format_args!("{found}"))
            }
            Self::Component(name, Pattern::Flag(wanted)) => {
                let has = scene.registry.read_component(world, id, name, |_| ()).is_some();
                require(
                    has == *wanted,
                    miss,
                    format_args!("it has {}", if has { "one" } else { "none" }),
                )
            }
            Self::Component(name, wanted) => {
                let matches = |it: &dyn erased_serde::Serialize| {
                    with_json(it, |json| wanted.matches(json, miss))
                };
                let matched = scene.registry.read_component(world, id, name, matches);
                matched.unwrap_or_else(|| require(false, miss, format_args!("it has none")))
            }
            Self::Count(_) | Self::Game(..) => true,
        }
    }

    fn describe(&self, name: &str) -> String {
        match self {
            Self::Pos { pos, within } => format!("{name:?} within {within} m of {pos}"),
            &Self::Angle { index, degrees, within } => {
                format!("{name:?} to have {} {degrees} ± {within}", ANGLES[index])
            }
            Self::Rotation { quat, within } => format!("{name:?} within {within}° of {quat}"),
            &Self::Material { index, bounds } => {
                format!("{name:?} to have a {} of {bounds}", MATERIAL[index])
            }
            Self::Distance { to, metres } => {
                format!("{name:?} to be {metres} m from {:?}", to.word)
            }
            Self::Inside(zone) => format!("{name:?} to be inside {:?}", zone.word),
            Self::State(state) => format!("{name:?} to be in state {state}"),
            Self::Count(count) => format!("{count} of {name:?}"),
            Self::Game(key, wanted) => format!("the game's `{key}` to be {wanted}"),
            Self::Component(key, Pattern::Flag(has)) => {
                format!("{name:?} to have {}`{key}`", if *has { "" } else { "no " })
            }
            Self::Component(key, Pattern::Fields(fields)) if fields.len() == 1 => {
                let (field, wanted) = &fields[0];
                format!("{name:?} to have `{key}`, and its `{field}` to be {wanted}")
            }
            Self::Component(key, wanted) => {
                format!("{name:?} to have `{key}`, and it to be {wanted}")
            }
        }
    }
}

/// Along the floor, to the nearest of `others` but itself. It looks outward along X, so that a horde
/// can be checked against itself.
fn nearest(others: &[(Id, Pose)], own: (Id, Pose)) -> Option<f32> {
    let (spot, mut best): (Vec2, _) = (own.1.spot(), f32::INFINITY);
    let (before, after) = others.split_at(others.partition_point(|it| it.1.pos.x < spot.x));
    let mut look = |other: &(Id, Pose)| {
        if *other != own {
            best = best.min(other.1.spot().distance(spot));
        }
        (other.1.pos.x - spot.x).abs() < best
    };
    after.iter().all(&mut look);
    before.iter().rev().all(&mut look);
    best.is_finite().then_some(best)
}
