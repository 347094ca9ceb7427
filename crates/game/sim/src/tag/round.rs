//! One round of tag: how it begins, who wins it, and the start of the next.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::crowd::MARGIN;
use super::mingle::{Mingle, Swung, footing};
use super::rules::Rules;
use crate::activity::{Activity, State};
use crate::behaviour::ball::Hit;
use crate::behaviour::flame;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::thrower::Thrower;
use crate::math::{heading, lift};
use crate::player::{self, SelectHold, guest};
use crate::scene::Mover;
use crate::{DT, Id, Pose, Tick, state, ticks};

/// Either player starts the next round by holding `throw` for this long.
pub const NEXT_ROUND_HOLD_TICKS: u32 = ticks(1.0);
/// The result is shown for at least this long.
const RESULT_TICKS: u32 = ticks(2.0);
/// How many places are tried for each oni at the start of a round, to find one that is clear.
const PLACING_TRIES: u32 = 20;
/// Each of the crowd stands for up to this many seconds at first, as a guest does who reads their task.
const LONGEST_FIRST_REST: f32 = 6.0;

/// How a round ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// A ball hit the guest.
    Caught,
    /// The time ran out.
    Dawn,
    /// The guest struck the player.
    Tagged,
    /// The last lantern went out.
    Darkness,
}

impl Ending {
    /// Whether the player in the headset has won.
    pub fn is_a_win(self) -> bool {
        matches!(self, Self::Caught | Self::Dawn)
    }
}

/// Event: a round of tag ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RoundOver {
    pub ending: Ending,
}

/// Event: the guest's oni `id` came nearer to the player than the crowd does.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Intruded {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct StruckLantern {
    pub id: Id,
    /// The round's `age` at which the lantern goes out.
    goes_out_at: u32,
}

/// The state of a game of tag.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Round {
    /// The round's number, from 1.
    pub number: u32,
    /// The ticks since the round began, or since it ended.
    pub age: u32,
    pub ending: Option<Ending>,
    /// The rounds won by the person who had the headset first, and by the other. They swap seats after
    /// each round.
    pub wins: [u32; 2],
    /// The lanterns that the guest has struck, and that have yet to go out.
    pub struck_lanterns: Vec<StruckLantern>,
    /// The guest is within `keep_away` of the player.
    is_intruding: bool,
    players_hold: SelectHold,
    /// For how many ticks the guest has held `throw` since the round ended.
    guests_hold: u32,
}

impl Round {
    pub(super) fn first(rules: &Rules, tick: &mut Tick<'_>) -> Self {
        Self::begin(1, [0; 2], rules, tick)
    }

    /// Lights the lanterns, refills the quiver and scatters the oni.
    fn begin(number: u32, wins: [u32; 2], rules: &Rules, tick: &mut Tick<'_>) -> Self {
        for lantern in flame::unlit_lanterns(tick.world) {
            flame::set(tick.world, lantern, true, tick.events);
        }
        if let Some(quiver) = tick.prefab(Id::PLAYER).and_then(|player| player.get::<Quiver>()) {
            tick.world.set(Id::PLAYER, quiver.clone());
        }
        for (id, _) in tick.world.all::<Mingle>() {
            scatter(id, rules, tick);
        }
        if let Some(avatar) = guest::avatar(tick.world) {
            let yaw = tick.world.pose(avatar).yaw();
            guest::face(tick.world, yaw);
        }
        Self {
            number,
            age: 0,
            ending: None,
            wins,
            struck_lanterns: Vec::new(),
            is_intruding: false,
            players_hold: SelectHold::default(),
            guests_hold: 0,
        }
    }

    /// The value of `game.phase`, for the player in the headset.
    pub fn phase(&self) -> &'static str {
        match self.ending {
            None => "playing",
            Some(ending) if ending.is_a_win() => "won",
            Some(_) => "lost",
        }
    }

    pub fn seconds_left(&self, rules: &Rules) -> f32 {
        ticks(rules.seconds).saturating_sub(self.age) as f32 * DT
    }

    /// The index in [`Self::wins`] of the person who has the headset in this round.
    pub fn person_in_headset(&self) -> usize {
        usize::from(self.number.is_multiple_of(2))
    }

    /// Whether the result has been shown for long enough that a player can ask for the next round.
    pub fn offers_next_round(&self) -> bool {
        self.ending.is_some() && self.age >= RESULT_TICKS
    }

    /// For how many ticks either player has been asking for the next round.
    pub fn ticks_held(&self) -> u32 {
        self.players_hold.ticks().max(self.guests_hold)
    }

    pub(super) fn step(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.age = self.age.saturating_add(1);
        if self.ending.is_some() {
            self.wait_for_next_round(rules, tick);
        } else if let Some(ending) = self.play(rules, tick) {
            self.end(ending, tick);
        }
    }

    /// Applies one tick's hits and swings, and returns the ending that they bring about, if any.
    fn play(&mut self, rules: &Rules, tick: &mut Tick<'_>) -> Option<Ending> {
        // A scene's rule may have removed the guest's oni.
        let Some(avatar) = guest::avatar(tick.world) else { return Some(Ending::Caught) };
        for Hit { id, .. } in tick.events.of() {
            if id == avatar {
                return Some(Ending::Caught);
            }
            if tick.world.read::<Mingle>(id).is_some() {
                tick.world.update(id, |activity: &mut Activity| activity.restart(state::STAGGER));
            }
        }

        let here = tick.world.pose(avatar).pos;
        let distance_to_player = here.distance(tick.world.pose(Id::PLAYER).pos);
        self.notice_intrusion(avatar, distance_to_player < rules.keep_away, tick);

        if tick.events.contains(&Swung { id: avatar }) {
            if Mingle::club_reaches(tick.world, avatar, Id::PLAYER) {
                player::hurt(tick.world, avatar, tick.events);
                return Some(Ending::Tagged);
            }
            let goes_out_at = self.age.saturating_add(ticks(rules.guttering));
            let struck = flame::lit_lanterns(tick.world)
                .filter(|&lantern| Mingle::club_reaches(tick.world, avatar, lantern));
            self.struck_lanterns.extend(struck.map(|id| StruckLantern { id, goes_out_at }));
        }
        let is_due = |lantern: &mut StruckLantern| lantern.goes_out_at <= self.age;
        for lantern in self.struck_lanterns.extract_if(.., is_due) {
            flame::set(tick.world, lantern.id, false, tick.events);
        }

        if flame::lit_lanterns(tick.world).next().is_none() {
            return Some(Ending::Darkness);
        }
        (self.age >= ticks(rules.seconds)).then_some(Ending::Dawn)
    }

    /// Sends [`Intruded`] when the guest has walked up to the player. It is not sent when the player
    /// walks up to the guest, who could otherwise be found by touring the crowd.
    fn notice_intrusion(&mut self, avatar: Id, is_near: bool, tick: &mut Tick<'_>) {
        let to_player = tick.world.pose(Id::PLAYER).pos - tick.world.pose(avatar).pos;
        let is_approaching = tick.world.velocity(avatar).dot(to_player) > 0.0;
        if is_near && is_approaching && !self.is_intruding {
            tick.events.push(Intruded { id: avatar });
        }
        self.is_intruding = is_near && (self.is_intruding || is_approaching);
    }

    fn end(&mut self, ending: Ending, tick: &mut Tick<'_>) {
        let winner =
            if ending.is_a_win() { self.person_in_headset() } else { 1 - self.person_in_headset() };
        self.wins[winner] += 1;
        self.ending = Some(ending);
        self.age = 0;

        let avatar = guest::avatar(tick.world);
        for (id, _) in tick.world.all::<Mingle>() {
            let falls = Some(id) == avatar && ending == Ending::Caught;
            let pose = if falls { state::DEFEATED } else { State::IDLE };
            tick.world.update(id, |activity: &mut Activity| activity.enter(pose));
        }
        tick.events.push(RoundOver { ending });
    }

    fn wait_for_next_round(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let is_offered = self.offers_next_round();
        self.players_hold.step(tick, is_offered);
        let guest = tick.world.guest().unwrap_or_default();
        let is_holding =
            guest.controls.buttons.select && (self.guests_hold > 0 || guest.pressed.select);
        self.guests_hold = if is_offered && is_holding { self.guests_hold + 1 } else { 0 };

        if self.ticks_held() > NEXT_ROUND_HOLD_TICKS {
            *self = Self::begin(self.number + 1, self.wins, rules, tick);
            // The player would otherwise waste a ball as they let the button go.
            tick.world.update(Id::PLAYER, Thrower::cancel_throw);
        }
    }
}

/// Moves the oni `id` to a random, clear place on its own level of the yard. It stays where it is if none
/// is found.
fn scatter(id: Id, rules: &Rules, tick: &mut Tick<'_>) {
    let Some(own) = tick.world.solid(id) else { return };
    let centre = tick.scene.start().spot();
    let player = tick.world.pose(Id::PLAYER).spot();
    let heights = [own.bottom.midpoint(own.top), own.top];
    let clearance = own.body.size.x;

    for _ in 0..PLACING_TRIES {
        let distance = tick.random.range(rules.keep_away + 2.0 * MARGIN..rules.radius);
        let spot = centre + heading(tick.random.range(0.0..TAU)) * distance;
        let solids = tick.world.solids_near(spot, clearance, heights, own.body.blocked_by);
        let is_clear = solids
            .iter()
            .all(|solid| solid.id == id || solid.outline.distance_to(spot) > clearance / 2.0);
        if is_clear
            && spot.distance(player) > rules.keep_away
            && let Some(feet) = footing(tick.world, id, lift(spot, own.bottom))
        {
            tick.world.place(id, Pose::new(feet, tick.random.within(PI), 0.0));
            break;
        }
    }
    let first_rest = ticks(tick.random.range(0.0..LONGEST_FIRST_REST));
    tick.world.update(id, |mingle: &mut Mingle| {
        mingle.stop();
        mingle.ticks_to_rest = first_rest;
    });
    tick.world.update(id, |activity: &mut Activity| activity.enter(State::IDLE));
}
