//! A follower's melee attack with its club.
//!
//! The attacker marks the ground under its target, winds up, and then strikes the mark, so the
//! player can dodge by stepping aside. An attacker that runs out of patience goes for a lantern.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bell::Bell;
use super::follow::{self, Destination, Follow};
use super::stance::Stance;
use super::{flame, health};
use crate::activity::{Activity, State};
use crate::math::lift;
use crate::scene::keys::{Field, Flag};
use crate::scene::{Prefab, Tune, Unit};
use crate::space::{Body, Mask, Reach, Solid, Space};
use crate::{Events, Id, Pose, Registry, Scratch, Tick, World, player, state, ticks};

/// Seconds from the start of a strike, a stomp or a hurl until it takes effect.
pub const IMPACT_DELAY_SECONDS: f32 = 0.12;
/// Seconds from the start of a strike, a stomp or a hurl until the attacker can act again.
pub(super) const RECOVERY_SECONDS: f32 = 0.8;
/// An attacker can strike from this many metres beyond the distance at which it stops walking.
const LUNGE_DISTANCE: f32 = 0.15;
/// How long an attacker tries to reach a player who is out of reach, before it goes for a lantern.
const THWARTED_SECONDS: f32 = 1.0;
/// How far below a jumping player to look for the ground, in metres.
const HIGHEST_JUMP: f32 = 2.0;

/// Event: `id` began to wind up an attack with its club, its foot or a fireball.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WoundUp {
    pub id: Id,
}

/// Event: `id`'s club landed at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Smashed {
    pub id: Id,
    pub pos: Vec3,
}

/// Event: the player parried `id`'s attack with the bell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parried {
    pub id: Id,
}

/// Event: the player ducked under `id`'s sweep.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ducked {
    pub id: Id,
}

/// Lets a follower attack with a club.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Blows {
    /// Seconds of warning before the strike.
    pub wind_up: f32,
    /// The radius of the marked circle, in metres.
    pub radius: f32,
    /// Seconds for which the attacker chases the player before it goes for a lantern instead.
    patience: f32,
    /// Points for defeating the attacker.
    pub worth: f32,
    /// The club swings level with the player's head, so ducking also dodges it.
    pub sweep: bool,
    /// Ticks until the attacker may start a blow. The tutorial uses this to delay attacks.
    #[serde(rename = "pause")]
    pub(crate) ticks_to_ready: u32,
    /// The point where the blow in progress will land.
    pub mark: Option<Vec3>,
    /// The lantern that the attacker is going for instead of the player.
    #[serde(rename = "chased")]
    pub target_lantern: Option<Id>,
    /// Ticks of `patience` that have been used up.
    #[serde(rename = "waited")]
    ticks_waited: u32,
    /// Ticks for which the attacker has been as near as it can get, but still out of reach.
    #[serde(rename = "thwarted")]
    ticks_thwarted: u32,
}

impl Default for Blows {
    fn default() -> Self {
        Self {
            wind_up: 1.1,
            radius: 0.6,
            patience: 25.0,
            worth: 100.0,
            sweep: false,
            ticks_to_ready: 0,
            mark: None,
            target_lantern: None,
            ticks_waited: 0,
            ticks_thwarted: 0,
        }
    }
}

impl Tune for Blows {
    const HELP: &str = "Marks the ground under the player, and strikes the mark";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("sweep", Flag, &mut self.sweep)
                .help("The club swings at head height, so ducking also dodges it"),
            Field::new("wind_up", Unit::Seconds, &mut self.wind_up)
                .help("The time from marking the ground until the strike"),
            Field::new("radius", Unit::Range, &mut self.radius)
                .help("The radius of the circle that is marked on the ground"),
            Field::new("patience", Unit::Seconds, &mut self.patience)
                .help("How long the attacker chases the player before it goes for a lantern"),
            Field::new("worth", Unit::Plain, &mut self.worth)
                .help("The points for defeating the attacker"),
        ]
    }
}

/// Registers the `blows` component, which gives a club attack, and that attack's events.
pub(crate) fn register(game: &mut Registry) {
    // `needs` makes the scene loader refuse `blows` on an entity where it would have no effect.
    game.component::<Blows>("blows")
        .only_on(|prefab| prefab.has::<Blows>() || health::is_a_creature(prefab))
        .needs("`follow = true`", |prefab, settings| {
            // An entity that does not follow may still have a `blows` table, to set its `worth`.
            let attack_keys = ["wind_up", "radius", "patience", "sweep"];
            let sets_an_attack_key = attack_keys.iter().any(|key| settings.field(key).is_some());
            prefab.has::<Follow>() || (settings.is_table() && !sets_an_attack_key)
        });
    game.event_of::<Parried>("parried", health::is_a_creature)
        .event_of::<Ducked>("ducked", Prefab::has::<Blows>);
    game.event::<WoundUp>("wound_up").event_of::<Smashed>("smashed", health::is_a_creature);
}

/// A lit lantern that an attacker can go for.
#[derive(Clone, Copy)]
struct Lantern {
    id: Id,
    pos: Vec3,
    destination: Destination,
    solid: Option<Solid>,
}

/// Everything that an attacker can aim at in this tick.
struct Targets<'a> {
    space: &'a Space,
    /// Sorted by id.
    lanterns: Scratch<Lantern>,
    player: Solid,
    /// The point on the ground below the player's head.
    under_head: Vec3,
    /// No attack starts while the player's head is not tracked.
    is_tracked: bool,
}

/// The part of an attacker's tick that affects other entities or pushes events.
#[derive(Clone, Copy)]
enum BlowOutcome {
    WindsUp,
    Lands,
}

/// The components that an entity needs, besides [`Blows`], in order to attack.
type Attacker<'a> = (&'a Body, &'a Pose, &'a mut Follow, &'a mut Activity);

/// Advances every club attack by one tick. It first updates each attacker's own state, and then
/// applies the blows that landed and reports the wind-ups that began.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    let mut outcomes = advance_attackers(world);

    // Attackers were visited in storage order. Sorting by id keeps their effects deterministic.
    outcomes.sort_unstable_by_key(|&(id, _)| id);
    for (id, outcome) in outcomes {
        if matches!(outcome, BlowOutcome::Lands)
            && let Some(mut blows) = world.get::<Blows>(id)
            && let Some(body) = world.get::<Body>(id)
        {
            blows.land(world, id, body, events);
            world.set(id, blows);
        } else {
            // The other outcome is that the attacker has just begun to wind up.
            events.push(WoundUp { id });
        }
    }
}

/// Advances every attacker's state machine, and returns the attackers that began a wind-up or
/// landed a blow in this tick. The caller applies those outcomes, because the query here borrows
/// the world.
fn advance_attackers(world: &mut World) -> Scratch<(Id, BlowOutcome)> {
    let lantern = |id| Lantern {
        id,
        pos: world.pose(id).pos,
        destination: Destination::to(world, id),
        solid: world.solid(id),
    };
    let under_head = ground_under_head(world);
    let lanterns = flame::lit_lanterns(world).map(lantern).collect();
    let player = world.player_body();
    let is_tracked = world.player().tracked;

    let (attackers, space) = world.query_mut::<(&Id, &mut Blows, Option<Attacker<'_>>)>();
    let targets = Targets { space, lanterns, player, under_head, is_tracked };
    let mut outcomes = Scratch::default();
    for (&id, blows, attacker) in attackers {
        let Some(attacker) = attacker else {
            // The entity is defeated or does not follow, so it has no attack in progress.
            blows.mark = None;
            blows.target_lantern = None;
            continue;
        };
        let outcome = blows.advance(id, attacker, &targets);
        outcomes.extend(outcome.map(|outcome| (id, outcome)));
    }
    outcomes
}

/// The point on the ground below the player's head, even in the middle of a jump.
pub(super) fn ground_under_head(world: &World) -> Vec3 {
    let feet = world.pose(Id::PLAYER).pos;
    let height_above_ground = if world.activity(Id::PLAYER).state == State::AIRBORNE {
        let ground = world.cast_ray(feet, feet - Vec3::Y * HIGHEST_JUMP, Mask::SCENERY.past_held());
        ground.map_or(0.0, |hit| hit.distance)
    } else {
        0.0
    };
    lift(world.player().world_from_head().spot(), feet.y - height_above_ground)
}

impl Blows {
    /// Runs one tick of the attack's state machine: aim, wind up, strike and recover. Returns an
    /// outcome in the tick in which a wind-up begins or the club lands.
    fn advance(
        &mut self,
        id: Id,
        attacker: Attacker<'_>,
        targets: &Targets<'_>,
    ) -> Option<BlowOutcome> {
        let (body, pose, follow, activity) = attacker;
        if !follow.waits {
            self.ticks_waited = self.ticks_waited.saturating_add(1);
        }
        self.ticks_to_ready = self.ticks_to_ready.saturating_sub(1);

        match activity.state {
            state::WIND_UP if activity.age >= ticks(self.wind_up) => activity.enter(state::STRIKE),
            state::STRIKE if activity.age == ticks(IMPACT_DELAY_SECONDS) => {
                return Some(BlowOutcome::Lands);
            }
            state::STRIKE if activity.age >= ticks(RECOVERY_SECONDS) => activity.enter(State::IDLE),
            // The wind-up or the strike is still playing.
            state::WIND_UP | state::STRIKE => {}
            // The attacker is staggering, or is making another type of attack, so this blow is
            // cancelled.
            _ if follow::is_busy(*activity) || follow.waits => self.mark = None,
            _ => {
                let mark = self.aim(id, body, pose, follow, targets);
                // The attacker always picks a target, but cannot strike while the tutorial is
                // delaying its attack.
                self.mark = if self.ticks_to_ready == 0 { mark } else { None };
                if self.mark.is_some() {
                    activity.enter(state::WIND_UP);
                    return Some(BlowOutcome::WindsUp);
                }
            }
        }
        None
    }

    /// Chooses the attacker's target, which is the player or a lantern, and sends the attacker
    /// towards it. Returns the point on the ground to strike, if that target is already in reach.
    ///
    /// An attacker that cannot get within reach of the player soon gives up, and a later call then
    /// chooses a lantern.
    fn aim(
        &mut self,
        id: Id,
        body: &Body,
        pose: &Pose,
        follow: &mut Follow,
        targets: &Targets<'_>,
    ) -> Option<Vec3> {
        let lantern = self.choose_lantern(&targets.lanterns, pose.pos);
        self.target_lantern = lantern.map(|lantern| lantern.id);
        follow.destination = lantern.map(|lantern| lantern.destination);

        // The goal is the point that the attacker walks to, with the distance at which it stops.
        let goal = follow.goal(body.size.x / 2.0, targets.under_head.xz());
        let (ground_height, target) = match lantern {
            Some(Lantern { pos, solid, .. }) => (pos.y, solid.as_ref()),
            None => (targets.under_head.y, Some(&targets.player)),
        };

        // An attacker that is held back by a table or a pond leans over it, with the whole length
        // of its club.
        let lean = if follow.is_stopped_by_scenery { body.size.y } else { 0.0 };
        let is_near = pose.spot().distance(goal.spot) <= goal.stop_distance + LUNGE_DISTANCE + lean;
        let has_clear_swing = || match target {
            Some(target) => {
                targets.space.reaches(Reach::from_shoulder(id, pose.pos, body.size.y), target)
            }
            // A lantern with no collider only has to be at about the attacker's height.
            None => (ground_height - pose.pos.y).abs() <= body.size.y,
        };
        let is_in_reach = targets.is_tracked && is_near && has_clear_swing();

        // An attacker is thwarted if it can get no nearer and still cannot reach. After
        // `THWARTED_SECONDS` of that, all of its `patience` is marked as spent, which makes
        // `choose_lantern` pick a lantern.
        let is_thwarted =
            targets.is_tracked && !is_in_reach && (is_near || follow.is_stopped_by_scenery);
        self.ticks_thwarted = if is_thwarted { self.ticks_thwarted.saturating_add(1) } else { 0 };
        if self.ticks_thwarted >= ticks(THWARTED_SECONDS) {
            self.ticks_waited = self.ticks_waited.max(ticks(self.patience));
        }

        is_in_reach.then(|| lift(goal.spot, ground_height))
    }

    /// The lantern to attack, or `None` to attack the player. `lanterns` are the lit ones, sorted
    /// by id.
    ///
    /// An attacker keeps its current lantern while that is lit. With no lantern, it chases the
    /// player for `patience` seconds, and then picks the nearest lantern.
    fn choose_lantern<'a>(&self, lanterns: &'a [Lantern], feet: Vec3) -> Option<&'a Lantern> {
        if let Some(target_lantern) = self.target_lantern
            && let Ok(index) = lanterns.binary_search_by_key(&target_lantern, |lantern| lantern.id)
        {
            return Some(&lanterns[index]);
        }
        if self.ticks_waited < ticks(self.patience) {
            return None;
        }
        lanterns.iter().min_by(|a, b| a.pos.distance(feet).total_cmp(&b.pos.distance(feet)))
    }

    /// Applies a club's impact at the point that was marked during the wind-up. If the target was a
    /// lantern, it goes out. Otherwise the player is hit, if they are still within the marked
    /// circle.
    fn land(&mut self, world: &mut World, id: Id, body: Body, events: &mut Events) {
        let Some(pos) = self.mark.take() else { return };
        events.push(Smashed { id, pos });

        if let Some(lantern) = self.target_lantern.take() {
            flame::set(world, lantern, false, events);
            // The attacker now chases the player for half as long before it picks another lantern.
            self.ticks_waited = ticks(self.patience / 2.0);
            return;
        }

        // The club covers the attacker's full height above the mark, so jumping does not dodge it.
        let arm = Reach::from_shoulder(id, world.pose(id).pos, body.size.y);
        let club = Reach { heights: [pos.y, pos.y + body.size.y], ..arm };
        let is_on_mark = world.player().world_from_head().spot().distance(pos.xz()) <= self.radius;
        if is_on_mark && world.space.reaches(club, &world.player_body()) {
            self.hit_player(world, id, events);
        }
    }

    /// Hurts the player, unless they parry with the bell or duck under a sweep.
    fn hit_player(&self, world: &mut World, id: Id, events: &mut Events) {
        if try_parry(world, id, events) {
            return;
        }
        if self.sweep && Stance::of(world).is_ducking {
            events.push(Ducked { id });
        } else {
            player::hurt(world, id, events);
        }
    }
}

/// Parries an attack by `attacker` if the player's bell is ringing, and returns whether it did. A
/// parry cancels the bell's cooldown, and knocks back and wounds the attacker.
pub(super) fn try_parry(world: &mut World, attacker: Id, events: &mut Events) -> bool {
    let can_parry = |bell: &Bell| bell.ring_ticks_left > 0 && bell.parry > 0.0;
    let Some(bell) = world.get::<Bell>(Id::PLAYER).filter(can_parry) else { return false };

    world.set(Id::PLAYER, Bell { cooldown_ticks_left: 0, ..bell });
    events.push(Parried { id: attacker });
    let away = world.pose(attacker).spot() - world.pose(Id::PLAYER).spot();
    follow::repel(world, attacker, away);
    health::wound(world, attacker, bell.parry, events);
    true
}
