//! A ring scores once it lies round a peg. The round is over when all have been thrown.

use onigokko_engine::activity::State;
use onigokko_engine::glam::Vec3;
use onigokko_engine::player::hands::{Grab, Released};
use onigokko_engine::scene::keys::Field;
use onigokko_engine::scene::{Kind, Tune, Unit};
use onigokko_engine::space::{Category, Motion, Shape};
use onigokko_engine::*;
use serde::{Deserialize, Serialize};

pub const AGAIN: Action =
    Action { name: "again", controllers: "other_a", gamepad: "B", keyboard: "Q" };
// Lengths are in metres.
const RING_DIAMETER: f32 = 0.22;
const RING_THICKNESS: f32 = 0.022;
const PEG_HEIGHT: f32 = 0.2;
/// A ring counts as thrown if it comes to rest this far towards the pegs from where it started.
const THROWN: f32 = 0.6;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Peg {
    points: f32,
}

impl Tune for Peg {
    const HELP: &str = "A ring that lands around it scores";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::new("points", Unit::Plain, &mut self.points).help("Points for each ring")]
    }
}

/// On a ring that has been let go, until it comes to rest.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Loose {
    still_ticks: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    pub best: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ringed {
    pub id: Id,
    /// The peg.
    pub other: Id,
    pub points: u32,
}

pub struct Wanage;

impl Game for Wanage {
    const ID: &str = "wanage";
    const RULES: u32 = 1;

    fn register(game: &mut Registry) {
        game.component::<Peg>("peg");
        game.runtime_component::<Loose>("loose");
        game.resource::<Score>("score").event::<Ringed>("ringed").action(AGAIN);
        game.status("score", StatusValues::Count, |world, _| {
            Some(world.resource::<Score>().points.into())
        });
        game.kind("peg", || {
            let post = Kind::solid(Category::BLOCK, [0.035, PEG_HEIGHT, 0.035]);
            post.shaped(Shape::Cylinder).with(Peg { points: 10.0 })
        });
        game.kind("ring", || {
            let ring = Kind::solid(Category::BLOCK, [RING_DIAMETER, RING_THICKNESS, RING_DIAMETER])
                .shaped(Shape::Ring);
            ring.with(Grab::default()).changed(|ring| ring.motion = Some(Motion::Dynamic))
        });
    }

    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        physics::step(tick);
        score_rings(tick);
        if tick.intent.pressed.actions.has(AGAIN) {
            start_again(tick);
        }
    }
}

/// The number of rings that can still be picked up. A thrown ring loses its [`Grab`] component.
pub fn rings_left(world: &World) -> usize {
    world.query::<&Grab>().iter().count()
}

/// Follows each released ring until it has come to rest, and then scores it.
fn score_rings(Tick { world, events, .. }: &mut Tick<'_>) {
    for Released { id, .. } in events.of() {
        world.set(id, Loose::default());
    }
    for (id, Loose { still_ticks }) in world.all() {
        let is_still =
            world.velocity(id).length() < 0.05 && world.activity(id).state != State::HELD;
        world.set(id, Loose { still_ticks: if is_still { still_ticks + 1 } else { 0 } });
        if still_ticks < ticks(0.15) {
            continue;
        }
        world.remove::<Loose>(id);

        // A ring that was only put down can be picked up again.
        let pose = world.pose(id);
        if world.get(id).is_some_and(|Start(start)| (start.pos.z - pose.pos.z) > THROWN) {
            world.remove::<Grab>(id);
        }

        if let Some((other, peg)) = ringed_peg(world, pose) {
            let points = peg.points as u32;
            let score = world.resource_mut::<Score>();
            score.points += points;
            score.best = score.best.max(score.points);
            events.push(Ringed { id, other, points });
        }
    }
}

/// The peg that passes through a ring at this pose, if any.
fn ringed_peg(world: &World, ring: Pose) -> Option<(Id, Peg)> {
    let centre = ring.transform(Vec3::Y * RING_THICKNESS / 2.0);
    let hole_radius = RING_DIAMETER / 2.0 - RING_THICKNESS;
    let lies_flat = ring.up().y.abs() > 0.7;
    world.all::<Peg>().into_iter().find(|&(peg, _)| {
        let from_peg_base = centre - world.pose(peg).pos;
        let is_in_hole = from_peg_base.with_y(0.0).length() < hole_radius;
        lies_flat && is_in_hole && (0.0..PEG_HEIGHT).contains(&from_peg_base.y)
    })
}

/// Starts a new round: resets the score, and respawns every ring where it started.
fn start_again(tick: &mut Tick<'_>) {
    tick.world.resource_mut::<Score>().points = 0;
    for (id, prefab) in tick.scene.listed() {
        if tick.scene.prefabs[prefab.0].has::<Grab>() {
            let pose = tick.starting_pose(prefab);
            tick.spawn_again(id, prefab, pose);
        }
    }
}
