//! A follower's club. It marks the ground and then strikes the mark, so a step aside dodges it.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::flame::{self, Flame};
use super::follow::{self, Errand, Follow};
use crate::activity::State;
use crate::math::lift;
use crate::scene::{Knob, Tune, Unit};
use crate::space::Body;
use crate::{Event, Id, World, player, ticks};

/// Seconds from the start of a club's or a foot's fall until it lands, and until it is lifted again.
pub(super) const IMPACT: f32 = 0.12;
pub(super) const RECOVERY: f32 = 0.8;
/// It swings from this much beyond where it would stop.
const LUNGE: f32 = 0.15;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Blows {
    pub wind_up: f32,
    /// Of the marked circle.
    pub radius: f32,
    patience: f32,
    pub worth: f32,
    /// Where the blow that is on its way will land.
    pub mark: Option<Vec3>,
    /// The lantern that it is going for in place of the player.
    pub quarry: Option<Id>,
    waited: u32,
}

impl Default for Blows {
    fn default() -> Self {
        Self {
            wind_up: 1.1,
            radius: 0.6,
            patience: 25.0,
            worth: 100.0,
            mark: None,
            quarry: None,
            waited: 0,
        }
    }
}

impl Tune for Blows {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("wind_up", Unit::Seconds, &mut self.wind_up),
            ("radius", Unit::Range, &mut self.radius),
            ("patience", Unit::Seconds, &mut self.patience),
            ("worth", Unit::Plain, &mut self.worth),
        ]
    }
}

pub(crate) fn step(world: &mut World, events: &mut Vec<Event>) {
    for (id, mut blows) in world.all::<Blows>() {
        let (Some(body), Some(mut follow)) = (world.get::<Body>(id), world.get::<Follow>(id))
        else {
            world.set(id, Blows { mark: None, quarry: None, ..blows });
            continue;
        };
        let mut activity = world.activity(id);
        blows.waited = blows.waited.saturating_add(1);
        match activity.state {
            State::WindUp if activity.age >= ticks(blows.wind_up) => activity.enter(State::Strike),
            State::Strike if activity.age == ticks(IMPACT) => blows.land(world, id, body, events),
            State::Strike if activity.age >= ticks(RECOVERY) => activity.enter(State::Idle),
            State::WindUp | State::Strike => {}
            _ if follow::is_busy(activity) => blows.mark = None,
            _ => {
                blows.choose_quarry(world, id);
                follow.errand = blows.quarry.map(|lantern| Errand::to(world, lantern));
                blows.mark = within_reach(world, id, body, &follow);
                if blows.mark.is_some() {
                    activity.enter(State::WindUp);
                    events.push(Event::WoundUp { id });
                }
            }
        }
        world.set(id, blows);
        world.set(id, follow);
        world.set(id, activity);
    }
}

impl Blows {
    fn choose_quarry(&mut self, world: &World, id: Id) {
        let still_burns =
            |&lantern: &Id| world.get::<Flame>(lantern).is_some_and(|flame| flame.lit);
        self.quarry = self.quarry.filter(still_burns);
        if self.quarry.is_none() && self.waited >= ticks(self.patience) {
            let distance = |&lantern: &Id| world.pose(lantern).pos.distance(world.pose(id).pos);
            self.quarry =
                flame::that_are(world, true).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
    }

    fn land(&mut self, world: &mut World, id: Id, body: Body, events: &mut Vec<Event>) {
        let Some(pos) = self.mark.take() else { return };
        events.push(Event::Smashed { id, pos });
        if let Some(lantern) = self.quarry.take() {
            flame::set(world, lantern, false, events);
            self.waited = ticks(self.patience / 2.0);
        } else if world.player().world_from_head().spot().distance(pos.xz()) <= self.radius
            && (world.pose(Id::PLAYER).pos.y - pos.y).abs() <= body.size.y
        {
            player::hurt(world, id, events);
        }
    }
}

/// The spot on the ground under what it is after, if the club can get there.
fn within_reach(world: &World, id: Id, body: Body, follow: &Follow) -> Option<Vec3> {
    let (player, feet) = (world.player(), world.pose(id).pos);
    let (goal, stop) = follow.goal(body.size.x / 2.0, player.world_from_head().spot());
    (player.tracked && feet.xz().distance(goal) <= stop + LUNGE).then(|| lift(goal, feet.y))
}
