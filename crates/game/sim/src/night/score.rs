//! Keeps the score.

use glam::Vec3;

use super::bonus::{Bonus, Source};
use super::charm::Charm;
use super::progress::Night;
use super::rules::Rules;
use super::stage::Stage;
use crate::behaviour::ball::{Hit, Missed, Throw};
use crate::behaviour::blows::{Blows, Ducked, Parried};
use crate::behaviour::cargo::Delivered;
use crate::behaviour::health::Defeated;
use crate::behaviour::spirit::Blast;
use crate::player::Hurt;
use crate::space::Body;
use crate::{Id, Tick};

/// What the charm of daring multiplies points by.
const DARING: f32 = 1.3;

impl Night {
    /// What the streak multiplies a foe's worth by.
    pub fn multiplier(&self, rules: &Rules) -> f32 {
        1.0 + rules
            .bonuses
            .map_or(0.0, |it| it.streak * (self.streak as f32).min(it.longest_streak))
    }

    /// Gives what it came to.
    pub(super) fn earn(&mut self, source: Source, points: f32) -> u32 {
        let points = if self.charms.contains(&Charm::Daring) { points * DARING } else { points }
            .round() as u32;
        self.score = self.score.saturating_add(points);
        self.tally[source as usize] = self.tally[source as usize].saturating_add(points);
        points
    }

    /// Counts the event at `index`.
    pub(super) fn keep_score(&mut self, index: usize, rules: &Rules, tick: &mut Tick<'_>) {
        let (Some(event), world) = (tick.events.get(index), &*tick.world) else { return };
        if let Some(Defeated { id }) = event.get() {
            let worth = world.get::<Blows>(id).map_or(0.0, |it| it.worth);
            self.earn(Source::Foes, worth.floor());
            self.earn(Source::Streak, worth * (self.multiplier(rules) - 1.0));
        } else if let Some(Delivered { spirits, .. }) = event.get() {
            self.earn(Source::Spirits, (spirits as f32 * rules.tuning.spirit_worth).floor());
        }
        let Some(worth) = rules.bonuses.filter(|_| self.stage == Stage::Watch) else { return };

        let over = |id: Id| {
            world.pose(id).pos + Vec3::Y * world.get::<Body>(id).map_or(1.0, |it| it.size.y)
        };
        let defence = event.get().map(|Parried { id }| id).or(event.get().map(|Ducked { id }| id));
        let (pos, earned) = if let Some(Hit { id, pos, head, throw, number, .. }) = event.get() {
            if world.get::<Blows>(id).is_none() {
                return;
            }
            self.streak += u32::from(number == 1);
            let of_the_throw = match throw {
                _ if number > 1 => Some((Source::Combo, worth.combo)),
                Throw::Swung => Some((Source::Swing, worth.swing)),
                Throw::Returned => Some((Source::Return, worth.returned)),
                Throw::Pointed => None,
            };
            (pos, [of_the_throw, head.then_some((Source::HeadShot, worth.head_shot))])
        } else if let Some(pos) = defence.map(over).or(event.get().map(|it: Blast| it.pos)) {
            (pos, [Some((Source::Timing, worth.timing)), None])
        } else {
            self.streak *=
                u32::from(event.get::<Missed>().is_none() && event.get::<Hurt>().is_none());
            return;
        };
        for (source, points) in earned.into_iter().flatten() {
            tick.events.push(Bonus { source, points: self.earn(source, points), pos });
        }
    }
}
