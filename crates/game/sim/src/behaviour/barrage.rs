//! The barrage attack: a series of circles is marked on the ground, and each erupts in its turn.
//!
//! The player can step off the marks, or parry an eruption with the bell.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::blows::{IMPACT_DELAY_SECONDS, RECOVERY_SECONDS, WoundUp, ground_under_head, try_parry};
use super::follow::{self, Follow};
use super::health;
use crate::activity::State;
use crate::math::lift;
use crate::scene::keys::{Field, Variant, Whole};
use crate::scene::{Tune, Unit};
use crate::space::Body;
use crate::{Events, Id, Registry, Tick, World, player, state, ticks};

const MOST_MARKS: usize = 12;
/// The marks of a fissure are this many radii apart, so that they overlap.
const FISSURE_SPACING: f32 = 1.5;
/// A fissure has this many marks beyond the player, so that backing away is no escape.
const MARKS_BEYOND_PLAYER: u32 = 2;
/// An eruption hurts a player whose feet are within this many metres of its height.
const ERUPTION_HEIGHT: f32 = 1.5;

/// Event: a mark of `id`'s barrage erupted at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Erupted {
    pub id: Id,
    pub pos: Vec3,
    pub pattern: Pattern,
}

/// Where a barrage puts its marks.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Pattern {
    /// In a line from the attacker through the player. One step to the side escapes it.
    Fissure,
    /// Each under the player, wherever they have moved to. Only moving on escapes it.
    Icefall,
}

/// A circle on the ground that is about to erupt.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Mark {
    pub pos: Vec3,
    pub ticks_to_eruption: u32,
}

/// Lets a follower attack with a barrage.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Barrage {
    pub pattern: Pattern,
    /// The attacker starts a barrage when the player is within this many metres.
    within: f32,
    /// The shortest time from the start of one barrage to the start of the next, in seconds.
    every: f32,
    /// Seconds from marking a circle until it erupts.
    pub wind_up: f32,
    /// The most marks in one barrage.
    count: u32,
    /// Seconds from one eruption to the next.
    interval: f32,
    /// The radius of a mark, in metres.
    pub radius: f32,
    marks: [Option<Mark>; MOST_MARKS],
    /// The number of marks that an icefall has still to place.
    marks_to_place: u32,
    ticks_to_next_mark: u32,
    /// Ticks until the next barrage may begin.
    pub(crate) ticks_to_ready: u32,
}

impl Default for Barrage {
    fn default() -> Self {
        Self {
            pattern: Pattern::Fissure,
            within: 9.0,
            every: 8.0,
            wind_up: 1.3,
            count: MOST_MARKS as u32,
            interval: 0.1,
            radius: 0.6,
            marks: [None; MOST_MARKS],
            marks_to_place: 0,
            ticks_to_next_mark: 0,
            ticks_to_ready: 0,
        }
    }
}

impl Tune for Barrage {
    const HELP: &str = "Marks a series of circles on the ground, each of which erupts";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("pattern", Variant, &mut self.pattern).help("Where the marks are put"),
            Field::new("within", Unit::Range, &mut self.within)
                .help("It attacks when the player is this near"),
            Field::new("every", Unit::Seconds, &mut self.every)
                .help("The least time between barrages"),
            Field::new("wind_up", Unit::Seconds, &mut self.wind_up)
                .help("The time from marking a circle until it erupts"),
            Field::new("count", Whole(1..=MOST_MARKS as u32), &mut self.count)
                .help("The most marks in one barrage"),
            Field::new("interval", Unit::Seconds, &mut self.interval)
                .help("The time from one eruption to the next"),
            Field::new("radius", Unit::Range, &mut self.radius).help("The radius of a mark"),
        ]
    }
}

/// Registers the `barrage` component and its event.
pub(crate) fn register(game: &mut Registry) {
    game.component::<Barrage>("barrage")
        .only_on(|prefab| prefab.has::<Barrage>() || health::is_a_creature(prefab))
        .needs("`follow = true`; give that `speed = 0` for one that stands", |prefab, _| {
            prefab.has::<Follow>()
        });
    game.event_of::<Erupted>("erupted", health::is_a_creature);
}

/// Advances every barrage by one tick.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, mut barrage) in world.all::<Barrage>() {
        if let Some(body) = world.get::<Body>(id) {
            barrage.erupt_due_marks(world, id, events);
            barrage.advance_attacker(world, id, body, events);
            barrage.continue_icefall(world);
        } else {
            // The attacker is defeated, which ends its barrage.
            barrage.marks = [None; MOST_MARKS];
        }
        world.set(id, barrage);
    }
}

impl Barrage {
    /// The circles that are about to erupt.
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.marks.iter().flatten().copied()
    }

    /// Starts a barrage if one is due, and takes the attacker through its wind-up and recovery.
    fn advance_attacker(&mut self, world: &mut World, id: Id, body: Body, events: &mut Events) {
        self.ticks_to_ready = self.ticks_to_ready.saturating_sub(1);
        let mut activity = world.activity(id);
        let is_ready = self.ticks_to_ready == 0
            && self.marks_to_place == 0
            && self.marks().next().is_none()
            && activity.state != state::DEFEATED
            && !follow::is_busy(activity)
            && !follow::is_waiting(world, id);

        // The attacker's club comes down as the first mark erupts.
        let summoning_ticks = ticks((self.wind_up - IMPACT_DELAY_SECONDS).max(0.0));
        match activity.state {
            state::SUMMON if activity.age >= summoning_ticks => activity.enter(state::CAST),
            state::CAST if activity.age >= ticks(RECOVERY_SECONDS) => activity.enter(State::IDLE),
            _ if is_ready && self.can_reach_player(world, id, body) => {
                self.begin(world, id, body);
                activity.enter(state::SUMMON);
                events.push(WoundUp { id });
            }
            _ => {}
        }
        world.set(id, activity);
    }

    /// Whether the player is in range, and in the attacker's line of sight.
    fn can_reach_player(&self, world: &World, id: Id, body: Body) -> bool {
        let player = world.player();
        let head = player.world_from_head().pos;
        let eyes = world.pose(id).pos + Vec3::Y * body.size.y;
        player.tracked
            && eyes.xz().distance(head.xz()) <= self.within
            && world.space.is_in_sight(eyes, head, &[])
    }

    /// Marks the whole of a fissure, or starts an icefall.
    fn begin(&mut self, world: &World, id: Id, body: Body) {
        self.ticks_to_ready = ticks(self.every);
        match self.pattern {
            Pattern::Fissure => self.mark_fissure(world, id, body),
            Pattern::Icefall => {
                self.marks_to_place = self.count;
                self.ticks_to_next_mark = 0;
            }
        }
    }

    /// Marks a line of circles, one of which is centred on the player. It reaches back to the
    /// attacker if `count` allows, and erupts from that end.
    fn mark_fissure(&mut self, world: &World, id: Id, body: Body) {
        let player = ground_under_head(world);
        let (direction, distance) = (player.xz() - world.pose(id).spot()).normalize_and_length();
        let spacing = self.radius * FISSURE_SPACING;

        let beyond = MARKS_BEYOND_PLAYER.min(self.count.saturating_sub(1));
        let room_before = ((distance - body.size.x / 2.0) / spacing) as u32;
        let before = room_before.min(self.count.saturating_sub(1 + beyond));
        for index in 0..=before + beyond {
            let along = (index as f32 - before as f32) * spacing;
            self.add_mark(player + lift(direction * along, 0.0), self.interval * index as f32);
        }
    }

    /// Puts an icefall's next mark under the player, if it is due.
    fn continue_icefall(&mut self, world: &World) {
        self.ticks_to_next_mark = self.ticks_to_next_mark.saturating_sub(1);
        if self.marks_to_place > 0 && self.ticks_to_next_mark == 0 && world.player().tracked {
            self.marks_to_place -= 1;
            self.ticks_to_next_mark = ticks(self.interval);
            self.add_mark(ground_under_head(world), 0.0);
        }
    }

    /// Adds a mark that erupts `delay` seconds later than the wind-up alone would make it.
    fn add_mark(&mut self, pos: Vec3, delay: f32) {
        if let Some(slot) = self.marks.iter_mut().find(|slot| slot.is_none()) {
            *slot = Some(Mark { pos, ticks_to_eruption: ticks(self.wind_up + delay) });
        }
    }

    /// Counts each mark down, and erupts those that are due.
    fn erupt_due_marks(&mut self, world: &mut World, id: Id, events: &mut Events) {
        for slot in &mut self.marks {
            let Some(mark) = slot else { continue };
            mark.ticks_to_eruption = mark.ticks_to_eruption.saturating_sub(1);
            if mark.ticks_to_eruption > 0 {
                continue;
            }
            let pos = mark.pos;
            *slot = None;
            events.push(Erupted { id, pos, pattern: self.pattern });

            let player = ground_under_head(world);
            let is_on_mark = player.xz().distance(pos.xz()) <= self.radius
                && (player.y - pos.y).abs() <= ERUPTION_HEIGHT;
            if is_on_mark && !try_parry(world, id, events) {
                player::hurt(world, id, events);
            }
        }
    }
}
