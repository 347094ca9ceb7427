//! Things that can be taken.

use glam::Vec3;
use onigokko_document::{Fault, Table};
use serde::{Deserialize, Serialize};

use super::state::Side;
use crate::activity::State;
use crate::space::{Body, Shape};
use crate::tune::{Tune, read_pose};
use crate::{DT, Events, GRAVITY, Id, Pose, Registry, World, joint};

/// Metres a second by which a tick must change a velocity for that to be a bump.
const GENTLEST_BUMP: f32 = 0.4;
/// Ticks after a bump in which there is no other, so that scraping does not rattle.
const QUIET_TICKS: u32 = 8;
/// How fast a round thing's spin dies away as it rolls, in 1/s. Rapier's would roll for ever.
const ROLLING_DRAG: f32 = 2.0;
/// Metres from the player's body at which what they have let go of is solid to them again.
const CLEAR: f32 = 0.05;

/// The component of something that a hand can take.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Grab {
    /// The part of it that goes into the fist, in its own frame. With none it is held as it is taken.
    pub handle: Option<Pose>,
    /// It is held, or has not been clear of the player since.
    passes_the_player: bool,
    pub(super) is_in_a_socket: bool,
    velocity: Vec3,
    quiet: u32,
}

/// The event of something that can be taken hitting anything.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bumped {
    /// What hit.
    pub id: Id,
    /// Its middle.
    pub pos: Vec3,
    /// By how much its velocity changed, in metres a second.
    pub speed: f32,
    /// A hand that holds it.
    pub hand: Option<Side>,
}

impl Tune for Grab {
    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table.update("handle", &mut self.handle, |it| {
            it.table(|it| read_pose(it, Vec3::ZERO)).map(Some)
        })
    }

    fn scale(&mut self, scale: f32) {
        self.handle.iter_mut().for_each(|handle| handle.pos *= scale);
    }
}

pub(super) fn register(game: &mut Registry) {
    let options = game.component::<Grab>("grab").only_on(crate::prefab::Prefab::has::<Grab>);
    options.makes_dynamic = true;
    options.needs("no `handle`, since a joint keeps it from coming to the hand", |it, value| {
        !joint::is_on(it) || value.field("handle").is_none()
    });
}

/// Has each thing act as its state says, however it came to be let go.
pub(crate) fn before_physics(world: &mut World) {
    let player = world.player_body();
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        if !world.is_jointed(id) {
            let is_held = world.activity(id).state == State::HELD;
            let is_by_the_player = || {
                world.solid(id).is_some_and(|it| {
                    it.outline.gap_to(&player.outline).distance < CLEAR && it.top > player.bottom
                })
            };
            grab.passes_the_player = is_held || grab.passes_the_player && is_by_the_player();
            let physics = &mut world.space.physics;
            let rolls = !is_held
                && !matches!(body.shape, Shape::Box | Shape::Ramp)
                && physics.is_touching(body);
            physics.set_hidden(body, grab.passes_the_player);
            physics.set_weight_and_drag(
                body,
                f32::from(!is_held),
                Some(f32::from(rolls) * ROLLING_DRAG),
            );
        }
        grab.velocity = world.space.physics.velocity(body)[0];
        world.set(id, grab);
    }
}

pub(crate) fn after_physics(world: &mut World, events: &mut Events) {
    for (id, mut grab) in world.all::<Grab>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let speed = world.space.physics.velocity(body)[0].distance(grab.velocity);
        let has_hit = speed > GENTLEST_BUMP + GRAVITY * DT && world.space.physics.is_touching(body);
        if has_hit && grab.quiet == 0 {
            let holds = |side: &Side| world.hold(*side).is_some_and(|it| it.id == id);
            let pos = world.pose(id).transform(Vec3::Y * body.size.y / 2.0);
            events.push(Bumped {
                id,
                pos,
                speed,
                hand: [Side::Right, Side::Left].into_iter().find(holds),
            });
        }
        grab.quiet = if has_hit { QUIET_TICKS } else { grab.quiet.saturating_sub(1) };
        world.set(id, grab);
    }
}
