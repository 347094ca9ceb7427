//! Invents the things that players do for no reason, such as running into a corner.

use std::f32::consts::PI;

use glam::Vec3;
use onigokko_world::math::{heading, lift};
use onigokko_world::player::guest;
use onigokko_world::player::hands::{Grab, Hold, Side};
use onigokko_world::space::Body;
use onigokko_world::{Id, Random, Sim};

use super::attempt::{Attempt, Patience};
use crate::transcript::names::{Reference, number, position};

/// An antic is aimed at something within this many metres.
const RANGE: f32 = 8.0;
/// A hand is thrust at something within this many metres.
const ARM_RANGE: f32 = 1.0;

#[derive(Clone, Copy)]
enum Antic {
    Walk,
    Run,
    Teleport,
    Reach,
    Grab,
    Shake,
    Throw,
    UseControls,
    PlayTheGuest,
    Wait,
}

/// The chance of each antic, in parts, with empty hands and with something held.
const ODDS: [(Antic, [u8; 2]); 10] = [
    (Antic::Walk, [4, 1]),
    (Antic::Run, [6, 4]),
    (Antic::Teleport, [2, 1]),
    (Antic::Reach, [1, 3]),
    (Antic::Grab, [3, 0]),
    (Antic::Shake, [0, 2]),
    (Antic::Throw, [1, 3]),
    (Antic::UseControls, [2, 1]),
    (Antic::PlayTheGuest, [4, 1]),
    (Antic::Wait, [1, 0]),
];

/// One of `items` at random, or `None` if there is none.
pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> Option<&'a T> {
    let index = random.range(0.0..items.len() as f32) as usize;
    items.get(index).or(items.last())
}

fn happens(chance: f32, random: &mut Random) -> bool {
    random.range(0.0..1.0) < chance
}

/// A random step that suits the state of `sim`.
pub fn invent(sim: &Sim, random: &mut Random) -> Attempt {
    let world = sim.world();
    let is_holding =
        [Side::Left, Side::Right].into_iter().any(|side| Hold::of(world, side).is_some());
    let parts = |&(antic, odds): &(Antic, [u8; 2])| {
        std::iter::repeat_n(antic, odds[usize::from(is_holding)].into())
    };
    let has_an_avatar = guest::avatar(world).is_some();
    let is_possible = |antic: &Antic| has_an_avatar || !matches!(antic, Antic::PlayTheGuest);
    let antics = Vec::from_iter(ODDS.iter().flat_map(parts).filter(is_possible));
    let seconds = number(random.range(0.5..3.0), 1);

    let impatient = |action| Attempt::with_patience(action, Patience::Short);
    match pick(&antics, random).copied().unwrap_or(Antic::Wait) {
        Antic::Walk => impatient(format!("walk_to = {}", spot(sim, RANGE, 0.0, random))),
        Antic::Run => {
            let target = if happens(0.4, random) {
                nearby_body(sim, random)
            } else {
                spot(sim, RANGE, 0.0, random)
            };
            let style =
                pick(&["", "", ", jump = true", ", jump = true", ", crouch = true"], random)
                    .unwrap_or(&"");
            Attempt::new(format!("run_at = {target}, seconds = {seconds}{style}"))
        }
        Antic::Teleport => Attempt::new(format!("teleport_at = {}", spot(sim, RANGE, 4.0, random))),
        Antic::Reach => Attempt::new(format!("reach_at = {}", spot(sim, ARM_RANGE, 2.0, random))),
        Antic::Grab => {
            let objects = world.ids_where::<&Grab>(|_| true);
            let verb = if happens(0.3, random) { "pull" } else { "grab" };
            match pick(&objects, random).and_then(|&id| Reference::to(sim, id)) {
                Some(object) => impatient(object.exactly(verb)),
                None => Attempt::new(format!(
                    "run_at = {}, seconds = {seconds}",
                    nearby_body(sim, random)
                )),
            }
        }
        Antic::Shake => Attempt::new(format!("shake = {seconds}")),
        Antic::Throw => impatient(format!("throw_at = {}", spot(sim, RANGE, 3.0, random))),
        Antic::UseControls => {
            Attempt::new(format!("hold = {{ {} }}, seconds = {seconds}", game_control(sim, random)))
        }
        Antic::PlayTheGuest => {
            let [x, y] = [random.within(1.0), random.within(1.0)].map(|axis| number(axis, 1));
            let other =
                if happens(0.3, random) { "jump = true".into() } else { game_control(sim, random) };
            Attempt::new(format!(
                "hold = {{ guest = true, walk = [{x}, {y}], {other} }}, seconds = {seconds}"
            ))
        }
        Antic::Wait => Attempt::new(format!("wait = {seconds}")),
    }
}

/// A random position within `range` metres of the player, and up to `height` metres above their feet.
fn spot(sim: &Sim, range: f32, height: f32, random: &mut Random) -> String {
    let offset = heading(random.within(PI)) * random.range(0.3..1.0) * range;
    let feet = sim.world().pose(Id::PLAYER).pos;
    position(feet + lift(offset, random.range(0.0..1.0) * height), 1)
}

/// A corner, an edge or the middle of a random body near the player.
fn nearby_body(sim: &Sim, random: &mut Random) -> String {
    let world = sim.world();
    let feet = world.pose(Id::PLAYER).pos;
    let mut bodies = world.all::<Body>();
    bodies.retain(|&(id, body)| {
        id != Id::PLAYER && world.pose(id).pos.distance(feet) < RANGE + body.size.length() / 2.0
    });
    let Some(&(id, body)) = pick(&bodies, random) else { return spot(sim, RANGE, 0.0, random) };
    let mut side = || random.within(1.5).round() / 2.0;
    position(world.pose(id).transform(Vec3::new(side(), 0.0, side()) * body.size), 1)
}

/// The entry of a `hold` step that uses the game's stick, or one of its buttons.
fn game_control(sim: &Sim, random: &mut Random) -> String {
    let controls = sim.scene().registry.controls();
    if let Some(stick) = controls.stick.filter(|_| happens(0.5, random)) {
        let [x, y] = [random.within(1.0), random.within(1.0)].map(|axis| number(axis, 1));
        return format!("{} = [{x}, {y}]", stick.name);
    }
    let actions = controls.all_actions().map(|options| options.action.name);
    let buttons = Vec::from_iter(actions.chain([controls.select_key]));
    format!("{} = true", pick(&buttons, random).unwrap_or(&controls.select_key))
}
