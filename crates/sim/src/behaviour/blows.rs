//! A follower's club. It marks the ground and then strikes the mark, so a step aside dodges it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::flame;
use super::follow::{self, Errand, Follow};
use crate::activity::{Activity, State};
use crate::math::lift;
use crate::scene::{Knob, Tune, Unit};
use crate::space::Body;
use crate::{Event, Id, Pose, Scratch, World, player, ticks};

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

/// A lit lantern, as something to go for.
type Lantern = (Id, Vec3, Errand);

/// What a club does that others must hear of, and so in the order of ids.
#[derive(Clone, Copy)]
enum Deed {
    WindsUp,
    Lands,
}

pub(crate) fn step(world: &mut World, events: &mut Vec<Event>) {
    let lantern = |id| (id, world.pose(id).pos, Errand::to(world, id));
    let (lanterns, player) =
        (flame::that_are(world, true).map(lantern).collect::<Scratch<_>>(), world.player());
    let (head, mut deeds) = (player.world_from_head().spot(), Scratch::default());
    let bearers = world.entities.query_mut::<(&Id, &mut Blows, Option<Bearer<'_>>)>();
    for (&id, blows, bearer) in bearers {
        match bearer {
            Some(bearer) => deeds.extend(
                blows.wield(bearer, &lanterns, head, player.tracked).map(|deed| (id, deed)),
            ),
            None => (blows.mark, blows.quarry) = (None, None),
        }
    }

    deeds.sort_unstable_by_key(|&(id, _)| id);
    for (id, deed) in deeds {
        match (deed, world.get::<Blows>(id).zip(world.get(id))) {
            (Deed::Lands, Some((mut blows, body))) => {
                blows.land(world, id, body, events);
                world.set(id, blows);
            }
            _ => events.push(Event::WoundUp { id }),
        }
    }
}

type Bearer<'a> = (&'a Body, &'a Pose, &'a mut Follow, &'a mut Activity);

impl Blows {
    fn wield(
        &mut self,
        (body, pose, follow, activity): Bearer<'_>,
        lanterns: &[Lantern],
        head: Vec2,
        is_tracked: bool,
    ) -> Option<Deed> {
        self.waited = self.waited.saturating_add(1);
        match activity.state {
            State::WindUp if activity.age >= ticks(self.wind_up) => activity.enter(State::Strike),
            State::Strike if activity.age == ticks(IMPACT) => return Some(Deed::Lands),
            State::Strike if activity.age >= ticks(RECOVERY) => activity.enter(State::Idle),
            State::WindUp | State::Strike => {}
            _ if follow::is_busy(*activity) => self.mark = None,
            _ => {
                (self.quarry, follow.errand) =
                    self.choose(lanterns, pose.pos).map(|&(id, _, errand)| (id, errand)).unzip();
                let (goal, stop) = follow.goal(body.size.x / 2.0, head);
                let is_in_reach = is_tracked && pose.spot().distance(goal) <= stop + LUNGE;
                self.mark = is_in_reach.then(|| lift(goal, pose.pos.y));
                if is_in_reach {
                    activity.enter(State::WindUp);
                    return Some(Deed::WindsUp);
                }
            }
        }
        None
    }

    /// The lantern that it is after, while that burns; else, once it is out of patience, the nearest.
    fn choose<'a>(&self, lanterns: &'a [Lantern], feet: Vec3) -> Option<&'a Lantern> {
        let own = self.quarry.and_then(|quarry| lanterns.iter().find(|&&(id, ..)| id == quarry));
        if own.is_some() || self.waited < ticks(self.patience) {
            return own;
        }
        lanterns.iter().min_by(|a, b| a.1.distance(feet).total_cmp(&b.1.distance(feet)))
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
