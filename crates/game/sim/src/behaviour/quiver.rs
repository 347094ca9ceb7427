//! What there is to throw: charged balls in the order that they came, and one weak ball that returns.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::nature::{Charge, Nature};
use crate::scene::{Fault, Knob, Table, Tune, Unit, Value};
use crate::ticks;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Quiver {
    recharge: f32,
    power: f32,
    room: f32,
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
        ]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        table
            .update("charged", &mut self.charged, |list| list.items().map(Value::variant).collect())
    }
}

impl Quiver {
    /// The nature of the next throw, if that will be a charged one.
    pub fn next(&self) -> Option<Nature> {
        self.charged.front().copied().filter(|_| self.armed)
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
    }

    pub(super) fn draw(&mut self) -> Option<Charge> {
        if let Some(nature) = self.next() {
            self.charged.pop_front();
            return Some(Charge { nature: Some(nature), damage: self.power });
        }
        (self.ticks_to_weak == 0).then(|| {
            self.ticks_to_weak = ticks(self.recharge);
            Charge::WEAK
        })
    }
}
