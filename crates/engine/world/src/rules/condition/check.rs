//! Evaluates a condition against the world at one tick.

use std::fmt::Arguments;

use glam::{EulerRot, Quat, Vec3};
use serde::Serialize;

use super::bounds::Bounds;
use super::event::EventCount;
use super::json::with_json;
use super::keys::CONDITION;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::activity::State;
use crate::math::{rotation_between, turn_between};
use crate::rules::zone::Zone;
use crate::{Id, Pose, PrefabId, Scene, Scratch, World};

/// The keys of [`Check::Angle`], by its `index`.
pub(crate) const ANGLES: [&str; 3] =
    [CONDITION.yaw.name, CONDITION.pitch.name, CONDITION.roll.name];
/// The keys of [`Check::Material`], by its `index`.
pub(crate) const MATERIAL: [&str; 3] =
    [CONDITION.mass.name, CONDITION.friction.name, CONDITION.bounce.name];

/// The checks of one table, which must hold together.
#[derive(Debug, Clone, Serialize)]
pub struct Condition {
    /// The entities to check. At least one must exist, and every one must pass.
    pub(crate) entity: Option<Selector>,
    /// The checks of the world's state at the current tick.
    pub(crate) checks: Vec<Check>,
    /// A count of events over a span of ticks. The caller keeps the count.
    pub events: Option<EventCount>,
}

/// One key of a condition. docs/testing.md describes each.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Check {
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

/// A callback that is given a description of what was found when a check fails.
type OnMismatch<'a> = &'a mut dyn FnMut(Arguments<'_>);

/// Returns `holds`. If it is false, this first calls `on_mismatch` with `found`, which describes
/// the actual value for a failure message.
fn require(holds: bool, on_mismatch: OnMismatch<'_>, found: Arguments<'_>) -> bool {
    if !holds {
        on_mismatch(found);
    }
    holds
}

impl Condition {
    /// Resolves every name and kind in the condition to the prefabs of `scene`, as in its main file.
    pub fn bind(&mut self, scene: &Scene) {
        for (_, selector) in self.selectors() {
            selector.bind(scene);
        }
    }

    /// A copy of the condition that is [bound](Self::bind) to `scene`.
    pub fn bound_to(&self, scene: &Scene) -> Self {
        let mut copy = self.clone();
        copy.bind(scene);
        copy
    }

    /// Every selector (a word that names entities) in the condition, each with the key that it is
    /// written under. They come from `entity`, from the checks, and from the event filter.
    pub fn selectors(&mut self) -> impl Iterator<Item = (&'static str, &mut Selector)> {
        let checked = self.checks.iter_mut().filter_map(|check| match check {
            Check::Distance { to, .. } => Some(("to", to)),
            Check::Inside(zone) => Some(("inside", zone)),
            _ => None,
        });

        // An event filter's parties are the entities that must take part in the event.
        let parties = self.events.iter_mut().flat_map(|events| &mut events.filter.parties);
        let parties = parties.map(|(key, selector)| (key.unwrap_or("entity"), selector));
        self.entity.iter_mut().map(|selector| ("entity", selector)).chain(checked).chain(parties)
    }

    /// Transforms the condition's positions and angles from `frame` to the world. The frame must
    /// have no pitch or roll.
    pub(crate) fn move_into(&mut self, frame: Pose) {
        for check in &mut self.checks {
            match check {
                Check::Pos { pos, .. } => *pos = frame.transform(*pos),
                // Angle 0 is the yaw. Turning the frame changes neither pitch nor roll.
                Check::Angle { index: 0, degrees, .. } => *degrees += frame.yaw().to_degrees(),
                Check::Rotation { quat, .. } => *quat = frame.rot * *quat,
                _ => {}
            }
        }
    }

    /// Whether every check holds. The count of events is not considered.
    pub fn holds(&self, world: &World, scene: &Scene) -> bool {
        self.checks.iter().all(|check| self.evaluate(check, world, scene, &mut |_| {}))
    }

    /// Describes the first check that fails, as what was expected and what was found.
    pub fn first_failure(&self, world: &World, scene: &Scene) -> Option<(String, String)> {
        let mut found = String::new();
        let mut record = |description: Arguments<'_>| found = description.to_string();
        let failed =
            self.checks.iter().find(|check| !self.evaluate(check, world, scene, &mut record))?;
        let subject = self.entity.as_ref().map_or("", |entity| &entity.word);
        Some((failed.describe(subject), found))
    }

    /// Whether one check holds. If it does not, `on_mismatch` is given a description of what was
    /// found instead.
    fn evaluate(
        &self,
        check: &Check,
        world: &World,
        scene: &Scene,
        on_mismatch: OnMismatch<'_>,
    ) -> bool {
        match check {
            Check::Count(bounds) => {
                let prefabs = self.entity.iter().flat_map(Selector::prefabs);
                let count: usize = prefabs.map(|&prefab| world.instances(prefab).len()).sum();
                require(bounds.contains(count as f32), on_mismatch, format_args!("{count}"))
            }
            Check::Game(name, wanted) => match scene.registry.read_status(name, world, scene) {
                Some(value) => with_json(&value, |json| wanted.matches(json, on_mismatch)),
                None => require(false, on_mismatch, format_args!("this scene has no such thing")),
            },
            _ => self.evaluate_for_each_entity(check, world, scene, on_mismatch),
        }
    }

    /// Whether there is at least one selected entity, and `check` holds for every one.
    fn evaluate_for_each_entity(
        &self,
        check: &Check,
        world: &World,
        scene: &Scene,
        on_mismatch: OnMismatch<'_>,
    ) -> bool {
        let mut distance_targets = Scratch::default();
        // `nearest_distance` needs the targets sorted by X. They are sorted once for all entities.
        if let Check::Distance { to, .. } = check {
            distance_targets.extend(to.find(world));
            distance_targets.sort_unstable_by(|(_, a), (_, b)| a.pos.x.total_cmp(&b.pos.x));
        }

        let entities = || self.entity.iter().flat_map(|selector| selector.find(world));
        require(entities().next().is_some(), on_mismatch, format_args!("there is none"))
            && entities().all(|(id, pose)| {
                let with_id =
                    &mut |found: Arguments<'_>| on_mismatch(format_args!("{found} (id {})", id.0));
                check.holds_for((id, pose), world, scene, &distance_targets, with_id)
            })
    }
}

impl Check {
    /// Whether the check holds for one entity. If it does not, `on_mismatch` is given a description
    /// of what was found instead.
    ///
    /// `others` is used only by a distance check. It holds the entities to measure to, sorted by X.
    fn holds_for(
        &self,
        (id, pose): (Id, Pose),
        world: &World,
        scene: &Scene,
        others: &[(Id, Pose)],
        on_mismatch: OnMismatch<'_>,
    ) -> bool {
        match self {
            &Self::Pos { pos, within } => {
                let error = pose.pos.distance(pos);
                require(
                    error <= within,
                    on_mismatch,
                    format_args!("{:.3}, {error:.3} m off", pose.pos),
                )
            }
            &Self::Angle { index, degrees, within } => {
                let (_, pitch, roll) = pose.rot.to_euler(EulerRot::YXZ);
                let found = [pose.yaw(), pitch, roll][index];
                let error = turn_between(degrees.to_radians(), found).abs().to_degrees();
                require(error <= within, on_mismatch, format_args!("{:.2}", found.to_degrees()))
            }
            &Self::Rotation { quat, within } => {
                let error = rotation_between(quat, pose.rot).length().to_degrees();
                require(
                    error <= within,
                    on_mismatch,
                    format_args!("{:.3}, {error:.2}° off", pose.rot),
                )
            }
            &Self::Material { index, bounds } => match material_property(id, index, world, scene) {
                Some(found) => {
                    require(bounds.contains(found), on_mismatch, format_args!("{found}"))
                }
                None => require(false, on_mismatch, format_args!("it has none")),
            },
            Self::Distance { to, metres } => match nearest_distance(others, (id, pose)) {
                Some(found) => {
                    require(metres.contains(found), on_mismatch, format_args!("{found:.3} m"))
                }
                None => require(false, on_mismatch, format_args!("there is no {:?}", to.word)),
            },
            Self::Inside(zones) => {
                let contains_entity = |zone| {
                    world
                        .read::<Zone>(zone)
                        .is_some_and(|zone| zone.inside.binary_search(&id).is_ok())
                };
                require(
                    zones.ids(world).any(contains_entity),
                    on_mismatch,
                    format_args!("it is at {:.3}", pose.pos),
                )
            }
            &Self::State(state) => {
                let found = world.activity(id).state;
                require(found == state, on_mismatch, format_args!("{found}"))
            }
            Self::Component(name, wanted) => {
                component_matches(id, name, wanted, world, scene, on_mismatch)
            }
            // These are not checks of one entity, and `Condition::evaluate` has handled them.
            Self::Count(_) | Self::Game(..) => true,
        }
    }

    /// Says what the check expects of the entities called `name`, for a failure message.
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

/// The mass (`index` 0), friction (1) or bounce (2) of an entity's body, in the order of
/// [`MATERIAL`]. `None` if the entity has no body, or for the mass of a body that is not dynamic.
fn material_property(id: Id, index: usize, world: &World, scene: &Scene) -> Option<f32> {
    let prefab = world.get::<PrefabId>(id)?;
    let material = world.material(id, scene.prefabs[prefab.0].material)?;
    [material.mass, Some(material.friction), Some(material.bounce)][index]
}

/// Whether an entity's component called `name` matches `wanted`. A flag asks only whether the entity
/// has the component.
fn component_matches(
    id: Id,
    name: &str,
    wanted: &Pattern,
    world: &World,
    scene: &Scene,
    on_mismatch: OnMismatch<'_>,
) -> bool {
    if let &Pattern::Flag(must_have) = wanted {
        let has = scene.registry.read_component(world, id, name, |_| ()).is_some();
        let amount = if has { "one" } else { "none" };
        return require(has == must_have, on_mismatch, format_args!("it has {amount}"));
    }

    let matches = |component: &dyn erased_serde::Serialize| {
        with_json(component, |json| wanted.matches(json, on_mismatch))
    };
    let matched = scene.registry.read_component(world, id, name, matches);
    matched.unwrap_or_else(|| require(false, on_mismatch, format_args!("it has none")))
}

/// The horizontal distance in metres from `entity` to the nearest of `others`, apart from itself.
///
/// `others` is sorted by X. The search runs outwards along X and stops as soon as nothing nearer is
/// possible, so that a horde can be checked against itself cheaply.
fn nearest_distance(others: &[(Id, Pose)], entity: (Id, Pose)) -> Option<f32> {
    let (_, pose) = entity;
    let spot = pose.spot();
    let (before, after) =
        others.split_at(others.partition_point(|(_, other)| other.pos.x < spot.x));

    let mut best = f32::INFINITY;
    let mut search = |side: &mut dyn Iterator<Item = &(Id, Pose)>| {
        for &(id, other) in side {
            if (id, other) != entity {
                best = best.min(other.spot().distance(spot));
            }
            let could_find_nearer = (other.pos.x - spot.x).abs() < best;
            if !could_find_nearer {
                break;
            }
        }
    };
    search(&mut after.iter());
    search(&mut before.iter().rev());
    best.is_finite().then_some(best)
}
