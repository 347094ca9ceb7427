//! A follower's club. It marks the ground and then strikes the mark, so a step aside dodges it.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::flame;
use super::follow::{self, Errand, Follow};
use crate::activity::{Activity, State};
use crate::math::lift;
use crate::scene::{Knob, Tune, Unit};
use crate::space::{Body, Mask, Reach, Solid, Space};
use crate::{Event, Id, Pose, Scratch, World, player, ticks};

/// Seconds from the start of a club's or a foot's fall until it lands, and until it is lifted again.
pub(super) const IMPACT: f32 = 0.12;
pub(super) const RECOVERY: f32 = 0.8;
/// It swings from this much beyond where it would stop.
const LUNGE: f32 = 0.15;
/// Seconds for which it tries a player that it cannot get at, before it turns to a lantern.
const THWARTED_SECONDS: f32 = 1.0;
/// The ground under a jumping player is at most this far down.
const HIGHEST_JUMP: f32 = 2.0;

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
    /// Ticks for which it has been as near as it can get, and still out of reach.
    thwarted: u32,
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
            thwarted: 0,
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
#[derive(Clone, Copy)]
struct Lantern {
    id: Id,
    pos: Vec3,
    errand: Errand,
    solid: Option<Solid>,
}

/// What every club can go for.
struct Targets<'a> {
    space: &'a Space,
    lanterns: Scratch<Lantern>,
    player: Solid,
    /// The ground under the head.
    under_head: Vec3,
    is_tracked: bool,
}

/// What a club does that others must hear of, and so in the order of ids.
#[derive(Clone, Copy)]
enum Deed {
    WindsUp,
    Lands,
}

pub(crate) fn step(world: &mut World, events: &mut Vec<Event>) {
    let lantern = |id| Lantern {
        id,
        pos: world.pose(id).pos,
        errand: Errand::to(world, id),
        solid: world.solid(id),
    };
    let (player, feet) = (world.player(), world.pose(Id::PLAYER).pos);
    let is_airborne = world.activity(Id::PLAYER).state == State::Airborne;
    let ground = || world.cast_ray(feet, feet - Vec3::Y * HIGHEST_JUMP, Mask::SCENERY);
    let drop = is_airborne.then(ground).flatten().map_or(0.0, |hit| hit.distance);
    let targets = Targets {
        space: &world.space,
        lanterns: flame::that_are(world, true).map(lantern).collect(),
        player: world.player_body(),
        under_head: lift(player.world_from_head().spot(), feet.y - drop),
        is_tracked: player.tracked,
    };
    let mut deeds = Scratch::default();
    let bearers = world.entities.query_mut::<(&Id, &mut Blows, Option<Bearer<'_>>)>();
    for (&id, blows, bearer) in bearers {
        match bearer {
            Some(bearer) => deeds.extend(blows.wield(id, bearer, &targets).map(|deed| (id, deed))),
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
    fn wield(&mut self, id: Id, bearer: Bearer<'_>, targets: &Targets<'_>) -> Option<Deed> {
        let (body, pose, follow, activity) = bearer;
        self.waited = self.waited.saturating_add(1);
        match activity.state {
            State::WindUp if activity.age >= ticks(self.wind_up) => activity.enter(State::Strike),
            State::Strike if activity.age == ticks(IMPACT) => return Some(Deed::Lands),
            State::Strike if activity.age >= ticks(RECOVERY) => activity.enter(State::Idle),
            State::WindUp | State::Strike => {}
            _ if follow::is_busy(*activity) => self.mark = None,
            _ => {
                self.mark = self.aim(id, body, pose, follow, targets);
                if self.mark.is_some() {
                    activity.enter(State::WindUp);
                    return Some(Deed::WindsUp);
                }
            }
        }
        None
    }

    /// Chooses what to go for, and gives the place to strike if that is in reach.
    fn aim(
        &mut self,
        id: Id,
        body: &Body,
        pose: &Pose,
        follow: &mut Follow,
        targets: &Targets<'_>,
    ) -> Option<Vec3> {
        let lantern = self.choose(&targets.lanterns, pose.pos);
        (self.quarry, follow.errand) = lantern.map(|it| (it.id, it.errand)).unzip();
        let (goal, stop) = follow.goal(body.size.x / 2.0, targets.under_head.xz());
        let (ground, target) = match lantern {
            Some(Lantern { pos, solid, .. }) => (pos.y, solid.as_ref()),
            None => (targets.under_head.y, Some(&targets.player)),
        };
        // Held back by a table or a pond, it leans over with the whole length of its club.
        let range = stop + LUNGE + if follow.is_barred { body.size.y } else { 0.0 };
        let (is_near, arm) =
            (pose.spot().distance(goal) <= range, Reach::of_arm(id, pose.pos, body.size.y));
        let is_in_reach = targets.is_tracked
            && is_near
            && target.map_or((ground - pose.pos.y).abs() <= body.size.y, |target| {
                targets.space.reaches(arm, target)
            });

        let is_thwarted = targets.is_tracked && !is_in_reach && (is_near || follow.is_barred);
        self.thwarted = if is_thwarted { self.thwarted.saturating_add(1) } else { 0 };
        if self.thwarted >= ticks(THWARTED_SECONDS) {
            self.waited = self.waited.max(ticks(self.patience));
        }
        is_in_reach.then(|| lift(goal, ground))
    }

    /// The lantern that it is after, while that burns; else, once it is out of patience, the nearest.
    fn choose<'a>(&self, lanterns: &'a [Lantern], feet: Vec3) -> Option<&'a Lantern> {
        let own = self.quarry.and_then(|quarry| lanterns.iter().find(|it| it.id == quarry));
        if own.is_some() || self.waited < ticks(self.patience) {
            return own;
        }
        lanterns.iter().min_by(|a, b| a.pos.distance(feet).total_cmp(&b.pos.distance(feet)))
    }

    fn land(&mut self, world: &mut World, id: Id, body: Body, events: &mut Vec<Event>) {
        let Some(pos) = self.mark.take() else { return };
        events.push(Event::Smashed { id, pos });
        let arm = Reach::of_arm(id, world.pose(id).pos, body.size.y);
        // Whoever is on the mark is under the club, at the top of a jump too.
        let club = Reach { heights: [pos.y, pos.y + body.size.y], ..arm };
        if let Some(lantern) = self.quarry.take() {
            flame::set(world, lantern, false, events);
            self.waited = ticks(self.patience / 2.0);
        } else if world.player().world_from_head().spot().distance(pos.xz()) <= self.radius
            && world.space.reaches(club, &world.player_body())
        {
            player::hurt(world, id, events);
        }
    }
}
