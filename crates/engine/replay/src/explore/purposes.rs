//! Lists the moves that a puzzle could call for, and guesses which are worth trying first.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3Swizzles;
use onigokko_world::activity::State;
use onigokko_world::joint::{Hinge, Slider, is_jointed};
use onigokko_world::player::climb::Climb;
use onigokko_world::player::hands::{Grab, Hold, Side, Socket};
use onigokko_world::player::patrol::Patrol;
use onigokko_world::rules::condition::{Condition, Selector};
use onigokko_world::rules::zone::Zone;
use onigokko_world::{Id, Scene, Sim};

use super::attempt::{Attempt, Patience};
use super::watch::Watch;
use crate::steps::JointState;
use crate::transcript::names::{Reference, number};
use crate::transcript::outcomes::rules;

/// A platform matters to something that is within this many metres of it, horizontally.
const PLATFORM_RANGE: f32 = 1.0;
/// The most entities of one sort that get moves in one state. The nearest are taken.
const MOST_OF_A_SORT: usize = 24;
/// A joint with no limits is moved by this many of its spans.
const FREE_TRAVEL: f32 = 1.1;

/// The costs of moves. Trying a move once adds 1 to its cost.
const LIKELY: f32 = 0.0;
const PLAUSIBLE: f32 = 1.5;
const UNLIKELY: f32 = 4.0;

/// A move with a purpose.
pub struct Purpose {
    pub steps: Arc<[Attempt]>,
    /// How unlikely the move is to achieve anything.
    pub cost: f32,
}

/// What the scene's rules and the script's expectations say about which entities matter.
pub struct Hints {
    /// For each rule or expectation, its name and the names of the entities in its conditions.
    groups: Vec<(String, BTreeSet<String>)>,
    /// The names of the rules that have a delay, and so may fire whatever the player does.
    timers: BTreeSet<String>,
}

/// The names of the entities that `conditions` refer to.
fn names_in<'a>(
    conditions: impl Iterator<Item = &'a Condition>,
    scene: &Scene,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for mut condition in conditions.cloned() {
        for (_, selector) in condition.selectors() {
            names.extend(
                selector.prefabs().iter().map(|prefab| scene.prefabs[prefab.0].name.clone()),
            );
        }
    }
    names
}

impl Hints {
    pub fn new(start: &Sim, watch: &Watch) -> Self {
        let scene = start.scene();
        let of_rules =
            rules(start).map(|rule| (rule.name.clone(), names_in(rule.conditions(), scene)));
        let of_expectations = watch
            .conditions()
            .map(|condition| (String::new(), names_in([condition].into_iter(), scene)));
        Self {
            groups: of_rules.chain(of_expectations).collect(),
            timers: rules(start)
                .filter(|rule| rule.has_delay())
                .map(|rule| rule.name.clone())
                .collect(),
        }
    }

    pub fn is_a_timer(&self, rule: &str) -> bool {
        self.timers.contains(rule)
    }

    /// Whether any rule or expectation refers to an entity with this name. In a scene with no rules,
    /// the game's own code may watch anything.
    pub fn is_named(&self, name: &str) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|(_, names)| names.contains(name))
    }

    /// Whether an expectation, or a rule that has not `fired`, refers to an entity with this name.
    pub fn is_awaited(&self, name: &str, fired: &BTreeSet<String>) -> bool {
        self.groups.iter().any(|(rule, names)| !fired.contains(rule) && names.contains(name))
    }

    /// Whether one rule or expectation refers to entities with both of these names.
    pub fn are_linked(&self, a: &str, b: &str) -> bool {
        self.groups.iter().any(|(_, names)| names.contains(a) && names.contains(b))
    }
}

pub fn name_of(sim: &Sim, id: Id) -> &str {
    sim.prefab_even_if_removed(id).map_or("", |prefab| &prefab.name)
}

/// Collects the moves from one state.
struct Lister<'a> {
    sim: &'a Sim,
    fired: &'a BTreeSet<String>,
    hints: &'a Hints,
    purposes: Vec<Purpose>,
}

/// Lists the purposeful moves from `sim`, in whose run the rules with the names in `fired` have fired.
pub fn list_purposes(sim: &Sim, fired: &BTreeSet<String>, hints: &Hints) -> Vec<Purpose> {
    let mut lister = Lister { sim, fired, hints, purposes: Vec::new() };
    let held = [Side::Right, Side::Left].into_iter().find_map(|side| Hold::of(sim.world(), side));
    match held {
        Some(hold) => lister.use_object(hold.id),
        None => lister.take_objects(),
    }
    lister.operate_joints();
    lister.go_places();
    lister.add(PLAUSIBLE, [Attempt::new("wait = 4")]);
    lister.purposes
}

impl Lister<'_> {
    fn add(&mut self, cost: f32, steps: impl IntoIterator<Item = Attempt>) {
        let steps = Arc::from_iter(steps);
        if self.purposes.iter().all(|known| known.steps != steps) {
            self.purposes.push(Purpose { steps, cost });
        }
    }

    /// The nearest of `ids` to the player.
    fn nearest(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Reference> {
        let world = self.sim.world();
        let distance = |id: &Id| world.pose(*id).pos.distance(world.pose(Id::PLAYER).pos);
        let mut ids = Vec::from_iter(ids);
        ids.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        ids.into_iter().take(MOST_OF_A_SORT).filter_map(|id| Reference::to(self.sim, id)).collect()
    }

    fn zones(&self) -> Vec<Reference> {
        self.nearest(self.sim.world().ids_where::<&Zone>(|_| true))
    }

    fn empty_sockets(&self) -> Vec<Reference> {
        self.nearest(self.sim.world().ids_where::<&Socket>(|socket| socket.holds.is_none()))
    }

    fn is_awaited(&self, id: Id) -> bool {
        self.hints.is_awaited(name_of(self.sim, id), self.fired)
    }

    fn fits(&self, object: Id, socket: Id) -> bool {
        let world = self.sim.world();
        world.read::<Socket>(socket).is_some_and(|socket| {
            let selector = Selector::new(socket.takes(), self.sim.scene().names(), "");
            selector.find(world).any(|(id, _)| id == object)
        })
    }

    /// The step that does `verb` to `target`. `options` has any further entries, each after a comma.
    fn step(&self, verb: &str, target: &Reference, options: &str) -> Attempt {
        let world = self.sim.world();
        let is_by_a_platform = |id: Id| {
            let spot = world.pose(id).pos.xz();
            let platforms = world.ids_where::<&Patrol>(|_| true);
            platforms
                .iter()
                .any(|&platform| world.pose(platform).pos.xz().distance(spot) < PLATFORM_RANGE)
        };
        let may_wait = is_by_a_platform(target.id) || is_by_a_platform(Id::PLAYER);
        let patience = if may_wait { Patience::ForAPlatform } else { Patience::Short };
        Attempt::with_patience(target.exactly(verb) + options, patience)
    }

    fn take_objects(&mut self) {
        let world = self.sim.world();
        let is_loose =
            |id: &Id| !is_jointed(world, *id) && world.activity(*id).state != State::HELD;
        let sockets = self.empty_sockets();
        for object in self.nearest(world.ids_where::<&Grab>(|_| true).into_iter().filter(is_loose))
        {
            let is_wanted = self.is_awaited(object.id)
                || sockets.iter().any(|socket| self.fits(object.id, socket.id));
            let cost = if is_wanted { LIKELY } else { PLAUSIBLE };
            self.add(cost, [self.step("grab", &object, "")]);
            self.add(cost + PLAUSIBLE, [self.step("pull", &object, "")]);
        }
    }

    fn use_object(&mut self, object: Id) {
        for socket in self.empty_sockets() {
            if self.fits(object, socket.id) {
                self.add(LIKELY, [self.step("place", &socket, "")]);
            }
        }

        let name = name_of(self.sim, object);
        let is_a_tool = self.sim.world().read::<Grab>(object).is_some_and(|grab| !grab.toss);
        for zone in self.zones() {
            let is_linked = self.hints.are_linked(name, name_of(self.sim, zone.id));
            let cost = match (self.is_awaited(zone.id), is_linked, self.is_awaited(object)) {
                (true, true, _) => LIKELY,
                (true, false, _) | (false, _, true) => PLAUSIBLE,
                (false, _, false) => UNLIKELY,
            };
            self.add(cost, [self.step("place", &zone, "")]);
            self.add(cost + 0.5, [self.step("bring", &zone, ""), Attempt::new("trigger = 3")]);
            if is_a_tool {
                let cost = if self.is_awaited(zone.id) { LIKELY } else { UNLIKELY };
                self.add(cost, [self.step("use_on", &zone, ", seconds = 3")]);
            }
            self.add(
                cost + PLAUSIBLE,
                [self.step("throw_at", &zone, ""), Attempt::new("wait = 2")],
            );
        }
        self.add(PLAUSIBLE, [Attempt::new("release = true")]);
    }

    fn operate_joints(&mut self) {
        let world = self.sim.world();
        let joints = world.ids_where::<&Hinge>(|_| true).into_iter();
        let mut joints = Vec::from_iter(joints.chain(world.ids_where::<&Slider>(|_| true)));
        joints.sort_unstable();
        for target in self.nearest(joints) {
            let Some(joint) = JointState::of(world, target.id).filter(|joint| !joint.is_locked)
            else {
                continue;
            };
            let is_awaited = self.is_awaited(target.id);
            let is_untouched = joint.position.abs() <= joint.tolerance();
            let cost = if is_awaited || is_untouched { LIKELY } else { UNLIKELY };
            if world.read::<Grab>(target.id).is_none() {
                self.add(cost, [self.step("press", &target, "")]);
                continue;
            }

            let free_travel = joint.span() * FREE_TRAVEL;
            let [min, max] = joint
                .limits
                .unwrap_or([joint.position - free_travel, joint.position + free_travel]);
            // A dial may have to stop between its ends.
            let between = (1..12).map(|part| (min + (max - min) * part as f32 / 12.0, PLAUSIBLE));
            let positions =
                [(min, cost), (max, cost)].into_iter().chain(between.filter(|_| is_awaited));
            for (position, cost) in positions {
                if (position - joint.position).abs() > 2.0 * joint.tolerance() {
                    let to =
                        format!(", to = {}", number(position, if joint.is_hinge { 0 } else { 3 }));
                    self.add(cost, [self.step("operate", &target, &to)]);
                }
            }
        }
    }

    /// Adds the walks to zones and platforms, and the game's own steps to the zones.
    fn go_places(&mut self) {
        let world = self.sim.world();
        for body in self.nearest(world.ids_where::<&Climb>(|_| true)) {
            self.add(PLAUSIBLE, [self.step("climb", &body, "")]);
        }
        for zone in self.zones() {
            let cost = if self.is_awaited(zone.id) { LIKELY + 0.5 } else { UNLIKELY };
            if world.read::<Zone>(zone.id).is_some_and(|zone| !zone.inside.contains(&Id::PLAYER)) {
                self.add(cost, [self.step("walk_to", &zone, "")]);
                // A zone that cannot be walked to may still be open to a teleport.
                self.add(cost + PLAUSIBLE, [Attempt::new(zone.exactly("teleport_at"))]);
            }
            for kind in self.sim.scene().registry.script_steps() {
                self.add(cost + UNLIKELY, [self.step(kind.name, &zone, "")]);
            }
        }
        for platform in self.nearest(world.ids_where::<&Patrol>(|_| true)) {
            self.add(PLAUSIBLE, [self.step("walk_to", &platform, "")]);
        }
    }
}
