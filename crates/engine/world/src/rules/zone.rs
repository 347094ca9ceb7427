//! Zones: invisible trigger volumes. They block nothing, and report the entities that enter and
//! leave.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::math::lift;
use crate::player::Intent;
use crate::player::hands::{Hold, Side};
use crate::player::teleport::Route;
use crate::scene::{Kind, Prefab};
use crate::space::{Body, Category, Mask, Motion, Nearby, Outline, Shape, Solid};
use crate::{Events, Id, Pose, PrefabId, Previous, Registry, Scene, Scratch, Tick, World};

/// An entity enters a zone when the gap between them falls below this many metres. It is negative,
/// so they must overlap slightly.
const ENTER_GAP: f32 = -0.0005;
/// An entity leaves a zone when the gap reaches this many metres. The hysteresis stops an entity
/// that rests on a zone's boundary from entering and leaving over and over.
const EXIT_GAP: f32 = 0.02;

/// The component that makes an entity a zone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Zone {
    /// The movable entities that overlap the zone, sorted by id.
    pub inside: Vec<Id>,
}

/// Which of the player's hands are in a zone that notices them, indexed by [`Side`].
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct HandsInside([bool; 2]);

/// The event sent when an entity starts to overlap a zone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    /// The zone.
    pub id: Id,
    /// The entity that entered.
    pub other: Id,
    /// The hand, if only a hand of the player entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand: Option<Side>,
}

/// The event sent when an entity leaves a zone, or is despawned inside it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Exited {
    /// The zone.
    pub id: Id,
    /// The entity that left.
    pub other: Id,
    /// The hand, if only a hand of the player left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand: Option<Side>,
}

impl Zone {
    fn contains(&self, id: Id) -> bool {
        self.inside.binary_search(&id).is_ok()
    }
}

/// Registers the `Zone` component, the `entered` and `exited` events, and the `zone` kind, which is
/// an invisible 1 m cube with no body.
pub(crate) fn register(game: &mut Registry) {
    fn can_be_in_event(prefab: &Prefab) -> bool {
        prefab.has::<Zone>() || can_enter(prefab)
    }

    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.runtime_component::<Zone>("zone").traced().only_on(Prefab::has::<Zone>);
    game.runtime_component::<HandsInside>("hands_inside");

    game.event_of::<Entered>("entered", can_be_in_event);
    game.event_of::<Exited>("exited", can_be_in_event);
    game.event_needs("entered", Scene::has::<Zone>);
    game.event_needs("exited", Scene::has::<Zone>);

    game.kind("zone", || {
        let volume = Kind::solid(Category::TARGET, [1.0; 3]).with(Zone::default());
        volume.changed(|prefab| {
            prefab.motion = None;
            prefab.look.visible = false;
            prefab.look.shadow = false;
        })
    });
}

/// Returns whether zones detect entities of `prefab`. They ignore fixed scenery and other zones.
pub(crate) fn can_enter(prefab: &Prefab) -> bool {
    if prefab.has::<Zone>() {
        return false;
    }
    match prefab.motion {
        Some(motion) => motion != Motion::Fixed,
        // An entity with no body is detected only if it is more than a fixed decoration: a
        // component gives it a state, or the game's systems spawn it.
        None => prefab.has_state || prefab.is_unlisted,
    }
}

/// Returns whether an entity of the prefab `other`, spawned at `pose`, would start inside `zone`.
pub(crate) fn would_contain(zone: &Prefab, other: &Prefab, pose: Pose) -> bool {
    // The ids are placeholders, since `gap` uses only the shapes.
    gap(&volume(Id(0), zone, zone.pose), &volume(Id(0), other, pose)) < ENTER_GAP
}

/// Returns a prefab's shape at `pose`, for an entity that may have no physics body.
fn volume(id: Id, prefab: &Prefab, pose: Pose) -> Solid {
    // Only the shape and the size matter. The other fields are placeholders.
    let body = Body {
        shape: prefab.shape,
        size: prefab.size,
        motion: Motion::Dynamic,
        category: Category::TARGET,
        blocked_by: Mask::NONE,
        rigid: None,
    };
    Solid::new(id, body, pose)
}

/// Returns the distance in metres between a zone and a solid. It is negative if they overlap.
fn gap(zone: &Solid, other: &Solid) -> f32 {
    if zone.body.shape == Shape::Ball {
        // Measure from the ball's centre to the nearest point of `other`, and subtract the radius.
        let centre_y = zone.bottom.midpoint(zone.top);
        let horizontal = other.outline.distance_to(zone.outline.centre).max(0.0);
        let vertical = centre_y - centre_y.clamp(other.bottom, other.top);
        (horizontal * horizontal + vertical * vertical).sqrt() - zone.outline.radius
    } else {
        // Upright shapes overlap only if both gaps are negative, so the larger gap decides.
        let vertical = (other.bottom - zone.top).max(zone.bottom - other.top);
        zone.outline.gap_to(&other.outline).distance.max(vertical)
    }
}

/// An entity that zones can detect.
struct Candidate {
    solid: Solid,
    /// How far the entity moved in this tick.
    motion: Vec3,
    /// The broad-phase radius in metres, which covers the entity's whole path in this tick.
    search_radius: f32,
}

impl Candidate {
    /// Whether the entity counts as inside `zone` in this tick, given whether it did in the last
    /// one.
    fn is_inside(&self, zone: &Solid, was_inside: bool) -> bool {
        if was_inside {
            gap(zone, &self.solid) < EXIT_GAP
        } else {
            gap(zone, &self.solid) < ENTER_GAP || self.has_passed_through(zone)
        }
    }

    /// Whether the entity overlapped `zone` at some point along its path in this tick. Testing
    /// points along the path catches tunnelling, such as a fast ball passing through a thin hoop.
    fn has_passed_through(&self, zone: &Solid) -> bool {
        const MAX_STEPS: f32 = 64.0;

        let solid = &self.solid;
        let thinnest = (solid.body.size + zone.body.size).min_element();
        // An entity that crosses the zone overlaps it for at least about `thinnest` metres. Test
        // twice in that distance, so that no crossing is missed.
        let steps = (self.motion.length() * 2.0 / thinnest).min(MAX_STEPS) as u32;

        (1..steps).any(|step| {
            let rewind = self.motion * step as f32 / steps as f32;
            // This is the entity's shape, moved back along its path by `rewind`.
            let earlier = Solid {
                outline: Outline { centre: solid.outline.centre - rewind.xz(), ..solid.outline },
                bottom: solid.bottom - rewind.y,
                top: solid.top - rewind.y,
                ..*solid
            };
            gap(zone, &earlier) < ENTER_GAP
        })
    }
}

/// The spatial index of the candidates. It is cached only to reuse its memory.
#[derive(Default)]
struct CandidateIndex(Nearby);

/// Updates each zone's list of entities, and sends [`Entered`] and [`Exited`] events.
pub(crate) fn step(Tick { world, scene, intent, events, .. }: &mut Tick<'_>) {
    let zones = world.ids_where::<&Zone>(|_| true);
    // This runs even if there are no zones, because it also empties the teleport's route.
    let passed = zones_passed_by_teleport(world, scene, &zones);
    if zones.is_empty() {
        return;
    }
    for &id in passed.iter() {
        enter(world, id, Id::PLAYER, events);
    }

    // Put every entity that zones can detect in a spatial index, so that each zone tests only the
    // entities near it. The index is taken from the cache to reuse its memory.
    let candidates = candidates(world, scene);
    let mut index = std::mem::take(&mut world.cache::<CandidateIndex>().0);
    index.refill(
        candidates
            .iter()
            .map(|candidate| (candidate.solid.outline.centre, candidate.search_radius)),
    );

    for id in zones {
        let Some(PrefabId(prefab)) = world.get(id) else { continue };
        let zone_volume = volume(id, &scene.prefabs[prefab], world.pose(id));

        world.update(id, |zone: &mut Zone| {
            let nearby =
                index.find(zone_volume.outline.centre, zone_volume.outline.bounding_radius());
            let mut inside: Scratch<Id> = nearby
                .into_iter()
                .map(|position| &candidates[position])
                .filter(|other| other.is_inside(&zone_volume, zone.contains(other.solid.id)))
                .map(|other| other.solid.id)
                .collect();

            // Like a fast ball, a player who has teleported through a zone is in it for one tick.
            if passed.contains(&id)
                && let Err(index) = inside.binary_search(&Id::PLAYER)
            {
                inside.insert(index, Id::PLAYER);
            }
            report_changes(id, &zone.inside, &inside, events);
            zone.inside.clone_from(&inside);
        });
        if scene.prefabs[prefab].notices_hands {
            notice_hands(world, &zone_volume, intent, events);
        }
    }

    *world.cache() = CandidateIndex(index);
}

/// Sends [`Entered`] and [`Exited`] for each hand whose fingertip or fist has entered or left `zone`.
/// A hand that has lost tracking stays as it was.
fn notice_hands(world: &mut World, zone: &Solid, intent: &Intent, events: &mut Events) {
    let id = zone.id;
    let HandsInside(mut inside) = world.get(id).unwrap_or_default();
    for (side, fingertip) in [(Side::Left, intent.left), (Side::Right, intent.right)] {
        // A player with no tracked hand has one in front of their head.
        let is_by_head = side == Side::Right && intent.aiming_hand.is_none();
        let points = if is_by_head {
            [Some(Hold::virtual_hand(intent.head).pos), None]
        } else {
            [fingertip.map(|pose| pose.pos), intent.hold_points[side as usize]]
        };
        let gaps = points.into_iter().flatten().map(|point| gap_to_point(zone, point));
        let Some(gap) = gaps.reduce(f32::min) else { continue };

        let was_inside = inside[side as usize];
        let is_inside = gap < if was_inside { EXIT_GAP } else { 0.0 };
        inside[side as usize] = is_inside;
        if is_inside && !was_inside {
            events.push(Entered { id, other: Id::PLAYER, hand: Some(side) });
        } else if was_inside && !is_inside {
            events.push(Exited { id, other: Id::PLAYER, hand: Some(side) });
        }
    }
    world.set(id, HandsInside(inside));
}

/// The distance in metres from a zone to `point`. It is negative inside the zone.
fn gap_to_point(zone: &Solid, point: Vec3) -> f32 {
    if zone.body.shape == Shape::Ball {
        point.distance(lift(zone.outline.centre, zone.bottom.midpoint(zone.top)))
            - zone.outline.radius
    } else {
        let vertical = (point.y - zone.top).max(zone.bottom - point.y);
        zone.outline.distance_to(point.xz()).max(vertical)
    }
}

/// Finds the `zones` that the player passed through in this tick's teleport, in the order that they
/// were met. Zones that the player was already in are left out.
///
/// The teleport leaves the points along its way in the [`Route`] cache. This function tests the
/// player's body at each point, and leaves the route empty.
fn zones_passed_by_teleport(world: &mut World, scene: &Scene, zones: &[Id]) -> Scratch<Id> {
    let Route(mut route) = std::mem::take(world.cache());
    let mut passed = Scratch::default();
    for feet in route.drain(..) {
        let player =
            Solid::new(Id::PLAYER, world.player_body().body, Pose { pos: feet, ..Pose::IDENTITY });
        for &id in zones {
            let Some(PrefabId(prefab)) = world.get(id) else { continue };
            let was_outside = world.read::<Zone>(id).is_some_and(|zone| !zone.contains(Id::PLAYER));
            let zone = volume(id, &scene.prefabs[prefab], world.pose(id));
            if was_outside && gap(&zone, &player) < ENTER_GAP && !passed.contains(&id) {
                passed.push(id);
            }
        }
    }
    *world.cache() = Route(route);
    passed
}

/// Puts `other` into the zone `id`, and sends [`Entered`].
fn enter(world: &mut World, id: Id, other: Id, events: &mut Events) {
    world.update(id, |zone: &mut Zone| {
        if let Err(index) = zone.inside.binary_search(&other) {
            zone.inside.insert(index, other);
            events.push(Entered { id, other, hand: None });
        }
    });
}

/// Returns every entity that zones can detect, sorted by id.
fn candidates(world: &World, scene: &Scene) -> Scratch<Candidate> {
    let mut candidates: Scratch<Candidate> = Scratch::default();
    for (&id, &PrefabId(prefab), &pose, Previous(previous)) in
        world.query::<(&Id, &PrefabId, &Pose, &Previous)>().without::<&Zone>().iter()
    {
        let prefab = &scene.prefabs[prefab];
        if prefab.motion != Some(Motion::Fixed) {
            let solid = world.solid(id).unwrap_or_else(|| volume(id, prefab, pose));
            let motion = pose.pos - previous.pos;
            let search_radius = solid.outline.bounding_radius() + motion.length() + EXIT_GAP;
            candidates.push(Candidate { solid, motion, search_radius });
        }
    }
    candidates.sort_unstable_by_key(|candidate| candidate.solid.id);
    candidates
}

/// Sends the exits, and then the entries, that turn `before` into `after`. Both lists are sorted.
fn report_changes(zone: Id, before: &[Id], after: &[Id], events: &mut Events) {
    for &other in before {
        if after.binary_search(&other).is_err() {
            events.push(Exited { id: zone, other, hand: None });
        }
    }
    for &other in after {
        if before.binary_search(&other).is_err() {
            events.push(Entered { id: zone, other, hand: None });
        }
    }
}

/// Removes `other` from every zone, and sends [`Exited`] events.
///
/// Call this for an entity that is despawned after [`step`] has run. The events are then sent in
/// the same tick, while the entity's prefab can still be looked up.
pub(crate) fn exit_all(world: &mut World, other: Id, events: &mut Events) {
    for id in world.ids_where::<&Zone>(|zone| zone.contains(other)) {
        world.update(id, |zone: &mut Zone| zone.inside.retain(|&inside| inside != other));
        events.push(Exited { id, other, hand: None });
    }
}
