//! [`Registry`], [`Scene`] and [`Tick`].
//!
//! These three types share a file because each refers to the next: a scene holds the registry of
//! its game, the registry holds systems that take a tick, and a tick borrows the scene.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use onigokko_document::{Fault, Table};
use serde::Serialize;
use serde_json::Value;

use super::script_step::{Shooting, StepKind};
use super::status::{Outcome, StatusValues};
use crate::activity::State;
use crate::input::{Intent, MAX_KEY_NAME_BYTES, PanelKeys, Side};
use crate::navigation::StartingMeshes;
use crate::scene::keys::TableSchema;
use crate::scene::{
    AttackRoles, Kind, Linker, Locomotion, Measurements, Mover, NameIndex, Origin, Prefab, Section,
    Sky, Tune,
};
use crate::space::Category;
use crate::{
    Action, ActionOptions, ComponentOptions, ControlScheme, Data, DeviceInput, Event, Events, Id,
    NewGame, Pose, PrefabId, Random, Stick, TypeRegistry, World,
};

/// Everything that a system can read and change in one tick.
///
/// Runs replay exactly only if every system keeps its state in components and resources, takes its
/// random numbers from `random`, and never reads a clock or a file.
pub struct Tick<'a> {
    /// The entities and resources.
    pub world: &'a mut World,
    /// The scene that the world was created from.
    pub scene: &'a Scene,
    /// This tick's raw input, in the play space.
    pub input: DeviceInput,
    /// This tick's input in world space, with the buttons that have just been pressed.
    pub intent: &'a mut Intent,
    /// The simulation's only random number generator.
    pub random: &'a mut Random,
    /// The events so far in this tick.
    pub events: &'a mut Events,
    /// The number of ticks since the current game started, including this one.
    pub number: u64,
    /// The options that the current game started with.
    pub new_game: NewGame,
    pub(crate) next_id: &'a mut u32,
}

impl<'a> Tick<'a> {
    /// Returns the prefab that an entity was spawned from.
    pub fn prefab(&self, id: Id) -> Option<&'a Prefab> {
        self.scene.prefabs.get(self.world.get::<PrefabId>(id)?.0)
    }
}

/// A scene file that has been parsed and validated.
#[derive(Clone)]
pub struct Scene {
    /// The text and model measurements that the scene was built from.
    pub origin: Origin,
    /// The time of day.
    pub sky: Sky,
    /// Whether the player is meant to be able to fall out of the world.
    pub may_fall: bool,
    /// The player first, then the file's entities in order, and the unlisted kinds last.
    pub prefabs: Vec<Prefab>,
    /// Each model that a prefab uses.
    pub models: Vec<Measurements>,
    /// Each sound that the scene uses, as a path from the scene's folder or a built-in name.
    #[doc(hidden)]
    pub sounds: Vec<String>,
    /// The registry of the game that the scene was loaded for.
    pub registry: Registry,
    /// An index of the names and kinds of `prefabs`.
    pub(super) names: Arc<NameIndex>,
    /// Data that the game and the engine read from the scene's top level. See [`Self::section`].
    pub(super) sections: Vec<Section>,
    /// The height in metres of the lowest point of any mesh, or 0 if none reaches below 0.
    pub(crate) lowest_mesh_y: f32,
    /// The file gives no start for the player, so the loader found one in the level.
    pub(crate) has_automatic_start: bool,
    /// The navmeshes of the scene's initial state, cached so that a new game need not rebuild them.
    pub(crate) navigation: Arc<StartingMeshes>,
    /// A hash of everything in the scene that can affect the simulation.
    pub(crate) digest: u64,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Scene({:?})", self.origin.name)
    }
}

impl Scene {
    /// Where the player starts.
    pub fn start(&self) -> Pose {
        // The player's prefab is always first.
        self.prefabs[0].pose
    }

    /// Looks up a prefab by name, and returns the first one that has exactly that name.
    ///
    /// If there is none, `name` is tried as a kind, and then as the name of an entity in an
    /// included file. For example, `door` then finds `house/door`.
    pub fn find(&self, name: &str) -> Option<PrefabId> {
        self.names.find(name)
    }

    /// The index that finds the scene's prefabs by name or kind.
    pub fn names(&self) -> &NameIndex {
        &self.names
    }

    /// Whether any prefab has the component `C`.
    pub fn has<C: hecs::Component>(&self) -> bool {
        self.prefabs.iter().any(Prefab::has::<C>)
    }

    /// The prefab of a kind that only systems spawn, and that scene files cannot list. Such a kind
    /// is registered with [`Registry::unlisted_kind`].
    pub fn unlisted(&self, kind: &str) -> Option<PrefabId> {
        // Unlisted kinds come last in `prefabs`, so the search starts from the end.
        self.prefabs.iter().rposition(|prefab| prefab.kind == kind).map(PrefabId)
    }

    /// The id and prefab of each entity that the scene starts with. An entity keeps its id when it
    /// despawns and comes back.
    pub fn listed(&self) -> impl Iterator<Item = (Id, PrefabId)> {
        let prefabs = self.prefabs.iter().enumerate();
        // Each prefab is repeated `count` times. Ids are consecutive, starting with the player's.
        let copies =
            prefabs.flat_map(|(index, prefab)| (0..prefab.count).map(move |_| PrefabId(index)));
        (Id::PLAYER.0..).map(Id).zip(copies)
    }

    /// The data of type `S` that the game [read](Registry::section) from the scene's top level.
    pub fn section<S: Any>(&self) -> Option<&S> {
        self.sections.iter().find_map(|section| section.downcast_ref())
    }
}

/// One field of the `game` object in traces, such as the score. A script can test it with a `game`
/// expectation.
#[derive(Clone, Copy)]
pub(crate) struct Status {
    /// The field's key.
    pub name: &'static str,
    /// The values that the field can take.
    pub values: StatusValues,
    /// Returns the field's value, or `None` if the field does not apply to the scene.
    pub read: fn(&World, &Scene) -> Option<Value>,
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
/// One step of a scene's second pass. It is given the top level of the scene's own file, and may
/// return a section together with the section's hash.
type Link =
    fn(&mut Linker<'_, '_, '_>, &mut Table<'_>, &Registry) -> Result<Option<(Section, u64)>, Fault>;

/// A game's definition: its systems and hooks, and the [`TypeRegistry`] of its types, to which it
/// dereferences.
///
/// Registering a type once makes it readable from a scene, saved, hashed, traced and checkable in a
/// script. Everything is keyed by name, so a new registration does not change the hash of runs that
/// do not use it. Registering two things of the same sort under one name panics.
/// [`Game`](crate::Game) has an example.
#[derive(Clone)]
pub struct Registry {
    /// [`Game::ID`](crate::Game::ID).
    pub game: &'static str,
    /// [`Game::RULES`](crate::Game::RULES).
    pub rules: u32,
    types: TypeRegistry,
    pub(crate) step: System,
    pub(crate) on_start: Vec<System>,
    pub(crate) before_step: Vec<System>,
    pub(crate) is_halted: fn(&World) -> bool,
    pub(crate) allows_distance_grab: fn(&Tick<'_>, Side, Id) -> bool,
    controls: ControlScheme,
    keys: PanelKeys,
    pub(crate) has_ended: fn(&Events) -> bool,
    pub(crate) referee: Referee,
    pub(super) links: Vec<Link>,
    stages: Option<Stages>,
    lessons: &'static [&'static str],
    script_steps: Vec<StepKind>,
    shooting: Option<Shooting>,
    statuses: Vec<Status>,
    event_needs: Vec<(&'static str, SceneTest)>,
    upgrade: Upgrade,
    pub(crate) description_migrations: Vec<fn(&mut Value)>,
    flagged_action: Option<Action>,
}

impl Deref for Registry {
    type Target = TypeRegistry;

    fn deref(&self) -> &TypeRegistry {
        &self.types
    }
}

impl DerefMut for Registry {
    fn deref_mut(&mut self) -> &mut TypeRegistry {
        &mut self.types
    }
}

impl Registry {
    /// A registry that has only the game's `step`, without even the engine's built-in types.
    pub(crate) fn empty(game: &'static str, rules: u32, step: System) -> Self {
        Self {
            game,
            rules,
            types: TypeRegistry::empty(),
            step,
            on_start: Vec::new(),
            before_step: Vec::new(),
            is_halted: |_| false,
            allows_distance_grab: |_, _, _| true,
            controls: ControlScheme::default(),
            keys: PanelKeys::default(),
            has_ended: |_| false,
            referee: Referee { score: |_, _| false, end: |_, _| false },
            links: Vec::new(),
            stages: None,
            lessons: &[],
            script_steps: Vec::new(),
            shooting: None,
            statuses: Vec::new(),
            event_needs: Vec::new(),
            upgrade: |_, _, _| None,
            description_migrations: Vec::new(),
            flagged_action: None,
        }
    }

    /// Registers a component that any `[[entity]]` can switch on, switch off and tune under `key`.
    pub fn component<C: Data + Tune>(&mut self, key: &'static str) -> &mut ComponentOptions {
        self.runtime_component::<C>(key).read_from_scenes::<C>()
    }

    /// Registers a component that has no key in scenes. Only kinds and systems add it.
    pub fn runtime_component<C: Data>(&mut self, name: &'static str) -> &mut ComponentOptions {
        self.types.add_component::<C>(name)
    }

    /// Like [`Self::component`], for a [`Mover`]: a component that moves its entity. An entity has
    /// at most one mover.
    pub fn mover<M: Data + Tune + Mover>(&mut self, key: &'static str) -> &mut ComponentOptions {
        let options = self.component::<M>(key);
        options.mover = Some(Locomotion::of::<M>());
        // An entity has a mover only if its prefab does. Declaring that lets the loader refuse a
        // rule that waits for this component on any other entity.
        options.only_on(Prefab::has::<M>)
    }

    /// Registers state that belongs to no entity, such as a score. Each game starts with its
    /// default value.
    pub fn resource<R: Data + Default>(&mut self, name: &'static str) -> &mut Self {
        self.types.add_resource::<R>(name);
        self
    }

    /// Registers an event. `name` is its `type` in traces and scripts.
    pub fn event<E: Event>(&mut self, name: &'static str) -> &mut Self {
        self.event_of::<E>(name, |_| true)
    }

    /// Like [`Self::event`], for an event that can only be about certain entities. `can_involve`
    /// returns whether the entities of a prefab can appear in the event. Pass `|_| false` for an
    /// event that names no entity.
    ///
    /// This catches mistakes in test scripts. A script that expects the event of any other entity
    /// is refused, because a check such as `count = 0` would always pass.
    pub fn event_of<E: Event>(
        &mut self,
        name: &'static str,
        can_involve: fn(&Prefab) -> bool,
    ) -> &mut Self {
        self.types.add_event::<E>(name, can_involve);
        self
    }

    /// Replaces the `can_involve` test (see [`Self::event_of`]) of the event called `name`, which
    /// must already be registered. The test says whether a prefab's entities can appear in that
    /// event.
    pub fn limit_event(&mut self, name: &str, can_involve: fn(&Prefab) -> bool) -> &mut Self {
        self.types.limit_event(name, can_involve);
        self
    }

    /// Registers an entity *kind*: a preset that a scene selects with `kind = "name"`. `make`
    /// returns the preset's shape, components and other defaults. It replaces any earlier kind of
    /// that name, even the engine's `player`.
    pub fn kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        self.types.add_kind(name, make);
        self
    }

    /// Registers a kind that scenes cannot list. Every scene gets a prefab of it for systems to
    /// spawn.
    pub fn unlisted_kind(&mut self, name: &'static str, make: fn() -> Kind) -> &mut Self {
        self.types.add_unlisted_kind(name, make);
        self
    }

    /// Registers a reader for keys at the top level of a scene. Its result is available from
    /// [`Scene::section`](crate::Scene::section).
    ///
    /// The schema cannot know the reader's keys, so it then allows any key at the top level. Use
    /// [`Self::section_with_keys`] to avoid that.
    pub fn section<S: Serialize + Send + Sync + 'static>(
        &mut self,
        read: impl Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<S>, Fault> + Send + Sync + 'static,
    ) -> &mut Self {
        self.types.add_section(None, read);
        self
    }

    /// Like [`Self::section`], for a reader whose keys are declared with
    /// [`key_table!`](crate::key_table). `keys` returns that table's schema.
    pub fn section_with_keys<S: Serialize + Send + Sync + 'static>(
        &mut self,
        keys: fn() -> TableSchema,
        read: impl Fn(&mut Table<'_>, &[Prefab]) -> Result<Option<S>, Fault> + Send + Sync + 'static,
    ) -> &mut Self {
        self.types.add_section(Some(keys), read);
        self
    }

    /// Names one of the game's own collision layers (a [`Category::custom`]), so that scene files
    /// can refer to it as `name`.
    pub fn category(&mut self, name: &'static str, category: Category) -> &mut Self {
        self.types.add_category(name, category);
        self
    }

    /// Registers an activity state, so that test scripts can expect an entity to be in it.
    ///
    /// `role` chooses the animation that plays in that state. It is `idle`, `walk`, `stagger`,
    /// `fall`, `windup`, `strike`, or one of the game's [attack roles](Self::attack_roles). A scene
    /// assigns a model's clips to those roles.
    pub fn state(&mut self, state: State, role: &'static str) -> &mut Self {
        self.types.add_state(state, role);
        self
    }

    /// Registers an attack animation, as two new clip roles: [`AttackRoles::lead_in`] for the
    /// wind-up and [`AttackRoles::blow`] for the strike that follows it.
    ///
    /// A clip role is a name for the purpose of an animation, such as `walk`. A scene assigns a
    /// model's clips to roles with its `clips` key, and [`Self::state`] sets the role that plays in
    /// each state.
    pub fn attack_roles(&mut self, attack: AttackRoles) -> &mut Self {
        self.types.add_attack_roles(attack);
        self
    }

    /// Registers a button that players can rebind, scripts can press and recordings store. It takes
    /// an [`Action`], or [`ActionOptions`].
    pub fn action(&mut self, action: impl Into<ActionOptions>) -> &mut Self {
        self.controls.add_action(action.into());
        self
    }

    /// Registers the game's stick, which players can rebind, scripts can push and recordings store.
    /// A game has at most one.
    pub fn stick(&mut self, stick: Stick) -> &mut Self {
        assert!(self.controls.stick.is_none(), "the stick `{}` is the game's second", stick.name);
        self.controls.stick = Some(stick);
        self
    }

    /// Names the select button after its main use in this game. `key` replaces `select` in scripts
    /// and in the settings file, and `label` is its English label in menus.
    pub fn name_select(&mut self, key: &'static str, label: &'static str) -> &mut Self {
        self.controls.select_key = key;
        self.controls.select_label = label;
        self
    }

    /// Binds a game's action to the select button of the off hand (the hand that does not aim).
    ///
    /// The button has two uses. While the off hand points at a panel, it presses the panel's key,
    /// and systems do not see the action. At any other time, systems see it as an ordinary action.
    pub fn off_hand_select(&mut self, action: impl Into<ActionOptions>) -> &mut Self {
        self.controls.off_hand_select = action.into();
        self
    }

    /// Returns the buttons and the stick that have been registered.
    #[doc(hidden)]
    pub fn controls(&self) -> &ControlScheme {
        &self.controls
    }

    /// Replaces the keys of the scenes' panels and of the wrist panel.
    pub fn panel_keys(&mut self, keys: PanelKeys) -> &mut Self {
        for name in keys.names() {
            assert!(name.len() <= MAX_KEY_NAME_BYTES, "the name of the key `{name}` is too long");
        }
        self.keys = keys;
        self
    }

    /// Returns the keys of the game's panels.
    #[doc(hidden)]
    pub fn keys(&self) -> PanelKeys {
        self.keys
    }

    /// Sets the test for whether an empty hand may grab an entity that it points at from a distance.
    pub fn distance_grabs_when(&mut self, allows: fn(&Tick<'_>, Side, Id) -> bool) -> &mut Self {
        self.allows_distance_grab = allows;
        self
    }

    /// Registers an engine reader that runs after all of a scene's entities have been read, so that
    /// it can refer to them by name.
    pub(crate) fn link(&mut self, link: Link) {
        self.links.push(link);
    }

    /// Runs `system` when a game starts, after the scene's entities have been spawned.
    pub fn on_start(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.on_start.push(system);
        self
    }

    /// Runs `system` in every tick, after the panels and before [`Game::step`](crate::Game::step). It
    /// runs even while the game is [halted](Self::halts_when).
    pub fn before_step(&mut self, system: fn(&mut Tick<'_>)) -> &mut Self {
        self.before_step.push(system);
        self
    }

    /// Sets the test for whether the world is held still. The game's step, zones and a scene's rules
    /// are then skipped, but the head and hands are tracked and panels can be pressed.
    pub fn halts_when(&mut self, is_halted: fn(&World) -> bool) -> &mut Self {
        self.is_halted = is_halted;
        self
    }

    /// Sets the test for whether a tick's events mean that the game has been won or lost. The `sim`
    /// command stops at that tick.
    pub fn ends_when(&mut self, has_ended: fn(&Events) -> bool) -> &mut Self {
        self.has_ended = has_ended;
        self
    }

    /// Sets the callbacks that run for the `score` and `end` actions of a scene's `[[rule]]`
    /// tables. They let those actions change the game's own score and end the game. Without them,
    /// the engine keeps the score and the outcome itself.
    pub fn referee(&mut self, referee: Referee) -> &mut Self {
        self.referee = referee;
        self
    }

    /// Declares that the game is divided into numbered stages, so that a command-line flag or a
    /// script can start it at a later one.
    pub fn has_stages(&mut self, stages: Stages) -> &mut Self {
        self.stages = Some(stages);
        self
    }

    /// Returns the stages that were registered with [`Self::has_stages`].
    #[doc(hidden)]
    pub fn stages(&self) -> Option<Stages> {
        self.stages
    }

    /// Names the lessons of the game's tutorial, so that `play` can remember which ones the player
    /// has learnt. See [`Player::known_lessons`](crate::player::Player::known_lessons).
    ///
    /// Recordings store each lesson by its position, so a new one must be added at the end.
    ///
    /// # Panics
    /// If there are more than 64.
    pub fn has_lessons(&mut self, names: &'static [&'static str]) -> &mut Self {
        assert!(names.len() <= u64::BITS as usize, "a game can have at most 64 lessons");
        self.lessons = names;
        self
    }

    /// Returns the names that were registered with [`Self::has_lessons`].
    #[doc(hidden)]
    pub fn lessons(&self) -> &'static [&'static str] {
        self.lessons
    }

    /// Adds a step that test scripts can use.
    pub fn script_step(&mut self, kind: StepKind) -> &mut Self {
        let is_new = self.script_steps.iter().all(|other| other.name != kind.name);
        assert!(is_new, "the step `{}` is registered twice", kind.name);
        self.script_steps.push(kind);
        self
    }

    /// Returns the steps that were registered with [`Self::script_step`].
    #[doc(hidden)]
    pub fn script_steps(&self) -> &[StepKind] {
        &self.script_steps
    }

    /// Declares that an empty hand shoots, so that a script's `throw_at` step needs no held object.
    pub fn has_shooting(&mut self, shooting: Shooting) -> &mut Self {
        self.shooting = Some(shooting);
        self
    }

    /// Returns what was registered with [`Self::has_shooting`].
    #[doc(hidden)]
    pub fn shooting(&self) -> Option<Shooting> {
        self.shooting
    }

    /// Declares that the event called `name` can only happen in scenes for which `is_met` returns
    /// true.
    ///
    /// A test script that is generated for any other scene does not check how often the event
    /// happens, since the count would always be zero.
    pub fn event_needs(&mut self, name: &'static str, is_met: fn(&Scene) -> bool) -> &mut Self {
        assert!(self.event_names().any(|own| own == name), "the event `{name}` is not registered");
        self.event_needs.push((name, is_met));
        self
    }

    /// Returns whether the event called `name` can ever happen in `scene`.
    #[doc(hidden)]
    pub fn can_report(&self, name: &str, scene: &Scene) -> bool {
        // An event with an `id` field needs at least one prefab that it could be about.
        let has_subject = !self.event_fields(name).contains(&"id")
            || scene.prefabs.iter().any(|prefab| self.can_be_in_event(name, prefab));

        // The scene must also meet each requirement that `event_needs` declared for the event.
        let mut needs = self.event_needs.iter().filter(|(event, _)| *event == name);
        has_subject && needs.all(|(_, is_met)| is_met(scene))
    }

    /// Adds a field, such as a score, to the `game` object of traces and scripts.
    pub fn status(
        &mut self,
        name: &'static str,
        values: StatusValues,
        read: fn(&World, &Scene) -> Option<Value>,
    ) -> &mut Self {
        self.statuses.push(Status { name, values, read });
        self
    }

    /// Iterates over the fields of the `game` object in registration order, skipping repeated
    /// names.
    pub(crate) fn statuses(&self) -> impl Iterator<Item = &Status> {
        let all = &self.statuses;
        all.iter().enumerate().filter_map(|(index, status)| {
            let is_first = all[..index].iter().all(|earlier| earlier.name != status.name);
            is_first.then_some(status)
        })
    }

    /// Reads the field `name` of the `game` object. If several fields have that name, the first one
    /// that applies to the scene is used.
    #[doc(hidden)]
    pub fn read_status(&self, name: &str, world: &World, scene: &Scene) -> Option<Value> {
        let statuses = self.statuses.iter();
        statuses.filter(|status| status.name == name).find_map(|status| (status.read)(world, scene))
    }

    /// Registers a converter that lets recordings of format version 1 be opened. Those store their
    /// starting state only as a binary snapshot, which other versions of the game cannot restore.
    ///
    /// `upgrade` gets the [`Game::RULES`](crate::Game::RULES) that the snapshot was taken with, the
    /// snapshot's bytes, and this registry. It returns the same state as the JSON that
    /// [`Sim::resume`](crate::Sim::resume) takes, or `None` if it cannot convert it.
    pub fn upgrades_snapshots(
        &mut self,
        upgrade: fn(u32, &[u8], &Self) -> Option<String>,
    ) -> &mut Self {
        self.upgrade = upgrade;
        self
    }

    /// Registers a function that updates saved state from an earlier release.
    ///
    /// A [description](crate::Sim::describe) is a simulation's state as JSON. `migrate` edits each
    /// one before a run resumes from it, for example to move a field that now belongs to another
    /// component.
    pub fn migrates_descriptions(&mut self, migrate: fn(&mut Value)) -> &mut Self {
        self.description_migrations.push(migrate);
        self
    }

    /// Makes recordings store `action` as a single bit, so that pressing it takes no extra space.
    /// Each recorded tick has one such bit, so only one action can have it.
    ///
    /// The choice is part of the game's file format, and must not change once recordings exist.
    pub fn record_as_flag(&mut self, action: Action) -> &mut Self {
        self.flagged_action = Some(action);
        self
    }

    /// Returns the action that was given to [`Self::record_as_flag`].
    #[doc(hidden)]
    pub fn flagged_action(&self) -> Option<Action> {
        self.flagged_action
    }

    /// Converts a binary snapshot that an earlier version of the game saved, into the JSON that
    /// `Sim::resume` takes. `rules` is the `Game::RULES` of that version. Returns `None` if the
    /// game cannot convert it.
    #[doc(hidden)]
    pub fn upgrade_snapshot(&self, rules: u32, snapshot: &[u8]) -> Option<String> {
        (self.upgrade)(rules, snapshot, self)
    }
}
