//! Checks that bodies which are left alone gain no energy, and come to rest.
//!
//! A body is *driven* if something could be doing work on it: a hand, a spring, a character, a
//! platform or a game's own code, either directly or through the bodies that it touches. Only the
//! other bodies are checked.

use std::collections::{BTreeMap, BTreeSet};

use glam::{FloatExt, Vec3};

use super::violation::{Fault, Violation};
use crate::activity::{Activity, State};
use crate::space::{Body, Motion, SEPARATION_SPEED};
use crate::{DT, GRAVITY, Id, Pose, Previous, Sim, World, joint, ticks};

/// A character or a platform may act on a body within this many metres of it.
const DRIVING_RANGE: f32 = 0.5;
/// The player's hands reach this many metres farther.
const ARM_LENGTH: f32 = 1.0;
/// A body must have come to rest after being left alone for this long.
const SETTLING_TICKS: u32 = ticks(30.0);
/// A body is at rest if its fastest point averages less than this, in metres per second.
const RESTING_SPEED: f32 = 0.05;
/// A body with less friction than this may slide for longer than it is given to settle.
const MIN_FRICTION: f32 = 0.05;
/// A body with more bounce than this may bounce for longer than that.
const MAX_BOUNCE: f32 = 0.9;

/// What is known of each dynamic body from the last tick.
#[derive(Default)]
pub(super) struct EnergyLedger(BTreeMap<Id, Account>);

#[derive(Clone, Copy)]
struct Account {
    pose: Pose,
    /// The kinetic and potential energy, in joules.
    energy: f64,
    /// The ticks since the body was driven, or was touched by a body that had been driven later.
    ticks_alone: u32,
    /// The speed of the body's fastest point over about the last second, in metres per second.
    mean_speed: f32,
}

impl EnergyLedger {
    /// Checks the bodies that nothing is driving. Their total energy must not have grown since the
    /// last tick, and each must be at rest if it has been left alone for long. Also records every
    /// dynamic body's energy for the next tick.
    pub fn check(&mut self, sim: &Sim) -> Result<(), Violation> {
        let world = sim.world();
        let mut bodies = world.all::<Body>();
        bodies.retain(|(_, body)| body.motion == Motion::Dynamic);
        let driven = self.driven_bodies(sim, &bodies);

        let mut gains = Vec::new();
        let mut allowed_gain = 0.0;
        let mut accounts = BTreeMap::new();
        for &(id, body) in bodies.iter() {
            let mut account = Account {
                pose: world.pose(id),
                energy: world.space.physics.energy(body),
                ticks_alone: 0,
                mean_speed: top_speed(world, id, body),
            };
            if let Some(last) = self.0.get(&id).filter(|_| !driven.contains(&id)) {
                account.ticks_alone = self.ticks_since_disturbed(world, id, body) + 1;
                account.mean_speed = last.mean_speed.lerp(account.mean_speed, DT);
                gains.push((id, account.energy - last.energy));
                allowed_gain += separation_energy(world.space.physics.mass(body));
            }
            if account.ticks_alone > SETTLING_TICKS {
                check_rest(sim, id, account.mean_speed)?;
            }
            accounts.insert(id, account);
        }
        self.0 = accounts;

        // Bodies pass energy to each other, so only their total must not grow. The body that gained
        // the most is the one that is reported.
        let total_gain: f64 = gains.iter().map(|&(_, gain)| gain).sum();
        match gains.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((id, _)) if total_gain > allowed_gain => {
                Err(Violation { id, fault: Fault::GainedEnergy(total_gain as f32) })
            }
            _ => Ok(()),
        }
    }

    /// The fewest ticks for which a body, or any body that it touches, had been left alone by the last
    /// tick. A thrown ball is no longer driven when it lands, but it still disturbs what it hits.
    fn ticks_since_disturbed(&self, world: &World, id: Id, body: Body) -> u32 {
        let contacts = world.space.physics.contacts(id, body);
        let involved = contacts.iter().map(|contact| contact.other).chain([id]);
        involved.filter_map(|id| Some(self.0.get(&id)?.ticks_alone)).min().unwrap_or(0)
    }

    /// Returns those of the dynamic `bodies` that are driven in this tick, which means that
    /// something could be doing work on them.
    fn driven_bodies(&self, sim: &Sim, bodies: &[(Id, Body)]) -> BTreeSet<Id> {
        let world = sim.world();
        let drivers = driving_spheres(world);
        let is_directly_driven = |&&(id, body): &&(Id, Body)| {
            let (centre, radius) = bounding_sphere(world.pose(id), body.size);
            let last_pose = self.0.get(&id).map(|account| account.pose);
            // A teleport resets `Previous`, which then differs from the pose recorded here.
            let has_teleported = world.get(id).map(|Previous(pose)| pose) != last_pose;
            // A held body is weightless, so it gains its potential energy in the tick of its release.
            let Activity { state, age, before: (last_state, _), .. } = world.activity(id);
            let is_or_was_held = state == State::HELD || (age == 0 && last_state == State::HELD);
            has_teleported
                || is_or_was_held
                || joint::can_move_by_itself(world, id)
                || sim.prefab(id).is_some_and(|prefab| prefab.mover.is_some())
                || drivers.iter().any(|&(driver, range)| driver.distance(centre) <= range + radius)
        };

        // Spread through contacts: a dynamic body that touches a driven one is also driven.
        let mut to_visit =
            Vec::from_iter(bodies.iter().filter(is_directly_driven).map(|&(id, _)| id));
        let mut driven = BTreeSet::new();
        while let Some(id) = to_visit.pop() {
            let body = world.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic);
            if let Some(body) = body
                && driven.insert(id)
            {
                to_visit.extend(
                    world.space.physics.contacts(id, body).iter().map(|contact| contact.other),
                );
            }
        }
        driven
    }
}

/// The centre and radius of the sphere within which each character, platform or other moving entity
/// could push a dynamic body. Dynamic and fixed bodies have no sphere.
fn driving_spheres(world: &World) -> Vec<(Vec3, f32)> {
    // Only an entity that can move has a `Previous` pose.
    let sphere = |(id, _): (Id, Previous)| {
        let body = world.get::<Body>(id);
        if body.is_some_and(|body| body.motion != Motion::Kinematic) {
            return None;
        }
        let (centre, radius) =
            bounding_sphere(world.pose(id), body.map_or(Vec3::ZERO, |body| body.size));
        let arm = if id == Id::PLAYER { ARM_LENGTH } else { 0.0 };
        Some((centre, radius + DRIVING_RANGE + arm))
    };
    world.all().into_iter().filter_map(sphere).collect()
}

/// The centre and radius of a sphere around a body of `size` whose base is at `pose`.
fn bounding_sphere(pose: Pose, size: Vec3) -> (Vec3, f32) {
    (pose.transform(Vec3::Y * size.y / 2.0), size.length() / 2.0)
}

/// The most energy, in joules, that a body of `mass` kilograms gains in a tick by being pushed out of
/// something that it overlaps.
fn separation_energy(mass: f32) -> f64 {
    // This is the kinetic energy at that speed, plus the potential energy of one tick's rise.
    f64::from(mass * SEPARATION_SPEED * (SEPARATION_SPEED / 2.0 + GRAVITY * DT))
}

/// Checks that a body that has been left alone for a long time is at rest. `speed` is its mean speed.
fn check_rest(sim: &Sim, id: Id, speed: f32) -> Result<(), Violation> {
    let may_keep_moving = sim
        .material(id)
        .is_some_and(|material| material.friction < MIN_FRICTION || material.bounce > MAX_BOUNCE);
    if speed > RESTING_SPEED && !may_keep_moving {
        return Err(Violation { id, fault: Fault::Restless(speed) });
    }
    Ok(())
}

/// The speed of the fastest corner of a body's bounding box, in metres per second.
fn top_speed(world: &World, id: Id, body: Body) -> f32 {
    let pose = world.pose(id);
    let mut top_speed = 0.0_f32;
    for [x, z] in [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]] {
        for y in [0.0, 1.0] {
            let corner = pose.transform(Vec3::new(x, y, z) * body.size);
            top_speed = top_speed.max(world.space.physics.velocity_at(body, corner).length());
        }
    }
    top_speed
}
