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
mod violation;

use self::energy::EnergyLedger;
pub use self::violation::{Fault, Violation};
use crate::space::{Body, Motion};
use crate::{Pose, Sim, World};

/// No hand, spring or fall makes a body this fast, in metres per second.
const IMPOSSIBLE_SPEED: f32 = 200.0;

/// Watches a run for broken invariants. Use a new one after restoring a snapshot.
#[derive(Default)]
pub struct Monitor {
    ledger: EnergyLedger,
}

impl Monitor {
    /// Checks the tick that `sim` has just run. Call it after every tick.
    pub fn check(&mut self, sim: &Sim) -> Result<(), Violation> {
        check_motion(sim.world())?;
        self.ledger.check(sim)
    }
}

/// Makes the checks of a [`Monitor`] that hold even if a game's own code pushes bodies. That is all
/// of them but those of energy and rest.
pub fn check_motion(world: &World) -> Result<(), Violation> {
    check_numbers(world)?;
    crossing::check(world)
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
