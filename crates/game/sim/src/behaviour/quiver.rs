//! What there is to throw: charged balls, and one weak ball that returns.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::nature::{Charge, Nature};
use crate::player::Intent;
use crate::player::hands::Side;
use crate::scene::{Fault, Knob, Table, Tune, Unit, Value};
use crate::{Action, Pose, ticks};

/// Takes the next nature of ball from the belt, with no hand.
pub const SWAP: Action =
    Action { name: "swap", controllers: "other_a", gamepad: "B", keyboard: "Q" };
/// Metres from a ball on the belt within which a hand takes it.
pub const BELT_REACH: f32 = 0.1;

/// Where the balls of a nature hang. The middle is left for a one-handed player's panel.
pub fn on_the_belt(head: Pose, nature: Nature) -> Vec3 {
    let bearing = [-0.6, -1.15, 0.6, 1.15][nature as usize];
    Pose::new(head.pos, head.yaw() + bearing, 0.0).transform(Vec3::new(0.0, -0.55, -0.33))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Quiver {
    pub(crate) recharge: f32,
    pub(crate) power: f32,
    room: f32,
    /// A throw that follows another sooner than this is a weak one.
    recovery: f32,
    /// The player picks the nature to throw. With none they come in the order that they were gathered.
    pub belt: bool,
    chosen: Nature,
    ticks_to_rested: u32,
    pub charged: VecDeque<Nature>,
    /// False while there is nothing to spend a charged ball on.
    pub(crate) armed: bool,
    ticks_to_weak: u32,
}

impl Default for Quiver {
    fn default() -> Self {
        Self {
            recharge: 1.2,
            power: 3.0,
            room: 99.0,
            recovery: 0.0,
            belt: false,
            chosen: Nature::Plain,
            ticks_to_rested: 0,
            charged: VecDeque::new(),
            armed: true,
            ticks_to_weak: 0,
        }
    }
}

impl Tune for Quiver {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("recharge", Unit::Seconds, &mut self.recharge),
            ("power", Unit::Plain, &mut self.power),
            ("room", Unit::Plain, &mut self.room),
            ("recovery", Unit::Seconds, &mut self.recovery),
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table.update("belt", &mut self.belt, Value::flag)?;
        table
            .update("charged", &mut self.charged, |list| list.items().map(Value::variant).collect())
    }
}

impl Quiver {
    /// The nature of the next throw, if that will be a charged one.
    pub fn next(&self) -> Option<Nature> {
        self.foremost().filter(|_| self.armed && self.is_rested())
    }

    /// The charged ball that goes first. A belt gives up a nature that was not chosen only once the
    /// commoner ones are gone.
    pub fn foremost(&self) -> Option<Nature> {
        let mut wanted = [self.chosen].into_iter().chain(Nature::VARIANTS.iter().copied());
        if self.belt {
            wanted.find(|it| self.charged.contains(it))
        } else {
            self.charged.front().copied()
        }
    }

    pub fn count(&self, nature: Nature) -> u32 {
        self.charged.iter().filter(|&&it| it == nature).count() as u32
    }

    pub fn is_rested(&self) -> bool {
        self.ticks_to_rested == 0
    }

    /// Gives the nature that the player has just picked, by hand or with [`SWAP`].
    pub(super) fn choose(&mut self, intent: &Intent) -> Option<Nature> {
        let closes = intent.pressed.throw || intent.pressed.grab[Side::Right as usize];
        let hands = [
            intent.right.filter(|_| closes),
            intent.left.filter(|_| intent.pressed.grab[Side::Left as usize]),
        ];
        let is_at = |nature| {
            hands
                .iter()
                .flatten()
                .any(|it| it.pos.distance(on_the_belt(intent.head, nature)) <= BELT_REACH)
        };
        let after = self.foremost().filter(|_| self.belt)? as usize + 1;
        let in_turn =
            Nature::VARIANTS.iter().copied().cycle().skip(after).take(Nature::VARIANTS.len());
        let mut taken = in_turn.filter(|&it| intent.pressed.actions.has(SWAP) || is_at(it));
        self.chosen = taken.find(|it| self.charged.contains(it))?;
        Some(self.chosen)
    }

    /// How far the next ball is from 0, just thrown, to 1, ready.
    pub fn readiness(&self) -> f32 {
        match self.next() {
            Some(_) => 1.0,
            None => 1.0 - self.ticks_to_weak as f32 / ticks(self.recharge).max(1) as f32,
        }
    }

    pub(crate) fn fill(&mut self, nature: Nature, balls: u32) {
        let fits = (self.room as usize).saturating_sub(self.charged.len()).min(balls as usize);
        self.charged.extend(std::iter::repeat_n(nature, fits));
    }

    pub(super) fn recharge(&mut self) {
        self.ticks_to_weak = self.ticks_to_weak.saturating_sub(1);
        self.ticks_to_rested = self.ticks_to_rested.saturating_sub(1);
    }

    pub(super) fn draw(&mut self) -> Option<Charge> {
        let next = self.next();
        self.ticks_to_rested = ticks(self.recovery);
        if let Some(nature) = next {
            self.charged.remove(self.charged.iter().position(|&it| it == nature)?);
            return Some(Charge { nature: Some(nature), damage: self.power });
        }
        (self.ticks_to_weak == 0).then(|| {
            self.ticks_to_weak = ticks(self.recharge);
            Charge::WEAK
        })
    }
}
