//! The interface between a game and the simulation: the [`Game`] trait, the [`Registry`] that it
//! fills in, the [`Scene`] that is loaded for it, and the [`Tick`] that its systems receive.

mod definition;
pub(crate) mod fall;
mod input;
mod load;
pub(crate) mod routing;
mod script_step;
pub(crate) mod spawn;
mod status;

pub use definition::{Referee, Registry, Scene, Stages, Tick};
pub use input::{Command, Input};
pub use script_step::{Place, ScriptStep, Shooting, StepKind, StepPlan, StepStatus, StepTarget};
pub use status::{Outcome, StatusValues};

/// The version of the engine's simulation rules. Increase it whenever an engine change gives a
/// different state hash for the same inputs, so that a hash mismatch in an older recording is not
/// reported as a divergence.
pub const ENGINE_RULES: u32 = 3;

/// A game's simulation: the types that it registers, and the systems that it runs in each tick.
///
/// ```
/// use onigokko_world::scene::{Knob, Tune, Unit};
/// use onigokko_world::*;
/// use serde::{Deserialize, Serialize};
///
/// /// `coin = { worth = 5 }` in a scene.
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Coin { worth: f32 }
///
/// impl Tune for Coin {
///     fn knobs(&mut self) -> Vec<Knob<'_>> {
///         vec![("worth", Unit::Plain, &mut self.worth)]
///     }
/// }
///
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Score(f32);
///
/// #[derive(Debug, Clone, Copy, Serialize, Deserialize)]
/// struct Collected { id: Id }
///
/// struct Coins;
///
/// impl Game for Coins {
///     const ID: &str = "coins";
///     const RULES: u32 = 1;
///
///     fn register(game: &mut Registry) {
///         game.component::<Coin>("coin");
///         game.resource::<Score>("score").event::<Collected>("collected");
///     }
///
///     fn step(tick: &mut Tick<'_>) {
///         player::step(tick);
///         physics::step(tick);
///         for (id, coin) in tick.world.all::<Coin>() {
///             if tick.world.pose(id).pos.distance(tick.world.pose(Id::PLAYER).pos) < 1.0 {
///                 tick.world.resource_mut::<Score>().0 += coin.worth;
///                 tick.world.despawn(id);
///                 tick.events.push(Collected { id });
///             }
///         }
///     }
/// }
///
/// let text = b"entity = [{ kind = 'prop', coin = { worth = 5 } }]";
/// let scene = Scene::parse_with("coins", text, &mut |_| Ok(None), &Registry::of::<Coins>())?;
/// let mut sim = Sim::new(scene.into(), 0);
/// sim.step(&Input::default());
/// assert!(sim.events().any::<Collected>() && sim.world().resource::<Score>().0 == 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Game {
    /// The game's name in recordings, on the command line and in the paths of the player's files.
    const ID: &str;

    /// The version of the game's rules. Increase it whenever the same inputs would give a different
    /// state hash, so that a hash mismatch in an older recording is not reported as a divergence. A
    /// game that builds on another adds that game's `RULES` to its own.
    const RULES: u32;

    /// Registers the game's components, resources, events and entity kinds, on top of the engine's.
    fn register(game: &mut Registry);

    /// Runs the game's systems for one tick, in order. The engine has already processed the head,
    /// the hands and the panels.
    fn step(tick: &mut Tick<'_>);
}
