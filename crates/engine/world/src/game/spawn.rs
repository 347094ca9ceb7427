//! Spawns entities from prefabs, and finds free places for prefabs that have a `spread`.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use hecs::EntityBuilder;

use crate::activity::{Activity, State};
use crate::input::{Player, teleport_player};
use crate::math::{lift, yaw_of};
use crate::scene::Prefab;
use crate::space::character_controller::Walker;
use crate::space::{Contacts, Mask, Motion, Outline, SOLE_FRACTION, Solid};
use crate::{Id, Pose, PrefabId, Previous, Random, Scene, Scratch, Start, Tick, World};

/// Randomly placed entities stay at least this many metres from the player.
const PLAYER_CLEARANCE: f32 = 1.2;
/// For this many attempts, a random place must have ground under it. After that any free place will
/// do, and the search area grows with each attempt.
const STRICT_ATTEMPTS: u32 = 150;

impl Tick<'_> {
    /// Spawns an entity at `pose`. Look the prefab up with [`Scene::find`]. To define a prefab that
    /// is only spawned this way, give it `count = 0` in the scene.
    pub fn spawn(&mut self, prefab: PrefabId, pose: Pose) -> Id {
        let id = Id(*self.next_id);
        *self.next_id += 1;
        self.spawn_again(id, prefab, pose);
        id
    }

    /// Spawns an entity under an id that was used before, replacing any entity that still has it.
    /// The player cannot be replaced, so [`Id::PLAYER`] is only moved to `pose`.
    pub fn spawn_again(&mut self, id: Id, prefab: PrefabId, pose: Pose) {
        if id == Id::PLAYER {
            teleport_player(self.world, pose);
            return;
        }
        self.world.despawn(id);
        instantiate(self.world, self.scene, id, prefab, pose, self.random);
    }

    /// Returns where the scene would spawn `prefab`: at its `pos`, or at a random free place within
    /// its `spread`.
    pub fn starting_pose(&mut self, prefab: PrefabId) -> Pose {
        starting_pose(self.world, &self.scene.prefabs[prefab.0], self.random)
    }

    /// Despawns every entity whose prefab is not marked with `stays`.
    pub fn clear_scene(&mut self) {
        let must_go = |&id: &Id| self.prefab(id).is_some_and(|prefab| !prefab.stays);
        for id in Vec::from_iter(self.world.ids().filter(must_go)) {
            self.world.despawn(id);
        }
    }

    /// Spawns each entity that the scene lists and the world lacks, with its original id.
    pub fn refill_scene(&mut self) {
        populate(self.world, self.scene, self.random);
    }
}

/// Spawns each entity that the scene lists and the world lacks.
pub(crate) fn populate(world: &mut World, scene: &Scene, random: &mut Random) {
    let mut missing: Vec<_> =
        scene.listed().filter(|&(id, _)| world.get::<PrefabId>(id).is_none()).collect();

    // The player comes first, then scenery, then movers. Within each group, randomly placed
    // entities come last, so that they can avoid the others.
    missing.sort_by_key(|&(id, PrefabId(index))| {
        let prefab = &scene.prefabs[index];
        (id != Id::PLAYER, prefab.mover.is_some(), prefab.spread.is_some())
    });

    for (id, prefab) in missing {
        let pose = starting_pose(world, &scene.prefabs[prefab.0], random);
        instantiate(world, scene, id, prefab, pose, random);
    }
}

/// Returns the prefab's own pose, or a random free one if it has a `spread`.
pub(crate) fn starting_pose(world: &World, prefab: &Prefab, random: &mut Random) -> Pose {
    prefab.spread.map_or(prefab.pose, |spread| random_free_pose(world, prefab, spread, random))
}

/// Spawns the entity `id` with a prefab's components and body. If the prefab has a mover (a
/// component that moves the entity), that mover may adjust `pose` first.
pub(crate) fn instantiate(
    world: &mut World,
    scene: &Scene,
    id: Id,
    prefab_id: PrefabId,
    pose: Pose,
    random: &mut Random,
) {
    let prefab = &scene.prefabs[prefab_id.0];
    let &Prefab { motion, told_of, mover, .. } = prefab;

    let mut builder = EntityBuilder::new();
    for component in prefab.components.iter() {
        component.add_to(&mut builder);
    }
    world.spawn(id, builder.add(prefab_id));
    world.register_instance(id, prefab_id);

    let pose = mover.map_or(pose, |mover| (mover.place)(world, id, prefab, pose, random));
    world.set(id, pose);

    // Only an entity that can move or change has a state, and needs these components.
    if let Some(state) = initial_state(id, prefab) {
        world.set(id, Activity::new(state));
        world.set(id, Previous(pose));
        world.set(id, Start(pose));
    }
    if id == Id::PLAYER {
        world.set(id, Player::new(pose));
    }
    // Only an entity that reports its collisions needs to track what it is touching.
    if told_of != Mask::NONE || mover.is_some_and(|mover| mover.listens) {
        world.set(id, Contacts { told_of, touching: Vec::with_capacity(4), ..Contacts::default() });
    }

    // A prefab with no `motion` has no physical body.
    if let Some(motion) = motion {
        prefab.add_body(world, id, motion);
    }
}

/// Returns the state that an entity starts in, or `None` for scenery that never moves or changes.
fn initial_state(id: Id, prefab: &Prefab) -> Option<State> {
    if let Some(mover) = prefab.mover {
        Some(mover.state)
    } else if id == Id::PLAYER {
        Some(State::GROUNDED)
    } else if prefab.has_state || prefab.motion == Some(Motion::Dynamic) {
        Some(State::IDLE)
    } else {
        None
    }
}

/// Picks a random free pose in a rectangle of size `spread`, centred on the prefab's own pose.
///
/// If there is ground under the centre, the first [`STRICT_ATTEMPTS`] tries must also land on
/// ground. After those, any free place will do, and the rectangle grows until one is found.
fn random_free_pose(world: &World, prefab: &Prefab, spread: Vec2, random: &mut Random) -> Pose {
    let mut half_extents = spread / 2.0;
    let player_spot = world.pose(Id::PLAYER).spot();
    let centre = prefab.pose.spot();
    let centre_has_ground = has_ground(&nearby_solids(world, prefab, centre), prefab, centre);
    // The rectangle stays horizontal even if the prefab is tilted.
    let upright = if prefab.is_tilted() {
        Pose::new(prefab.pose.pos, prefab.pose.yaw(), 0.0)
    } else {
        prefab.pose
    };

    for attempt in 1.. {
        let offset = Vec3::new(random.within(half_extents.x), 0.0, random.within(half_extents.y));
        let spot = (upright * Pose { pos: offset, ..Pose::IDENTITY }).spot();
        let is_strict = attempt <= STRICT_ATTEMPTS;

        if is_free(world, prefab, spot, is_strict && centre_has_ground) {
            // Some movers start by facing the player. Anything else faces a random way.
            let faces_player = prefab.mover.is_some_and(|mover| mover.faces_the_player);
            let yaw = if faces_player { yaw_of(player_spot - spot) } else { random.within(PI) };
            let pose = Pose::new(lift(spot, prefab.pose.pos.y), yaw, 0.0);
            if prefab.is_tilted() {
                // Keep the prefab's pitch and roll, on top of the new yaw.
                let tilt = upright.inverse() * prefab.pose;
                return pose * tilt;
            }
            return pose;
        }

        if !is_strict {
            // The added 5 mm lets a rectangle of zero size grow too.
            half_extents = half_extents * 1.005 + 0.005;
        }
    }
    unreachable!("the rectangle grows until it has room")
}

/// Returns whether an entity of `prefab` can be spawned at the horizontal position `spot`. It must
/// be clear of the player and of every solid. With `needs_ground`, there must also be ground under
/// it.
fn is_free(world: &World, prefab: &Prefab, spot: Vec2, needs_ground: bool) -> bool {
    let size = prefab.size;
    let base_y = prefab.pose.pos.y;
    let solids = nearby_solids(world, prefab, spot);

    let is_in_the_way = |solid: &Solid| {
        // A triangle's outline is only its bounding circle, so it needs the walker's exact test.
        if solid.triangle.is_some() {
            return !walker_for(prefab).has_room(&[*solid], lift(spot, base_y));
        }
        // A solid that reaches only the sole (the bottom sliver of the body) is the floor.
        solid.top > base_y + size.y * SOLE_FRACTION
            && solid.bottom < base_y + size.y
            && solid.outline.distance_to(spot) < prefab.shape.bounding_radius(size)
    };
    // The player counts as an obstacle with a radius of `PLAYER_CLEARANCE`.
    let is_too_near_player = world.solid(Id::PLAYER).is_some_and(|player| {
        let outline = Outline { radius: PLAYER_CLEARANCE, ..player.outline };
        is_in_the_way(&Solid { outline, ..player })
    });

    let middle = lift(spot, base_y + size.y / 2.0);
    // A convex hull is stored as the triangles of its surface, so a prefab that is wholly inside
    // one touches none of them. Test the prefab's middle against the hull's volume too.
    let encloses_it = |solid: &Solid| {
        solid.triangle.is_some() && world.space.physics.contains(solid.body, middle)
    };

    let mut one_solid_per_body = solids.chunk_by(|a, b| a.id == b.id).map(|solids| &solids[0]);
    !is_too_near_player
        && !one_solid_per_body.any(encloses_it)
        && !solids.iter().any(is_in_the_way)
        && (!needs_ground || has_ground(&solids, prefab, spot))
}

/// Returns a character shape that encloses the prefab, for testing against mesh triangles.
fn walker_for(prefab: &Prefab) -> Walker {
    Walker {
        radius: prefab.shape.bounding_radius(prefab.size),
        ..Walker::new(prefab.size, prefab.size.y * SOLE_FRACTION, Mask::ALL)
    }
}

/// Returns the solids that could block or support the prefab at `spot`.
fn nearby_solids(world: &World, prefab: &Prefab, spot: Vec2) -> Scratch<Solid> {
    let size = prefab.size;
    let base_y = prefab.pose.pos.y;
    let height_range = [base_y - size.y * SOLE_FRACTION, base_y + size.y];
    world.solids_near(spot, prefab.shape.bounding_radius(size), height_range, Mask::ALL)
}

/// Returns whether a solid supports the prefab at `spot`, at the prefab's own height. A mesh
/// triangle need only lie under the centre. Any other solid must lie under the whole body.
fn has_ground(solids: &[Solid], prefab: &Prefab, spot: Vec2) -> bool {
    let size = prefab.size;
    let base_y = prefab.pose.pos.y;
    let tolerance = size.y * SOLE_FRACTION;

    solids.iter().any(|solid| match solid.triangle {
        Some(triangle) => {
            triangle.is_walkable()
                && solid.distance_to(spot) == 0.0
                && (solid.top_near(spot) - base_y).abs() <= tolerance
        }
        None => {
            // The distance is negative inside the outline, so `spot` must be at least half the
            // body's width in from the edge.
            (solid.top - base_y).abs() <= tolerance
                && solid.outline.distance_to(spot) <= -size.x / 2.0
        }
    })
}
