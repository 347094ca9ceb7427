//! Turns events into points.

use glam::Vec3;
use strum::EnumCount;

use super::bonus::{Bonus, Bonuses, Source, Tally};
use super::choosing::Charms;
use super::rules::Rules;
use super::stage::Stage;
use crate::behaviour::altar::Dedicated;
use crate::behaviour::ball::{Hit, Missed, Throw};
use crate::behaviour::blows::{Blows, Ducked, Parried};
use crate::behaviour::cargo::{Caught, Delivered};
use crate::behaviour::health::Defeated;
use crate::behaviour::spirit::Blast;
use crate::behaviour::stunt::{Stunt, Trick};
use crate::player::Hurt;
use crate::space::Body;
use crate::{Id, Tick, World};

/// A head shot and a real throw earn their stated bonuses when they deal this much damage. Other hits
/// earn in proportion, so that several weak balls never pay more than one strong one.
const FULL_HEAD_SHOT_DAMAGE: f32 = 5.0;
const FULL_SWING_DAMAGE: f32 = 3.0;

/// The player's points, and the streak that multiplies them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Score {
    pub points: u32,
    /// The points that each source has earned.
    pub tally: Tally,
    /// The number of balls in a row that have hit a foe. A miss or a hit on the player resets it.
    pub streak: u32,
    /// Whether each [`Trick`] has been paid for since the car last caught a spirit. A trick pays
    /// once between catches, so that driving in circles earns nothing.
    pub(super) paid_tricks: [bool; Trick::COUNT],
}

impl Score {
    /// The multiplier on a defeated foe's points. It starts at 1, and each consecutive hit adds
    /// `bonuses.streak`, up to `bonuses.longest_streak` hits. It is always 1 in a level with no
    /// bonuses.
    pub fn streak_multiplier(&self, rules: &Rules) -> f32 {
        let Some(bonuses) = rules.bonuses else { return 1.0 };
        1.0 + bonuses.streak * (self.streak as f32).min(bonuses.longest_streak)
    }
}

/// Adds to a [`Score`], applying the player's charms to each award.
pub(super) struct Scorer<'a> {
    pub score: &'a mut Score,
    pub charms: &'a Charms,
}

impl Scorer<'_> {
    /// Adds points to the score, and returns how many were added after charms and rounding.
    pub(super) fn earn(&mut self, source: Source, points: f32) -> u32 {
        let points = (points * self.charms.points_factor()).round() as u32;
        self.score.points = self.score.points.saturating_add(points);
        let earned = &mut self.score.tally[source as usize];
        *earned = earned.saturating_add(points);
        points
    }

    /// Awards the points for this tick's event at `index`. Bonuses for fighting are given only
    /// during a watch, and those for driving only during a gathering.
    pub(super) fn score_event(
        &mut self,
        index: usize,
        stage: Stage,
        rules: &Rules,
        tick: &mut Tick<'_>,
    ) {
        let Some(event) = tick.events.get(index) else { return };
        if let Some(Defeated { id }) = event.get() {
            let worth = tick.world.get::<Blows>(id).map_or(0.0, |blows| blows.worth);
            self.earn(Source::Foes, worth.floor());
            // The streak's extra points are tallied separately from the foe's own worth.
            self.earn(Source::Streak, worth * (self.score.streak_multiplier(rules) - 1.0));
        } else if let Some(Delivered { spirits, .. }) = event.get() {
            self.earn(Source::Spirits, (spirits as f32 * rules.tuning.spirit_worth).floor());
        } else if let Some(Dedicated { id, points, .. }) = event.get() {
            self.award_bonus(Source::Spirits, points as f32, top_of(tick.world, id), tick);
        }

        match (stage, &rules.bonuses) {
            (Stage::Watch, Some(bonuses)) => self.score_skill(index, bonuses, tick),
            (Stage::Gathering, Some(bonuses)) => self.score_driving(index, bonuses, tick),
            _ => {}
        }
    }

    /// Awards the bonus for the event at `index`, if it is a stunt that has not been paid for.
    fn score_driving(&mut self, index: usize, bonuses: &Bonuses, tick: &mut Tick<'_>) {
        let Some(event) = tick.events.get(index) else { return };
        if event.get::<Caught>().is_some() {
            self.score.paid_tricks = [false; Trick::COUNT];
        } else if let Some(Stunt { trick, pos, .. }) = event.get()
            && !self.score.paid_tricks[trick as usize]
        {
            self.score.paid_tricks[trick as usize] = true;
            let points = match trick {
                Trick::Jump => bonuses.jump,
                Trick::Drift => bonuses.drift,
            };
            self.award_bonus(Source::Stunts, points, pos, tick);
        }
    }

    /// Awards any bonus for the event at `index`, and updates the streak.
    fn score_skill(&mut self, index: usize, bonuses: &Bonuses, tick: &mut Tick<'_>) {
        let Some(event) = tick.events.get(index) else { return };
        if let Some(hit) = event.get::<Hit>() {
            self.score_hit(hit, bonuses, tick);
        } else if let Some(Parried { id }) = event.get() {
            self.award_bonus(Source::Timing, bonuses.timing, top_of(tick.world, id), tick);
        } else if let Some(Ducked { id }) = event.get() {
            self.award_bonus(Source::Timing, bonuses.timing, top_of(tick.world, id), tick);
        } else if let Some(Blast { pos, .. }) = event.get() {
            self.award_bonus(Source::Timing, bonuses.timing, pos, tick);
        } else if event.get::<Missed>().is_some() || event.get::<Hurt>().is_some() {
            self.score.streak = 0;
        }
    }

    /// Extends the streak and awards the bonuses for a ball's hit on a foe.
    fn score_hit(&mut self, hit: Hit, bonuses: &Bonuses, tick: &mut Tick<'_>) {
        // A foe is an entity with `Blows`, the component that holds its club attack and its worth
        // in points.
        let is_a_foe = tick.world.get::<Blows>(hit.id).is_some();
        if !is_a_foe {
            return;
        }
        // `hit.number` counts the entities that this one ball has struck. Only its first adds to
        // the streak, and each later one earns a combo bonus.
        if hit.number == 1 {
            self.score.streak += 1;
        }

        if hit.number > 1 {
            self.award_bonus(Source::Combo, bonuses.combo, hit.pos, tick);
        } else if hit.throw == Throw::Swung {
            let points = bonuses.swing * hit.damage / FULL_SWING_DAMAGE;
            self.award_bonus(Source::Swing, points, hit.pos, tick);
        } else if hit.throw == Throw::Returned {
            self.award_bonus(Source::Return, bonuses.returned, hit.pos, tick);
        }
        if hit.head {
            let points = bonuses.head_shot * hit.damage / FULL_HEAD_SHOT_DAMAGE;
            self.award_bonus(Source::HeadShot, points, hit.pos, tick);
        }
    }

    /// Adds a bonus to the score, and pushes a [`Bonus`] event so that it is shown at `pos`.
    fn award_bonus(&mut self, source: Source, points: f32, pos: Vec3, tick: &mut Tick<'_>) {
        let points = self.earn(source, points);
        tick.events.push(Bonus { source, points, pos });
    }
}

/// The point at the top of an entity's body. An entity with no body counts as 1 m tall.
fn top_of(world: &World, id: Id) -> Vec3 {
    let height = world.get::<Body>(id).map_or(1.0, |body| body.size.y);
    world.pose(id).pos + Vec3::Y * height
}
