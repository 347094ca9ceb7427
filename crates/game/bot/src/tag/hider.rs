//! The guest in a game of tag. It goes from lantern to lantern, and copies the crowd as well as a
//! person's reflexes allow.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;
use onigokko_sim::behaviour::flame;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::math::{heading, yaw_of};
use onigokko_sim::player::guest;
use onigokko_sim::player::steering::{avoid, walk_stick};
use onigokko_sim::tag::{Mingle, Round, Rules};
use onigokko_sim::{GuestInput, Id, Pose, Random, World, ticks};

/// The range of the time that the hider takes to stop once it is watched, in seconds.
const REACTION_SECONDS: std::ops::Range<f32> = 0.25..0.8;
/// The hider swings at a lantern or at the player from within this many metres.
const SWING_DISTANCE: f32 = Mingle::REACH - 0.2;
/// After each lantern, the hider strolls aimlessly for a time in this range, in seconds.
const LOITERING_SECONDS: std::ops::Range<f32> = 6.0..18.0;
/// How far ahead the hider looks for obstacles, and the height of the lowest that it avoids, in metres.
const LOOK_AHEAD: f32 = 0.5;
const LOWEST_OBSTACLE: f32 = 0.5;

#[derive(Default)]
pub struct Hider {
    /// How many ticks the hider takes to stop under the present gaze.
    reaction_ticks: u32,
    ticks_to_loiter: u32,
    /// The direction in which it loiters.
    stroll: Vec2,
}

/// What the hider does in one tick.
#[derive(Default)]
struct Orders {
    walk: Vec2,
    runs: bool,
    swings: bool,
}

impl Hider {
    /// The guest's input for the next tick. With `rushes`, the hider runs straight at the player.
    pub fn input(
        &mut self,
        world: &World,
        round: &Round,
        rules: &Rules,
        rushes: bool,
        random: &mut Random,
    ) -> GuestInput {
        let mut input = GuestInput::default();
        let Some((id, seat)) = guest::avatar(world).zip(world.guest()) else { return input };
        if round.ending.is_some() || Mingle::is_busy(world, id) {
            return input;
        }

        // The guest's window shows how many balls the player has left.
        let is_unarmed =
            world.read::<Quiver>(Id::PLAYER).is_some_and(|quiver| quiver.charged.is_empty());
        let orders = if rushes || is_unarmed {
            rush(world, id)
        } else {
            self.sneak(world, id, round, rules, random)
        };

        let feet = world.pose(id).pos.y;
        let direction = avoid(world, id, orders.walk, LOOK_AHEAD, |solid| {
            solid.id != Id::PLAYER && solid.top > feet + LOWEST_OBSTACLE
        });
        let view = Pose::new(Default::default(), seat.yaw, 0.0);
        input.controls.walk = walk_stick(view, direction.normalize_or_zero());
        input.controls.buttons.jump = orders.runs;
        input.controls.buttons.select = orders.swings && !seat.controls.buttons.select;
        input
    }

    fn sneak(
        &mut self,
        world: &World,
        id: Id,
        round: &Round,
        rules: &Rules,
        random: &mut Random,
    ) -> Orders {
        // The guest's window shows the player's gaze on the ground.
        let ticks_watched = world.get::<Mingle>(id).map_or(0, |mingle| mingle.ticks_watched);
        if ticks_watched == 1 {
            self.reaction_ticks = ticks(random.range(REACTION_SECONDS));
        }
        if ticks_watched > self.reaction_ticks && ticks_watched < ticks(rules.patience) {
            return Orders::default();
        }

        let here = world.pose(id).spot();
        let from_player = here - world.pose(Id::PLAYER).spot();
        let walk = |direction| Orders {
            walk: rules.round_the_player(from_player, direction),
            ..Orders::default()
        };
        if self.ticks_to_loiter > 0 {
            self.ticks_to_loiter -= 1;
            let is_leaving =
                from_player.length() > rules.radius && self.stroll.dot(from_player) > 0.0;
            if is_leaving {
                self.stroll = heading(yaw_of(-from_player) + random.within(FRAC_PI_2));
            }
            return walk(self.stroll);
        }

        let is_unstruck =
            |lantern: &Id| round.struck_lanterns.iter().all(|struck| struck.id != *lantern);
        let offsets = flame::lit_lanterns(world)
            .filter(is_unstruck)
            .map(|lantern| world.pose(lantern).spot() - here);
        match offsets.min_by(|a, b| a.length().total_cmp(&b.length())) {
            Some(offset) if offset.length() > SWING_DISTANCE => walk(offset),
            Some(_) if ticks_watched == 0 || ticks_watched >= ticks(rules.patience) => {
                self.ticks_to_loiter = ticks(random.range(LOITERING_SECONDS));
                self.stroll = heading(random.within(PI));
                Orders { swings: true, ..Orders::default() }
            }
            _ => Orders::default(),
        }
    }
}

fn rush(world: &World, id: Id) -> Orders {
    let to_player = world.pose(Id::PLAYER).spot() - world.pose(id).spot();
    Orders { walk: to_player, runs: true, swings: to_player.length() <= SWING_DISTANCE }
}
