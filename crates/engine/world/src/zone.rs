//! Zones: unseen volumes that stop nothing, and report what comes and goes.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::prefab::{Kind, Prefab};
use crate::space::{Body, Category, Mask, Motion, Nearby, Outline, Shape, Solid};
use crate::{Events, Id, Pose, PrefabId, Previous, Registry, Scene, Scratch, Tick, World};

/// Metres that a thing must be in to have entered, and out to have left. So one that rests against
/// a zone, or on its edge, does neither over and over.
const LEEWAY: [f32; 2] = [-0.0005, 0.02];

/// The component of a zone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Zone {
    /// All that moves and overlaps it, in id order.
    pub inside: Vec<Id>,
}

/// The event of something coming to overlap a zone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    /// The zone.
    pub id: Id,
    /// What came.
    pub other: Id,
}

/// The event of something leaving a zone, or being removed while in it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Exited {
    /// The zone.
    pub id: Id,
    /// What left.
    pub other: Id,
}

pub(crate) fn register(game: &mut Registry) {
    fn is_a_party(it: &Prefab) -> bool {
        it.has::<Zone>() || can_enter(it)
    }
    game.runtime_component::<Zone>("zone").traced().only_on(Prefab::has::<Zone>);
    game.event_of::<Entered>("entered", is_a_party).event_of::<Exited>("exited", is_a_party);
    game.event_needs("entered", Scene::has::<Zone>).event_needs("exited", Scene::has::<Zone>);
    game.kind("zone", || {
        let volume = Kind::solid(Category::TARGET, [1.0; 3]).with(Zone::default());
        volume.changed(|it| (it.motion, it.look.visible, it.look.shadow) = (None, false, false))
    });
}

/// Whether zones notice entities of `prefab`.
pub fn can_enter(prefab: &Prefab) -> bool {
    !prefab.has::<Zone>()
        && match prefab.motion {
            Some(motion) => motion != Motion::Fixed,
            None => prefab.has_state || prefab.is_unlisted,
        }
}

/// Whether an entity of `other` that starts at `pose` would be in a zone of `zone`.
pub(crate) fn would_hold(zone: &Prefab, other: &Prefab, pose: Pose) -> bool {
    gap(&volume(Id(0), zone, zone.pose), &volume(Id(0), other, pose)) < LEEWAY[0]
}

fn volume(id: Id, &Prefab { shape, size, .. }: &Prefab, pose: Pose) -> Solid {
    let (category, blocked_by) = (Category::TARGET, Mask::NONE);
    Solid::new(
        id,
        Body { shape, size, motion: Motion::Dynamic, category, blocked_by, rigid: None },
        pose,
    )
}

/// Negative where they overlap.
fn gap(zone: &Solid, other: &Solid) -> f32 {
    if zone.body.shape != Shape::Ball {
        let apart = (other.bottom - zone.top).max(zone.bottom - other.top);
        return zone.outline.gap_to(&other.outline).distance.max(apart);
    }
    let height = zone.bottom.midpoint(zone.top);
    let across = other.outline.distance_to(zone.outline.centre).max(0.0);
    let up = height - height.clamp(other.bottom, other.top);
    (across * across + up * up).sqrt() - zone.outline.radius
}

/// Whether it went through in this tick, as a fast ball does through a thin hoop.
fn has_crossed(zone: &Solid, other: &Solid, motion: Vec3) -> bool {
    const MOST_STEPS: f32 = 64.0;
    let thinnest = (other.body.size + zone.body.size).min_element();
    let steps = (motion.length() * 2.0 / thinnest).min(MOST_STEPS) as u32;
    (1..steps).any(|step| {
        let back = motion * step as f32 / steps as f32;
        let outline = Outline { centre: other.outline.centre - back.xz(), ..other.outline };
        let (bottom, top) = (other.bottom - back.y, other.top - back.y);
        gap(zone, &Solid { outline, bottom, top, ..*other }) < LEEWAY[0]
    })
}

#[derive(Default)]
struct Movers(Nearby);

pub(crate) fn step(Tick { world, scene, events, .. }: &mut Tick<'_>) {
    let zones = world.those::<&Zone>(|_| true);
    if zones.is_empty() {
        return;
    }
    let mut movers = Scratch::default();
    for (&id, &PrefabId(prefab), &pose, before) in
        world.query::<(&Id, &PrefabId, &Pose, &Previous)>().without::<&Zone>().iter()
    {
        let prefab = &scene.prefabs[prefab];
        if prefab.motion != Some(Motion::Fixed) {
            let solid = world.solid(id).unwrap_or_else(|| volume(id, prefab, pose));
            let motion = pose.pos - before.0.pos;
            movers.push((solid.outline.reach() + motion.length() + LEEWAY[1], solid, motion));
        }
    }
    movers.sort_unstable_by_key(|it| it.1.id);
    let mut nearby = std::mem::take(&mut world.cache::<Movers>().0);
    nearby.refill(movers.iter().map(|it| (it.1.outline.centre, it.0)));

    for id in zones {
        let Some(PrefabId(prefab)) = world.get(id) else { continue };
        let zone = volume(id, &scene.prefabs[prefab], world.pose(id));
        let (centre, reach) = (zone.outline.centre, zone.outline.reach());
        world.update(id, |Zone { inside }: &mut Zone| {
            let was_in = |other| inside.binary_search(&other).is_ok();
            let is_in = |(_, other, motion): &&(f32, Solid, Vec3)| match was_in(other.id) {
                true => gap(&zone, other) < LEEWAY[1],
                false => gap(&zone, other) < LEEWAY[0] || has_crossed(&zone, other, *motion),
            };
            let near = nearby.find(centre, reach).into_iter().map(|it| &movers[it]);
            let now: Scratch<_> = near.filter(is_in).map(|it| it.1.id).collect();
            let left = inside.iter().filter(|it| now.binary_search(it).is_err());
            events.extend(left.map(|&other| Exited { id, other }));
            events
                .extend(now.iter().filter(|&&it| !was_in(it)).map(|&other| Entered { id, other }));
            inside.clone_from(&now);
        });
    }
    *world.cache() = Movers(nearby);
}

/// Call it for what is removed after the zones' step, while it is still known what that was.
pub(crate) fn forget(world: &mut World, other: Id, events: &mut Events) {
    for id in world.those::<&Zone>(|it| it.inside.binary_search(&other).is_ok()) {
        world.update(id, |zone: &mut Zone| zone.inside.retain(|&it| it != other));
        events.push(Exited { id, other });
    }
}
