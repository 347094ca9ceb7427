//! The player's ammunition: a limited stock of charged balls, and one weak ball that recharges.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::nature::{Charge, Nature};
use crate::controls::SWAP;
use crate::migrations::retired_keys;
use crate::player::Intent;
use crate::player::hands::Side;
use crate::scene::keys::{Field, Flag, List, Variant};
use crate::scene::{Tune, Unit};
use crate::{Pose, ticks};

/// A hand can take a ball from the belt within this many metres.
pub const BELT_REACH: f32 = 0.1;

/// The point on the player's belt where the balls of one type hang. The middle of the belt is left
/// free for a one-handed player's panel.
pub fn belt_slot(head: Pose, nature: Nature) -> Vec3 {
    /// From the head to the belt, before turning to the nature's bearing. In metres.
    const OFFSET: Vec3 = Vec3::new(0.0, -0.55, -0.33);

    // In radians from straight ahead, positive to the left.
    let bearing = match nature {
        Nature::Plain => -0.6,
        Nature::Tanuki => -1.15,
        Nature::Crow => 0.6,
        Nature::Ghost => 1.15,
    };
    Pose::new(head.pos, head.yaw() + bearing, 0.0).transform(OFFSET)
}

/// Limits the balls that a thrower has.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Quiver {
    /// Seconds for the weak ball to come back after it is thrown.
    pub(crate) recharge: f32,
    /// The quiver has no weak ball, so its charged balls are all that can be thrown.
    #[serde(default)]
    only_charged: bool,
    /// The damage that a charged ball does.
    pub(crate) power: f32,
    /// The most charged balls that the quiver holds.
    room: f32,
    /// A throw within this many seconds of the previous one cannot be a charged one.
    recovery: f32,
    /// The nature that the player last picked from the belt.
    chosen: Nature,
    /// Ticks of `recovery` that are left.
    ticks_to_rested: u32,
    /// The charged balls, the oldest first.
    pub charged: VecDeque<Nature>,
    /// Charged balls may be thrown. False between watches, when there is nothing to spend them on.
    #[serde(rename = "armed")]
    pub(crate) allows_charged_throws: bool,
    /// Ticks until the weak ball is back.
    ticks_to_weak: u32,
}

impl Default for Quiver {
    fn default() -> Self {
        Self {
            recharge: 1.2,
            only_charged: false,
            power: 3.0,
            room: 99.0,
            recovery: 0.0,
            chosen: Nature::Plain,
            ticks_to_rested: 0,
            charged: VecDeque::new(),
            allows_charged_throws: true,
            ticks_to_weak: 0,
        }
    }
}

impl Tune for Quiver {
    const HELP: &str = "Limits a thrower to a stock of charged balls, and one weak ball";

    /// Declares the keys of a scene's `quiver` table, each with its help text.
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            // `belt` is an obsolete key. `by_hand` lists it without binding it to a field, so
            // scenes that still set it load.
            Field::by_hand(retired_keys::BELT),
            Field::new("charged", List(Variant), &mut self.charged)
                .help("The type of each charged ball that the quiver starts with"),
            Field::new("recharge", Unit::Seconds, &mut self.recharge)
                .help("The time that the weak ball takes to come back after a throw"),
            Field::new("only_charged", Flag, &mut self.only_charged)
                .help("Whether there is no weak ball"),
            Field::new("power", Unit::Plain, &mut self.power)
                .help("A charged ball counts as this many hits"),
            Field::new("room", Unit::Plain, &mut self.room)
                .help("The most charged balls that the quiver holds"),
            Field::new("recovery", Unit::Seconds, &mut self.recovery)
                .help("A throw within this time of the previous one uses the weak ball"),
        ]
    }
}

impl Quiver {
    /// The type of charged ball that a throw would use now. Returns `None` if the throw would use
    /// the weak ball instead: no charged ball is in stock, charged throws are not allowed at
    /// present, or the last throw was too recent.
    pub fn next_charged_throw(&self) -> Option<Nature> {
        self.first_in_line().filter(|_| self.allows_charged_throws && self.is_rested())
    }

    /// The type of charged ball that is thrown next, or `None` if there are none.
    ///
    /// That is the type that the player chose, while any is left. After that, it is the first type
    /// in [`Nature`] that is in stock.
    pub fn first_in_line(&self) -> Option<Nature> {
        let mut by_preference =
            std::iter::once(self.chosen).chain(Nature::VARIANTS.iter().copied());
        by_preference.find(|nature| self.charged.contains(nature))
    }

    /// The number of charged balls of one nature.
    pub fn count(&self, nature: Nature) -> u32 {
        self.charged.iter().filter(|&&ball| ball == nature).count() as u32
    }

    /// Whether enough time (`recovery` seconds) has passed since the last throw for the next to use
    /// a charged ball.
    pub fn is_rested(&self) -> bool {
        self.ticks_to_rested == 0
    }

    /// Selects the type of ball that the player has just picked, and returns it. The player picks
    /// by closing a hand on a belt slot, or by pressing [`SWAP`] for the next type in stock.
    pub(super) fn choose_from_belt(&mut self, intent: &Intent) -> Option<Nature> {
        let current = self.first_in_line()?;

        // The main (right) hand closes with its trigger or its grip, and the other hand only with
        // its grip.
        let is_right_closing = intent.pressed.select || intent.pressed.grab[Side::Right as usize];
        let is_left_closing = intent.pressed.grab[Side::Left as usize];
        let [left, right] = intent.hold_points;
        let closing_hands = [right.filter(|_| is_right_closing), left.filter(|_| is_left_closing)];
        let is_grabbed = |nature| {
            let mut hands = closing_hands.iter().flatten();
            hands.any(|hand| hand.distance(belt_slot(intent.head, nature)) <= BELT_REACH)
        };

        // Try each type once, starting after the current one and wrapping around. The swap button
        // accepts the first type that is in stock, so repeated presses cycle through them all. A
        // hand accepts only the type whose slot it is on.
        let natures = Nature::VARIANTS.iter().copied();
        let index_after_current = current as usize + 1;
        let mut in_turn = natures.cycle().skip(index_after_current).take(Nature::VARIANTS.len());
        self.chosen = in_turn.find(|&nature| {
            let is_picked = intent.pressed.actions.has(SWAP) || is_grabbed(nature);
            is_picked && self.charged.contains(&nature)
        })?;
        Some(self.chosen)
    }

    /// How ready the next throw is, from 0 to 1. It is 1 if a charged ball can be thrown. Otherwise
    /// it is the weak ball's progress in recharging.
    pub fn readiness(&self) -> f32 {
        match self.next_charged_throw() {
            Some(_) => 1.0,
            None if self.only_charged => 0.0,
            None => 1.0 - self.ticks_to_weak as f32 / ticks(self.recharge).max(1) as f32,
        }
    }

    /// Adds `balls` charged balls, or as many as there is room for.
    pub(crate) fn fill(&mut self, nature: Nature, balls: u32) {
        let free_space = (self.room as usize).saturating_sub(self.charged.len());
        self.charged.extend(std::iter::repeat_n(nature, free_space.min(balls as usize)));
    }

    /// Advances the quiver's timers by one tick.
    pub(super) fn count_down(&mut self) {
        self.ticks_to_weak = self.ticks_to_weak.saturating_sub(1);
        self.ticks_to_rested = self.ticks_to_rested.saturating_sub(1);
    }

    /// Takes a charged ball if one is ready, or else the weak ball if that has recharged.
    pub(super) fn take_ball(&mut self) -> Option<Charge> {
        let charged_nature = self.next_charged_throw();
        // Every attempt restarts the wait for a charged ball, even an attempt that finds no ball.
        self.ticks_to_rested = ticks(self.recovery);

        if let Some(nature) = charged_nature {
            let index = self.charged.iter().position(|&ball| ball == nature)?;
            self.charged.remove(index);
            return Some(Charge { nature: Some(nature), damage: self.power });
        }
        if self.ticks_to_weak > 0 || self.only_charged {
            return None;
        }
        self.ticks_to_weak = ticks(self.recharge);
        Some(Charge::WEAK)
    }
}
