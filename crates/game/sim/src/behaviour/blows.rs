//! A follower's club. It marks the ground and then strikes the mark, so a step aside dodges it.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bell::Bell;
use super::follow::{self, Destination, Follow};
use super::stance::Stance;
use super::{flame, health};
use crate::activity::{Activity, State};
use crate::math::lift;
use crate::scene::{Fault, Knob, Prefab, Table, Tune, Unit, Value};
use crate::space::{Body, Mask, Reach, Solid, Space};
use crate::{Events, Id, Pose, Registry, Scratch, Tick, World, player, state, ticks};

/// Seconds from the start of a club's or a foot's fall until it lands, and until it is lifted again.
pub const IMPACT: f32 = 0.12;
pub(super) const RECOVERY: f32 = 0.8;
/// It swings from this much beyond where it would stop.
const LUNGE: f32 = 0.15;
/// Seconds for which it tries a player that it cannot get at, before it turns to a lantern.
const THWARTED_SECONDS: f32 = 1.0;
/// The ground under a jumping player is at most this far down.
const HIGHEST_JUMP: f32 = 2.0;

/// `id` began to raise its club or its foot.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WoundUp {
    pub id: Id,
}

/// `id`'s club came down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Smashed {
    pub id: Id,
    pub pos: Vec3,
}

/// The bell turned `id`'s club aside.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parried {
    pub id: Id,
}

/// `id`'s sweep passed over the player.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ducked {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Blows {
    pub wind_up: f32,
    /// Of the marked circle.
    pub radius: f32,
    patience: f32,
    pub worth: f32,
    /// It swings level with the head, so that ducking dodges it too.
    pub sweep: bool,
    /// Ticks in which it starts no blow.
    pub(crate) pause: u32,
    /// Where the blow that is on its way will land.
    pub mark: Option<Vec3>,
    /// The lantern that it is going for in place of the player.
    pub chased: Option<Id>,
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
            sweep: false,
            pause: 0,
            mark: None,
            chased: None,
            waited: 0,
            thwarted: 0,
        }
    }
}

impl Tune for Blows {
    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table.update("sweep", &mut self.sweep, Value::flag)
    }

    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("wind_up", Unit::Seconds, &mut self.wind_up),
            ("radius", Unit::Range, &mut self.radius),
            ("patience", Unit::Seconds, &mut self.patience),
            ("worth", Unit::Plain, &mut self.worth),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Blows>("blows")
        .only_on(|prefab| prefab.has::<Blows>() || health::is_a_creature(prefab))
        .needs("`follow = true`", |it, blows| {
            // Anything can be worth points.
            let swings = ["wind_up", "radius", "patience", "sweep"]
                .iter()
                .any(|key| blows.field(key).is_some());
            it.has::<Follow>() || blows.is_table() && !swings
        });
    game.event_of::<Parried>("parried", Prefab::has::<Blows>)
        .event_of::<Ducked>("ducked", Prefab::has::<Blows>);
    game.event::<WoundUp>("wound_up").event_of::<Smashed>("smashed", health::is_a_creature);
}

/// A lit lantern, as something to go for.
#[derive(Clone, Copy)]
struct Lantern {
    id: Id,
    pos: Vec3,
    errand: Destination,
    solid: Option<Solid>,
}

/// What every club can go for.
struct Targets<'a> {
    space: &'a Space,
    /// In id order.
    lanterns: Scratch<Lantern>,
    player: Solid,
    /// The ground under the head.
    under_head: Vec3,
    is_tracked: bool,
}

/// What a club does that others must hear of, and so in the order of ids.
#[derive(Clone, Copy)]
enum BlowOutcome {
    WindsUp,
    Lands,
}

pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    let lantern = |id| Lantern {
        id,
        pos: world.pose(id).pos,
        errand: Destination::to(world, id),
        solid: world.solid(id),
    };
    let (player, feet) = (world.player(), world.pose(Id::PLAYER).pos);
    let is_airborne = world.activity(Id::PLAYER).state == State::AIRBORNE;
    let ground = || world.cast_ray(feet, feet - Vec3::Y * HIGHEST_JUMP, Mask::SCENERY);
    let drop = is_airborne.then(ground).flatten().map_or(0.0, |hit| hit.distance);
    let (lanterns, body) = (flame::lit_lanterns(world).map(lantern).collect(), world.player_body());
    let (bearers, space) = world.query_mut::<(&Id, &mut Blows, Option<Attacker<'_>>)>();
    let targets = Targets {
        space,
        lanterns,
        player: body,
        under_head: lift(player.world_from_head().spot(), feet.y - drop),
        is_tracked: player.tracked,
    };
    let mut outcomes = Scratch::default();
    for (&id, blows, bearer) in bearers {
        match bearer {
            Some(bearer) => {
                outcomes.extend(blows.wield(id, bearer, &targets).map(|outcome| (id, outcome)))
            }
            None => (blows.mark, blows.chased) = (None, None),
        }
    }

    outcomes.sort_unstable_by_key(|&(id, _)| id);
    for (id, outcome) in outcomes {
        match (outcome, world.get::<Blows>(id).zip(world.get(id))) {
            (BlowOutcome::Lands, Some((mut blows, body))) => {
                blows.land(world, id, body, events);
                world.set(id, blows);
            }
            _ => events.push(WoundUp { id }),
        }
    }
}

type Attacker<'a> = (&'a Body, &'a Pose, &'a mut Follow, &'a mut Activity);

impl Blows {
    fn wield(
        &mut self,
        id: Id,
        bearer: Attacker<'_>,
        targets: &Targets<'_>,
    ) -> Option<BlowOutcome> {
        let (body, pose, follow, activity) = bearer;
        (self.waited, self.pause) = (self.waited.saturating_add(1), self.pause.saturating_sub(1));
        match activity.state {
            state::WIND_UP if activity.age >= ticks(self.wind_up) => activity.enter(state::STRIKE),
            state::STRIKE if activity.age == ticks(IMPACT) => return Some(BlowOutcome::Lands),
            state::STRIKE if activity.age >= ticks(RECOVERY) => activity.enter(State::IDLE),
            state::WIND_UP | state::STRIKE => {}
            _ if follow::is_busy(*activity) => self.mark = None,
            _ => {
                self.mark = self.aim(id, body, pose, follow, targets).filter(|_| self.pause == 0);
                if self.mark.is_some() {
                    activity.enter(state::WIND_UP);
                    return Some(BlowOutcome::WindsUp);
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
        (self.chased, follow.errand) = lantern.map(|it| (it.id, it.errand)).unzip();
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
        let own = self.chased.and_then(|id| lanterns.binary_search_by_key(&id, |it| it.id).ok());
        let own = own.map(|place| &lanterns[place]);
        if own.is_some() || self.waited < ticks(self.patience) {
            return own;
        }
        lanterns.iter().min_by(|a, b| a.pos.distance(feet).total_cmp(&b.pos.distance(feet)))
    }

    fn land(&mut self, world: &mut World, id: Id, body: Body, events: &mut Events) {
        let Some(pos) = self.mark.take() else { return };
        events.push(Smashed { id, pos });
        let arm = Reach::of_arm(id, world.pose(id).pos, body.size.y);
        // Whoever is on the mark is under the club, at the top of a jump too.
        let club = Reach { heights: [pos.y, pos.y + body.size.y], ..arm };
        if let Some(lantern) = self.chased.take() {
            flame::set(world, lantern, false, events);
            self.waited = ticks(self.patience / 2.0);
        } else if world.player().world_from_head().spot().distance(pos.xz()) <= self.radius
            && world.space.reaches(club, &world.player_body())
        {
            self.meet_the_player(world, id, events);
        }
    }

    fn meet_the_player(&self, world: &mut World, id: Id, events: &mut Events) {
        if let Some(bell) =
            world.get::<Bell>(Id::PLAYER).filter(|it| it.ticks_left > 0 && it.parry > 0.0)
        {
            world.set(Id::PLAYER, Bell { ticks_of_rest: 0, ..bell });
            events.push(Parried { id });
            follow::repel(world, id, world.pose(id).spot() - world.pose(Id::PLAYER).spot());
            health::wound(world, id, bell.parry, events);
        } else if self.sweep && Stance::of(world).is_ducking {
            events.push(Ducked { id });
        } else {
            player::hurt(world, id, events);
        }
    }
}
