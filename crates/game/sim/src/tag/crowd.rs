//! Chooses what each oni does in a game of tag. The crowd strolls, swings at lanterns, and freezes
//! when it is watched. The guest's oni does what the guest says.

use std::f32::consts::PI;

use glam::Vec2;

use super::mingle::{Deed, Errand, Mingle};
use super::rules::Rules;
use crate::behaviour::flame;
use crate::math::heading;
use crate::player::guest;
use crate::player::steering::avoid;
use crate::{DT, Guest, Id, Random, Scratch, Tick, ticks};

/// The fraction of errands that go to the nearest lit lantern.
const LANTERN_SHARE: f32 = 0.4;
/// No errand goes to a lantern that has this many oni within [`THRONG_RADIUS`] metres. The whole crowd
/// would otherwise end up round one lantern.
const THRONG: usize = 3;
const THRONG_RADIUS: f32 = 2.5;
/// Any other errand goes up to this many metres.
const LONGEST_STROLL: f32 = 8.0;
/// An oni has arrived within this many metres of a place. A lantern is solid, so it stops farther off.
const ARRIVAL_DISTANCE: f32 = 0.3;
const LANTERN_DISTANCE: f32 = Mingle::REACH - 0.25;
/// The longest rest between errands, in seconds.
const LONGEST_REST: f32 = 2.5;
/// The quickest of the crowd freeze in this fraction of the slowest one's time.
const QUICKEST_REACTION: f32 = 0.3;
/// An oni that covers less than this fraction of its stride is stuck, and gives its errand up.
const STUCK_FRACTION: f32 = 0.3;
/// How far ahead an oni looks for obstacles, in metres.
const LOOK_AHEAD: f32 = 0.5;
/// An oni steers round anything that stands this many metres above its feet.
const LOWEST_OBSTACLE: f32 = 0.5;
/// The crowd starts to go round the player this many metres outside `keep_away`.
pub(super) const MARGIN: f32 = 0.4;
/// The guest's oni walks once the stick is pushed this far. It has one pace, as the crowd does.
const STICK_THRESHOLD: f32 = 0.3;

/// Moves every oni by one tick.
pub(super) fn step(rules: &Rules, tick: &mut Tick<'_>) {
    let head = tick.world.player().world_from_head();
    let avatar = guest::avatar(tick.world);
    for (id, mut mingle) in tick.world.all::<Mingle>() {
        let is_watched = rules.is_watched(head, tick.world.pose(id).spot());
        mingle.ticks_watched = if is_watched { mingle.ticks_watched.saturating_add(1) } else { 0 };

        let deed = if Some(id) == avatar {
            tick.world.guest().map_or(Deed::Stand, guests_deed)
        } else {
            choose_deed(&mut mingle, id, rules, tick)
        };
        let distance = mingle.act(tick, id, deed);
        if matches!(deed, Deed::Walk(_)) && distance < mingle.speed * DT * STUCK_FRACTION {
            rest(&mut mingle, tick.random);
        }
        tick.world.set(id, mingle);
    }
}

fn guests_deed(guest: Guest) -> Deed {
    let direction = guest.walk_direction();
    if guest.pressed.select {
        Deed::Swing
    } else if direction.length() < STICK_THRESHOLD {
        Deed::Stand
    } else if guest.controls.buttons.jump {
        Deed::Run(direction)
    } else {
        Deed::Walk(direction)
    }
}

/// What the oni `id` of the crowd does in this tick.
fn choose_deed(mingle: &mut Mingle, id: Id, rules: &Rules, tick: &mut Tick<'_>) -> Deed {
    if mingle.ticks_watched == 1 {
        mingle.reaction_ticks = ticks(rules.reaction * tick.random.range(QUICKEST_REACTION..1.0));
    }
    let is_frozen = mingle.ticks_watched > mingle.reaction_ticks
        && mingle.ticks_watched < ticks(rules.patience);
    if is_frozen || Mingle::is_busy(tick.world, id) {
        return Deed::Stand;
    }
    if mingle.ticks_to_rest > 0 {
        mingle.ticks_to_rest -= 1;
        return Deed::Stand;
    }

    let here = tick.world.pose(id).spot();
    let errand = *mingle.errand.get_or_insert_with(|| choose_errand(here, rules, tick));
    let near_enough = if errand.is_to_a_lantern { LANTERN_DISTANCE } else { ARRIVAL_DISTANCE };
    if here.distance(errand.goal) <= near_enough {
        rest(mingle, tick.random);
        return if errand.is_to_a_lantern { Deed::Swing } else { Deed::Stand };
    }

    let player = tick.world.pose(Id::PLAYER).spot();
    if errand.goal.distance(player) < rules.keep_away + MARGIN {
        // The player has come to stand there.
        rest(mingle, tick.random);
        return Deed::Stand;
    }
    let look_ahead = LOOK_AHEAD.min(here.distance(errand.goal) - near_enough);
    let direction = avoid(tick.world, id, errand.goal - here, look_ahead, |solid| {
        solid.top > tick.world.pose(id).pos.y + LOWEST_OBSTACLE
    });
    Deed::Walk(rules.round_the_player(here - player, direction))
}

/// Ends the present errand, and stands for a while.
fn rest(mingle: &mut Mingle, random: &mut Random) {
    mingle.errand = None;
    mingle.ticks_to_rest = ticks(random.range(0.0..LONGEST_REST));
}

fn choose_errand(here: Vec2, rules: &Rules, tick: &mut Tick<'_>) -> Errand {
    let lanterns: Scratch<_> =
        flame::lit_lanterns(tick.world).map(|id| tick.world.pose(id).spot()).collect();
    let nearest = lanterns.iter().min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
    let oni = tick.world.ids_where::<&Mingle>(|_| true);
    let has_room = |lantern: &&Vec2| {
        let is_near = |id: &&Id| tick.world.pose(**id).spot().distance(**lantern) < THRONG_RADIUS;
        oni.iter().filter(is_near).count() < THRONG
    };
    if let Some(&goal) = nearest.filter(has_room)
        && tick.random.range(0.0..1.0) < LANTERN_SHARE
    {
        return Errand { goal, is_to_a_lantern: true };
    }

    let centre = tick.scene.start().spot();
    let stroll = heading(tick.random.within(PI)) * tick.random.range(1.0..LONGEST_STROLL);
    let (direction, distance) = (here + stroll - centre).normalize_and_length();
    let distance = distance.clamp(rules.keep_away + 2.0 * MARGIN, rules.radius);
    Errand { goal: centre + direction * distance, is_to_a_lantern: false }
}

impl Rules {
    /// Bends the `direction` of a walk so that it comes no nearer to the player than the crowd does.
    /// `from_player` is the walker's offset from the player.
    pub fn round_the_player(&self, from_player: Vec2, direction: Vec2) -> Vec2 {
        let outward = from_player.normalize_or(Vec2::X);
        if from_player.length() > self.keep_away + MARGIN || direction.dot(outward) >= 0.0 {
            return direction;
        }
        let along = outward.perp();
        if direction.dot(along) >= 0.0 { along } else { -along }
    }
}
