//! Checks what must hold in every run of every scene, for a script with `invariants = true`.

use std::sync::Arc;

use onigokko_world::invariants::check_motion;
use onigokko_world::physics::Respawned;
use onigokko_world::{Id, Input, Sim, ticks};

/// A snapshot is restored at each multiple of this many ticks, and played beside the original.
const SNAPSHOT_INTERVAL: u64 = ticks(10.0) as u64;
/// The two are compared after this many ticks.
const COMPARISON_TICKS: u64 = ticks(0.3) as u64;
/// A player who respawns while falling faster than this, in m/s, has fallen out of the world. Any
/// other respawn was asked for.
const FALLING_SPEED: f32 = 5.0;

#[derive(Default)]
pub struct Invariants {
    restored: Option<Box<Sim>>,
    was_falling: bool,
}

impl Invariants {
    /// Checks the tick that `sim` has just run with `input`. The error says what went wrong.
    pub fn check(&mut self, sim: &Sim, input: &Input) -> Result<(), String> {
        let name =
            |id| sim.prefab(id).map_or("something".into(), |prefab| format!("`{}`", prefab.name));
        check_motion(sim.world()).map_err(|violation| violation.describe(name))?;

        let is_falling = sim.world().velocity(Id::PLAYER).y < -FALLING_SPEED;
        let was_falling = std::mem::replace(&mut self.was_falling, is_falling);
        if was_falling
            && !sim.scene().may_fall
            && sim.events().contains(&Respawned { id: Id::PLAYER })
        {
            return Err("the player fell out of the world".into());
        }
        self.check_snapshot(sim, input)
    }

    fn check_snapshot(&mut self, sim: &Sim, input: &Input) -> Result<(), String> {
        if let Some(restored) = &mut self.restored {
            restored.step(input);
        }
        match sim.tick() % SNAPSHOT_INTERVAL {
            0 => {
                let restored = Sim::restore(Arc::clone(sim.scene()), &sim.save()).map(Box::new);
                self.restored = Some(
                    restored.map_err(|cause| format!("a snapshot cannot be restored: {cause}"))?,
                );
            }
            COMPARISON_TICKS
                if self.restored.take().is_some_and(|restored| restored.hash() != sim.hash()) =>
            {
                return Err("a restored snapshot played differently from the original".into());
            }
            _ => {}
        }
        Ok(())
    }
}
