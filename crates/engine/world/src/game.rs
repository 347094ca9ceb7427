//! What a game is to the simulation: what it registers, and its list of systems.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{IntoStaticStr, VariantArray};

use crate::{Events, Registry, Scene, Tick, World};

/// Goes up whenever a change to the engine gives the same inputs another state hash, so that an older
/// recording is played and not blamed.
pub const ENGINE_RULES: u32 = 2;

/// A game's rules.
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
    /// Its name in recordings, on the command line and among the player's folders.
    const ID: &str;

    /// Raise it whenever the same inputs would give another state hash, so that an older recording
    /// is played and not blamed. A game that builds on another adds that one's to its own.
    const RULES: u32;

    /// Adds all that it has to what the engine has.
    fn register(game: &mut Registry);

    /// One tick: its systems, in order. The head, the hands and the panels have been read.
    fn step(tick: &mut Tick<'_>);
}

/// One field of a trace's `game`, which a script's `game` can expect.
#[derive(Clone, Copy)]
pub struct Status {
    /// Its key.
    pub name: &'static str,
    /// What it can be.
    pub values: StatusValues,
    /// Its value, or `None` in a scene that has no such thing.
    pub read: fn(&World, &Scene) -> Option<Value>,
}

/// What a [`Status`] can be, so that a script which expects anything else is refused.
#[derive(Clone, Copy)]
pub enum StatusValues {
    /// A number from 0 up.
    Count,
    /// Any number.
    Number,
    /// True or false.
    Flag,
    /// One of these, or null.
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

/// Hands a scene's [rules](crate::rules) the game's own score and ending. Each gives false in a
/// scene where the game has none, and the engine then keeps it.
#[derive(Clone, Copy)]
pub struct Referee {
    /// Adds points, which may be negative.
    pub score: fn(&mut Tick<'_>, i32) -> bool,
    /// Ends the game.
    pub end: fn(&mut Tick<'_>, Outcome) -> bool,
}

/// The parts of a game that it can be started at, as [`NewGame::stage`](crate::NewGame::stage).
#[derive(Clone, Copy)]
pub struct Stages {
    /// What one is called. It is a flag of the command line, and a key of scripts.
    pub name: &'static str,
    /// How many a scene has.
    pub count: fn(&Scene) -> u32,
}

type SceneTest = fn(&Scene) -> bool;
type System = fn(&mut Tick<'_>);
/// From the number of some rules and a snapshot of theirs to a description.
type Upgrade = fn(u32, &[u8], &Registry) -> Option<String>;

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

    /// Runs `system` when a game starts, once the scene's entities are there.
    pub fn on_start(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.change_systems(|it| it.on_start.push(system))
    }

    /// Runs `system` when a panel's switch has put the scene away, or brought it back.
    pub fn on_switch(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.change_systems(|it| it.on_switch.push(system))
    }

    /// Says which tick's events mean that a game has been won or lost. `sim` stops there.
    pub fn ends_when(&mut self, has_ended: fn(&Events) -> bool) -> &mut Self {
        self.change_systems(|it| it.has_ended = has_ended)
    }

    /// Lets a scene's rules add to the game's own score, and end its own game.
    pub fn referee(&mut self, referee: Referee) -> &mut Self {
        self.change_systems(|it| it.referee = referee)
    }

    /// Lets a game be started part of the way through.
    pub fn has_stages(&mut self, stages: Stages) -> &mut Self {
        self.change_systems(|it| it.stages = Some(stages))
    }

    /// What [`Self::has_stages`] was given.
    pub fn stages(&self) -> Option<Stages> {
        self.systems().stages
    }

    /// Says which scenes can report the event called `name`. A generated test of any other scene
    /// leaves out its count, which could only be zero.
    pub fn event_needs(&mut self, name: &'static str, is_met: fn(&Scene) -> bool) -> &mut Self {
        assert!(self.event_names().any(|own| own == name), "the event `{name}` is not registered");
        self.change_systems(|systems| systems.event_needs.push((name, is_met)))
    }

    /// Whether `scene` might report the event called `name`.
    pub fn can_report(&self, name: &str, scene: &Scene) -> bool {
        let mut needs = self.systems().event_needs.iter().filter(|(event, _)| *event == name);
        let has_a_subject = !self.event_fields(name).contains(&"id")
            || scene.prefabs.iter().any(|prefab| self.can_be_in_event(name, prefab));
        has_a_subject && needs.all(|(_, is_met)| is_met(scene))
    }

    /// Adds a field to the `game` of traces and scripts, such as a score.
    pub fn status(
        &mut self,
        name: &'static str,
        values: StatusValues,
        read: fn(&World, &Scene) -> Option<Value>,
    ) -> &mut Self {
        self.change_systems(|it| it.statuses.push(Status { name, values, read }))
    }

    /// The fields of a trace's `game`, in order, each name once.
    pub fn statuses(&self) -> impl Iterator<Item = &Status> {
        let all = &self.systems().statuses;
        let is_first = |&(index, it): &(usize, &Status)| {
            all[..index].iter().all(|other| other.name != it.name)
        };
        all.iter().enumerate().filter(is_first).map(|(_, it)| it)
    }

    /// The value of a field of `game`, from the first of that name that the scene has.
    pub fn read_status(&self, name: &str, world: &World, scene: &Scene) -> Option<Value> {
        let named = self.systems().statuses.iter().filter(|it| it.name == name);
        named.into_iter().find_map(|it| (it.read)(world, scene))
    }

    /// For a game with recordings of version 1, whose snapshots came with no description. `upgrade`
    /// turns one of the given rules into what [`Sim::resume`](crate::Sim::resume) takes.
    pub fn upgrades_snapshots(
        &mut self,
        upgrade: fn(u32, &[u8], &Self) -> Option<String>,
    ) -> &mut Self {
        self.change_systems(|it| it.upgrade = upgrade)
    }

    /// The description of a snapshot of earlier rules, if the game can give one.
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
