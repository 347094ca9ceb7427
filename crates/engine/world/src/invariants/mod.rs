//! Checks that hold in every scene of every game, however it is played.
//!
//! ```
//! # use onigokko_world::{Input, Registry, Sandbox, Scene, Sim, invariants::Monitor};
//! # let text = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]";
//! # let scene = Scene::parse_with("it", text, &mut |_| Ok(None), &Registry::of::<Sandbox>())?;
//! let mut sim = Sim::new(scene.into(), 0);
//! let mut monitor = Monitor::default();
//! for _ in 0..90 {
//!     sim.step(&Input::default());
//!     monitor.check(&sim)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod crossing;
mod energy;

use std::fmt;

use self::energy::EnergyLedger;
use crate::space::{Body, Motion};
use crate::{Id, Pose, Sim, World};

/// No hand, spring or fall makes a body this fast, in metres per second.
const IMPOSSIBLE_SPEED: f32 = 200.0;

/// A broken invariant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Violation {
    /// The entity that broke it.
    pub id: Id,
    /// What the entity did.
    pub fault: Fault,
}

/// The ways to break an invariant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// The entity's pose or velocity is infinite or NaN.
    NotFinite,
    /// The entity moves at this impossible speed, in metres per second.
    Flung(f32),
    /// The entity passed into this fixed solid, which should have blocked it.
    Crossed(Id),
    /// The bodies that nothing was acting on gained this many joules in a tick, and the entity gained
    /// the most.
    GainedEnergy(f32),
    /// The entity has been left alone for a long time, and still moves at this speed, in metres per
    /// second.
    Restless(f32),
}

/// Watches a run for broken invariants. Use a new one after restoring a snapshot.
#[derive(Default)]
pub struct Monitor {
    ledger: EnergyLedger,
}

impl Monitor {
    /// Checks the tick that `sim` has just run. Call it after every tick.
    pub fn check(&mut self, sim: &Sim) -> Result<(), Violation> {
        check_numbers(sim.world())?;
        crossing::check(sim.world())?;
        self.ledger.check(sim)
    }
}

/// Checks that every pose and velocity is finite, and that no speed is impossible.
fn check_numbers(world: &World) -> Result<(), Violation> {
    for (id, pose) in world.all::<Pose>() {
        let body = world.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic);
        let [linear, angular] =
            body.map(|body| world.space.physics.velocity(body)).unwrap_or_default();

        if !(pose.pos.is_finite()
            && pose.rot.is_finite()
            && linear.is_finite()
            && angular.is_finite())
        {
            return Err(Violation { id, fault: Fault::NotFinite });
        }
        if linear.length() > IMPOSSIBLE_SPEED {
            return Err(Violation { id, fault: Fault::Flung(linear.length()) });
        }
    }
    Ok(())
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "entity {} ", self.id.0)?;
        match self.fault {
            Fault::NotFinite => write!(out, "has a pose or a velocity that is not a number"),
            Fault::Flung(speed) => write!(out, "was flung at {speed:.0} m/s"),
            Fault::Crossed(solid) => write!(out, "passed into the fixed entity {}", solid.0),
            Fault::GainedEnergy(joules) => write!(out, "gained {joules:.3} J from nowhere"),
            Fault::Restless(speed) => {
                write!(out, "never comes to rest, and moves at {speed:.3} m/s")
            }
        }
    }
}

impl std::error::Error for Violation {}
