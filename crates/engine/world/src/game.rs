//! The interface between a game and the simulation: the [`Game`] trait, and the hooks that a game
//! can register.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{IntoStaticStr, VariantArray};

use crate::{Events, Registry, Scene, Tick, World};

/// The version of the engine's simulation rules. Increase it whenever an engine change gives a
/// different state hash for the same inputs, so that a hash mismatch in an older recording is not
/// reported as a divergence.
pub const ENGINE_RULES: u32 = 2;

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

/// One field of the `game` object in traces, such as the score. A script can test it with a `game`
/// expectation.
#[derive(Clone, Copy)]
pub struct Status {
    /// The field's key.
    pub name: &'static str,
    /// The values that the field can take.
    pub values: StatusValues,
    /// Returns the field's value, or `None` if the field does not apply to the scene.
    pub read: fn(&World, &Scene) -> Option<Value>,
}

/// The values that a [`Status`] can take. A script that expects any other value is rejected.
#[derive(Clone, Copy)]
pub enum StatusValues {
    /// A non-negative number.
    Count,
    /// Any number.
    Number,
    /// True or false.
    Flag,
    /// One of these words, or null.
    Words(&'static [&'static str]),
    /// Any text, or null.
    Text,
}

/// How a run ends.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Won,
    Lost,
}

/// Callbacks that let a scene's [rules](crate::rules) change the game's own score and end the game.
///
/// Each returns `false` if the game has no score, or no ending, in the current scene. The engine
/// then tracks it instead.
#[derive(Clone, Copy)]
pub struct Referee {
    /// Adds points, which may be negative.
    pub score: fn(&mut Tick<'_>, i32) -> bool,
    /// Ends the game.
    pub end: fn(&mut Tick<'_>, Outcome) -> bool,
}

/// Describes the stages that a game can start from. See [`NewGame::stage`](crate::NewGame::stage).
#[derive(Clone, Copy)]
pub struct Stages {
    /// The game's word for a stage. It is used as a command-line flag and as a key in scripts.
    pub name: &'static str,
    /// Returns the number of stages in a scene.
    pub count: fn(&Scene) -> u32,
}

type SceneTest = fn(&Scene) -> bool;
type System = fn(&mut Tick<'_>);
/// Converts an old snapshot, given its rules version, to the description that `Sim::resume` takes.
type Upgrade = fn(u32, &[u8], &Registry) -> Option<String>;

/// The systems and hooks that a game has registered.
#[derive(Clone)]
pub(crate) struct Systems {
    pub step: System,
    pub on_start: Vec<System>,
    pub on_switch: Vec<System>,
    pub has_ended: fn(&Events) -> bool,
    pub referee: Referee,
    stages: Option<Stages>,
    statuses: Vec<Status>,
    event_needs: Vec<(&'static str, SceneTest)>,
    upgrade: Upgrade,
}

impl Registry {
    pub(crate) fn for_game<G: Game>() -> Self {
        let systems = Systems {
            step: G::step,
            on_start: Vec::new(),
            on_switch: Vec::new(),
            has_ended: |_| false,
            referee: Referee { score: |_, _| false, end: |_, _| false },
            stages: None,
            statuses: Vec::new(),
            event_needs: Vec::new(),
            upgrade: |_, _, _| None,
        };
        Self::empty(G::ID, G::RULES, Arc::new(systems))
    }

    /// Runs `system` when a game starts, after the scene's entities have been spawned.
    pub fn on_start(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.change_systems(|systems| systems.on_start.push(system))
    }

    /// Runs `system` when a panel's switch has put the scene away, or brought it back.
    pub fn on_switch(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.change_systems(|systems| systems.on_switch.push(system))
    }

    /// Sets the test for whether a tick's events mean that the game has been won or lost. The `sim`
    /// command stops at that tick.
    pub fn ends_when(&mut self, has_ended: fn(&Events) -> bool) -> &mut Self {
        self.change_systems(|systems| systems.has_ended = has_ended)
    }

    /// Lets a scene's rules add to the game's own score, and end the game.
    pub fn referee(&mut self, referee: Referee) -> &mut Self {
        self.change_systems(|systems| systems.referee = referee)
    }

    /// Lets the game start from a later stage.
    pub fn has_stages(&mut self, stages: Stages) -> &mut Self {
        self.change_systems(|systems| systems.stages = Some(stages))
    }

    /// Returns the stages that were registered with [`Self::has_stages`].
    pub fn stages(&self) -> Option<Stages> {
        self.systems().stages
    }

    /// Declares that the event called `name` can only happen in scenes for which `is_met` returns
    /// true. A generated test of any other scene omits the event's count, which would always be
    /// zero.
    pub fn event_needs(&mut self, name: &'static str, is_met: fn(&Scene) -> bool) -> &mut Self {
        assert!(self.event_names().any(|own| own == name), "the event `{name}` is not registered");
        self.change_systems(|systems| systems.event_needs.push((name, is_met)))
    }

    /// Returns whether the event called `name` can ever happen in `scene`.
    pub fn can_report(&self, name: &str, scene: &Scene) -> bool {
        // An event with an `id` field needs at least one prefab that it could be about.
        let has_subject = !self.event_fields(name).contains(&"id")
            || scene.prefabs.iter().any(|prefab| self.can_be_in_event(name, prefab));
        let mut needs = self.systems().event_needs.iter().filter(|(event, _)| *event == name);
        has_subject && needs.all(|(_, is_met)| is_met(scene))
    }

    /// Adds a field, such as a score, to the `game` object of traces and scripts.
    pub fn status(
        &mut self,
        name: &'static str,
        values: StatusValues,
        read: fn(&World, &Scene) -> Option<Value>,
    ) -> &mut Self {
        self.change_systems(|systems| systems.statuses.push(Status { name, values, read }))
    }

    /// Iterates over the fields of the `game` object in registration order, skipping repeated
    /// names.
    pub fn statuses(&self) -> impl Iterator<Item = &Status> {
        let all = &self.systems().statuses;
        all.iter().enumerate().filter_map(|(index, status)| {
            let is_first = all[..index].iter().all(|earlier| earlier.name != status.name);
            is_first.then_some(status)
        })
    }

    /// Reads the field `name` of the `game` object. If several fields have that name, the first one
    /// that applies to the scene is used.
    pub fn read_status(&self, name: &str, world: &World, scene: &Scene) -> Option<Value> {
        let statuses = self.systems().statuses.iter();
        statuses.filter(|status| status.name == name).find_map(|status| (status.read)(world, scene))
    }

    /// Registers a converter for version 1 recordings, whose snapshots have no description.
    /// `upgrade` gets a snapshot and the rules version that it was taken with, and returns the
    /// description that [`Sim::resume`](crate::Sim::resume) takes.
    pub fn upgrades_snapshots(
        &mut self,
        upgrade: fn(u32, &[u8], &Self) -> Option<String>,
    ) -> &mut Self {
        self.change_systems(|systems| systems.upgrade = upgrade)
    }

    /// Converts a snapshot from an earlier rules version to a description, if the game is able to.
    pub fn upgrade_snapshot(&self, rules: u32, snapshot: &[u8]) -> Option<String> {
        (self.systems().upgrade)(rules, snapshot, self)
    }

    pub(crate) fn systems(&self) -> &Systems {
        self.systems.downcast_ref().expect("`for_game` gave it systems")
    }

    fn change_systems(&mut self, change: impl FnOnce(&mut Systems)) -> &mut Self {
        let mut systems = self.systems().clone();
        change(&mut systems);
        self.systems = Arc::new(systems);
        self
    }
}
