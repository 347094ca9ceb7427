//! The tutorial. It shows one lesson at a time, starting when the lesson first applies and ending
//! when the player has done it or time runs out.
//!
//! A lesson about an attack is a *warning*. A warning interrupts other lessons, and its attack waits
//! until the player has had time to read it.

use hecs::Component;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantNames};

use super::stage::Stage;
use crate::behaviour::altar::{Altar, Dedicated};
use crate::behaviour::ball::{Hit, Throw};
use crate::behaviour::barrage::{Barrage, Erupted};
use crate::behaviour::bell::Bell;
use crate::behaviour::blows::{Blows, Ducked, Parried, Smashed};
use crate::behaviour::car::Car;
use crate::behaviour::cargo::{
    Cargo, Caught, Delivered, Lends, Lent, Offering, Refilled, has_a_driving_guest,
};
use crate::behaviour::follow;
use crate::behaviour::health::{Defeated, Health};
use crate::behaviour::hurl::Hurl;
use crate::behaviour::momentum::Momentum;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::shield::{Shattered, Shield};
use crate::behaviour::spirit::{Blast, Spirit};
use crate::behaviour::stomp::Stomp;
use crate::behaviour::stunt::{Stunt, Trick};
use crate::behaviour::thrower::Swapped;
use crate::kinds::{CharmRack, Gong};
use crate::player::hands::{Grab, Grabbed};
use crate::player::on_foot::Jumped;
use crate::player::teleport::Teleported;
use crate::player::{Hurt, Player};
use crate::{Events, Id, World, state, ticks};

/// A lesson that still applies is shown for at least this long, even if the player does it at once.
const SHORTEST_SECONDS: f32 = 2.5;
/// A lesson that the player ignores counts as learnt after this long.
const LONGEST_SECONDS: f32 = 20.0;
/// The same limit for a tip, which is a lesson that the player does not need in order to win.
const LONGEST_TIP_SECONDS: f32 = 7.0;
/// A lesson that keeps being cut short counts as learnt once it has been shown this many times.
const MOST_SHOWINGS: u8 = 2;
/// A lesson about an oni's club applies once the oni is within this many metres.
const WARNING_DISTANCE: f32 = 6.0;
/// An attack waits until its lesson has been shown for this long.
const READING_TICKS: u32 = ticks(2.0);
/// The player has learnt to drive once the car has travelled this many metres.
const FIRST_DRIVE_DISTANCE: f64 = 0.25;

/// One thing that the tutorial teaches. Recordings store these by position, so a new one goes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Lesson {
    /// Throw a ball at an oni.
    Throw,
    /// Step out from under a club.
    Dodge,
    /// Jump or teleport over a shockwave.
    Jump,
    /// Ring the bell at a spirit that is chasing the player.
    Bell,
    /// Stop an oni that is heading for a lantern.
    Guard,
    /// Break a shield.
    Shield,
    /// Drive the car.
    Drive,
    /// Bring the car's spirits to the offering box.
    Deliver,
    /// Catch a spirit with the car.
    Catch,
    /// Bump a wanderer to change the type of ball that the car's load becomes.
    Lend,
    /// Duck under a sweeping club.
    Duck,
    /// Catch a fireball and throw it back.
    Return,
    /// Ring the bell as a club lands.
    Parry,
    /// Aim for the head.
    Head,
    /// Pick another type of ball from the belt.
    Belt,
    /// Choose a charm.
    Charm,
    /// Strike the gong to start the watch early.
    Ready,
    /// Move things around by hand.
    Arrange,
    /// Step off the marks of a barrage.
    Barrage,
    /// Catch a spirit during a watch, after running out of charged balls.
    Refill,
    /// Jump or drift with a load aboard.
    Stunt,
    /// Bring a full load to the altar, for points.
    Dedicate,
}

/// Every lesson, the most urgent first.
const BY_PRIORITY: [Lesson; Lesson::COUNT] = {
    use Lesson::*;
    [
        Throw, Dodge, Duck, Return, Jump, Barrage, Bell, Guard, Refill, Shield, Head, Parry, Belt,
        Charm, Drive, Deliver, Catch, Lend, Stunt, Dedicate, Ready, Arrange,
    ]
};

/// The parts of the night's state that decide which lesson is due.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub stage: Stage,
    /// The first watch is over.
    pub is_past_first_watch: bool,
    /// There are charms on the rack.
    pub has_offers: bool,
    /// One bit for each lesson that the scene gives its own text. The player has not read that text
    /// in other nights.
    pub rewritten: u64,
}

/// Event: a lesson began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Taught {
    pub lesson: Lesson,
}

/// The lesson that is on screen.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Showing {
    pub lesson: Lesson,
    /// The entity that the lesson is about.
    pub subject: Id,
    /// Ticks since the lesson began.
    #[serde(rename = "age")]
    pub ticks_shown: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Lessons {
    pub showing: Option<Showing>,
    /// Indexed by [`Lesson`]. In a recording from an earlier release, this list may be shorter.
    learnt: Vec<bool>,
    /// How many times each [`Lesson`] has been shown.
    #[serde(default)]
    showings: [u8; Lesson::COUNT],
}

impl Lessons {
    pub fn new(all_learnt: bool) -> Self {
        Self {
            showing: None,
            learnt: vec![all_learnt; Lesson::COUNT],
            showings: [0; Lesson::COUNT],
        }
    }

    /// Runs the tutorial for one tick: continues or starts a lesson, and holds back the attacks
    /// that the player has not yet been taught about.
    pub fn step(&mut self, world: &mut World, situation: Situation, events: &mut Events) {
        // Lessons that an older recording does not know count as learnt.
        self.learnt.resize(Lesson::COUNT, true);
        let Player { wants_lessons, known_lessons, .. } = world.player();
        let known_lessons = known_lessons & !situation.rewritten;
        for (bit, is_learnt) in self.learnt.iter_mut().enumerate() {
            *is_learnt |= !wants_lessons || known_lessons & (1 << bit) != 0;
        }

        match self.showing {
            Some(showing) => self.continue_lesson(showing, world, situation, events),
            None => self.start_due_lesson(world, situation, events),
        }
        self.delay_untaught_attacks(world);
    }

    /// Keeps the current tutorial lesson showing for another tick, or ends it.
    ///
    /// A lesson is finished when the player has done it, when it times out, or when a warning (a
    /// lesson about an attack) interrupts it. A finished lesson stays up until `SHORTEST_SECONDS`
    /// have passed. A lesson that no longer has a subject disappears at once.
    fn continue_lesson(
        &mut self,
        showing: Showing,
        world: &mut World,
        situation: Situation,
        events: &Events,
    ) {
        let Showing { lesson, ticks_shown, .. } = showing;
        let is_another_warning = |other: Lesson| other.is_a_warning() && other != lesson;
        // A lesson can be interrupted only after it has had its minimum time on screen.
        let is_interrupted = ticks_shown >= ticks(SHORTEST_SECONDS)
            && self.first_due(world, situation, is_another_warning).is_some();

        // A learnt lesson is never shown again. An interrupted warning counts as learnt, but any
        // other interrupted lesson comes back later.
        let longest_seconds = if lesson.is_a_tip() { LONGEST_TIP_SECONDS } else { LONGEST_SECONDS };
        // A lesson does not time out while its subject waits for the player to act on it.
        let has_timed_out =
            ticks_shown >= ticks(longest_seconds) && !follow::is_waiting(world, showing.subject);
        if lesson.is_done(world, events)
            || has_timed_out
            || (is_interrupted && lesson.is_a_warning())
        {
            self.learn(lesson, world);
        }

        let is_finished = self.learnt[lesson as usize] || is_interrupted;
        if is_finished && ticks_shown >= ticks(SHORTEST_SECONDS) {
            self.showing = None;
        } else {
            let subject = lesson.subject(world, situation);
            self.showing =
                subject.map(|subject| Showing { lesson, subject, ticks_shown: ticks_shown + 1 });
        }
        if self.showing.is_none() && self.showings[lesson as usize] >= MOST_SHOWINGS {
            self.learn(lesson, world);
        }
    }

    /// Marks a lesson as learnt, both in this night and for the player's later ones.
    fn learn(&mut self, lesson: Lesson, world: &mut World) {
        self.learnt[lesson as usize] = true;
        world.update(Id::PLAYER, |player: &mut Player| player.known_lessons |= 1 << lesson as u32);
    }

    /// Shows the most urgent lesson that applies. Warnings come first.
    fn start_due_lesson(&mut self, world: &World, situation: Situation, events: &mut Events) {
        let warning = self.first_due(world, situation, Lesson::is_a_warning);
        self.showing = warning.or_else(|| self.first_due(world, situation, |_| true));
        if let Some(Showing { lesson, .. }) = self.showing {
            let showings = &mut self.showings[lesson as usize];
            *showings = showings.saturating_add(1);
            events.push(Taught { lesson });
        }
    }

    /// The most urgent lesson that applies, has not been learnt, and passes `filter`.
    fn first_due(
        &self,
        world: &World,
        situation: Situation,
        filter: impl Fn(Lesson) -> bool,
    ) -> Option<Showing> {
        let mut candidates = BY_PRIORITY
            .into_iter()
            .filter(|&lesson| !self.learnt[lesson as usize] && filter(lesson));
        candidates.find_map(|lesson| {
            let subject = lesson.subject(world, situation)?;
            Some(Showing { lesson, subject, ticks_shown: 0 })
        })
    }

    /// Keeps each attack from starting until the player has had time to read its lesson.
    ///
    /// It does that by topping up the attack's cooldown in every tick in which the lesson is
    /// unread.
    fn delay_untaught_attacks(&self, world: &mut World) {
        /// An attack decrements its timer before checking it, so a delay of 1 would do nothing.
        const DELAY_TICKS: u32 = 2;
        // A lesson is unread until it has been learnt, or has been on screen for `READING_TICKS`.
        let is_unread = |lesson: Lesson| {
            !self.learnt[lesson as usize]
                && self.showing.is_none_or(|showing| {
                    showing.lesson != lesson || showing.ticks_shown < READING_TICKS
                })
        };

        // Three lessons warn about clubs. The `Jump` lesson, below, warns about stomps, and the
        // `Return` lesson about fireballs.
        if [Lesson::Dodge, Lesson::Duck, Lesson::Guard].into_iter().any(is_unread) {
            // Clubs have no cooldown of their own, so this timer can simply be cleared once the
            // lesson is read.
            let (attackers, _) = world.query_mut::<&mut Blows>();
            for blows in attackers {
                blows.ticks_to_ready =
                    if is_unread(lesson_for_next_blow(blows)) { DELAY_TICKS } else { 0 };
            }
        }
        if is_unread(Lesson::Jump) {
            let (stompers, _) = world.query_mut::<&mut Stomp>();
            for stomp in stompers {
                stomp.ticks_to_ready = stomp.ticks_to_ready.max(DELAY_TICKS);
            }
        }
        if is_unread(Lesson::Barrage) {
            let (attackers, _) = world.query_mut::<&mut Barrage>();
            for barrage in attackers {
                barrage.ticks_to_ready = barrage.ticks_to_ready.max(DELAY_TICKS);
            }
        }
        if is_unread(Lesson::Return) {
            let (hurlers, _) = world.query_mut::<&mut Hurl>();
            for hurl in hurlers {
                hurl.ticks_to_ready = hurl.ticks_to_ready.max(DELAY_TICKS);
            }
        }
    }
}

/// The lesson that warns the player about an oni's next blow.
fn lesson_for_next_blow(blows: &Blows) -> Lesson {
    if blows.target_lantern.is_some() {
        Lesson::Guard
    } else if blows.sweep {
        Lesson::Duck
    } else {
        Lesson::Dodge
    }
}

impl Lesson {
    /// Whether the lesson is about an attack.
    fn is_a_warning(self) -> bool {
        matches!(
            self,
            Self::Dodge
                | Self::Duck
                | Self::Return
                | Self::Jump
                | Self::Barrage
                | Self::Bell
                | Self::Guard
        )
    }

    /// Whether the player can win without this lesson.
    fn is_a_tip(self) -> bool {
        matches!(
            self,
            Self::Head
                | Self::Parry
                | Self::Belt
                | Self::Charm
                | Self::Ready
                | Self::Arrange
                | Self::Stunt
                | Self::Dedicate
        )
    }

    /// The entity that the lesson is about, or `None` while the lesson does not apply.
    fn subject(self, world: &World, situation: Situation) -> Option<Id> {
        match situation.stage {
            Stage::Watch => self.subject_in_watch(world, situation),
            Stage::Gathering => self.subject_in_gathering(world, situation),
            Stage::Won | Stage::Lost => None,
        }
    }

    /// The entity that the lesson is about during a fight, or `None` if the lesson does not apply.
    fn subject_in_watch(self, world: &World, situation: Situation) -> Option<Id> {
        let player = world.pose(Id::PLAYER).pos;
        let is_near = |id| {
            world.pose(id).pos.distance(player) < WARNING_DISTANCE && !follow::is_waiting(world, id)
        };

        match self {
            // `Blows` is a club attack, `Hurl` a fireball attack, and `Stomp` a shockwave.
            Self::Throw => first_with::<Blows>(world),
            Self::Dodge => first_where(world, |id, blows: &Blows| !blows.sweep && is_near(id)),
            Self::Duck => first_where(world, |id, blows: &Blows| blows.sweep && is_near(id)),
            Self::Return => first_with::<Hurl>(world),
            // `health.head` is the damage multiplier for a head shot.
            Self::Head => first_where(world, |_, health: &Health| health.head > 1.0),
            Self::Parry => {
                let can_parry = first_where(world, |_, bell: &Bell| bell.parry > 0.0).is_some();
                if can_parry { first_where(world, |id, _: &Blows| is_near(id)) } else { None }
            }
            Self::Belt if situation.is_past_first_watch => {
                // There is a choice to make only if the quiver holds more than one type of ball.
                first_where(world, |_, quiver: &Quiver| {
                    quiver.charged.iter().any(|&nature| Some(nature) != quiver.first_in_line())
                })
            }
            Self::Jump => first_with::<Stomp>(world),
            Self::Barrage => first_with::<Barrage>(world),
            Self::Refill => {
                let is_dry = |_, quiver: &Quiver| quiver.charged.is_empty();
                first_where(world, is_dry)?;
                first_where(world, |_, spirit: &Spirit| spirit.shy)?;
                players_car(world)
            }
            Self::Bell => first_where(world, |_, spirit: &Spirit| !spirit.shy),
            Self::Guard => first_where(world, |_, blows: &Blows| blows.target_lantern.is_some()),
            Self::Shield => first_with::<Shield>(world),
            _ => None,
        }
    }

    /// The entity that the lesson is about during the pause between fights, or `None` if the lesson
    /// does not apply.
    fn subject_in_gathering(self, world: &World, situation: Situation) -> Option<Id> {
        let Situation { is_past_first_watch, has_offers, .. } = situation;
        let car = || players_car(world);

        match self {
            Self::Charm if has_offers => first_with::<CharmRack>(world),
            Self::Ready if is_past_first_watch => first_with::<Gong>(world),
            Self::Arrange if is_past_first_watch && car().is_some() => {
                // The subject is anything that the player can pick up, other than a car.
                first_where(world, |id, _: &Grab| world.get::<Car>(id).is_none())
            }
            Self::Drive | Self::Catch => {
                let has_spirits = first_where(world, |_, spirit: &Spirit| spirit.shy).is_some();
                if has_spirits { car() } else { None }
            }
            Self::Deliver => {
                let has_a_load = first_where(world, |_, cargo: &Cargo| cargo.spirits > 0).is_some();
                if has_a_load && car().is_some() { first_with::<Offering>(world) } else { None }
            }
            Self::Stunt if is_past_first_watch => {
                car().filter(|&id| world.read::<Momentum>(id).is_some())
            }
            Self::Dedicate if is_past_first_watch && car().is_some() => first_with::<Altar>(world),
            Self::Lend if is_past_first_watch && car().is_some() => first_with::<Lends>(world),
            _ => None,
        }
    }

    /// Whether the player has just done what the lesson teaches.
    fn is_done(self, world: &World, events: &Events) -> bool {
        let has_driven = |id, _: &Cargo| world.activity(id).travelled.abs() > FIRST_DRIVE_DISTANCE;
        match self {
            Self::Throw | Self::Guard => events.any::<Defeated>(),
            Self::Dodge => {
                events.any::<Defeated>() || (events.any::<Smashed>() && !events.any::<Hurt>())
            }
            Self::Jump => events.any::<Jumped>() || events.any::<Teleported>(),
            Self::Bell => events.any::<Blast>(),
            Self::Shield => events.any::<Shattered>(),
            Self::Drive => first_where(world, has_driven).is_some(),
            Self::Deliver => events.any::<Delivered>(),
            Self::Catch => events.any::<Caught>(),
            Self::Lend => events.any::<Lent>(),
            Self::Duck => events.any::<Ducked>(),
            Self::Return => events.of().any(|hit: Hit| hit.throw == Throw::Returned),
            Self::Parry => events.any::<Parried>(),
            Self::Head => events.of().any(|hit: Hit| hit.head),
            Self::Belt => events.any::<Swapped>(),
            Self::Barrage => events.any::<Erupted>() && !events.any::<Hurt>(),
            Self::Refill => events.any::<Refilled>(),
            Self::Stunt => events.of::<Stunt>().any(|stunt| stunt.trick == Trick::Jump),
            Self::Dedicate => events.any::<Dedicated>(),
            Self::Arrange => events.any::<Grabbed>(),
            // These two end only when they stop applying, or when their time runs out.
            Self::Charm | Self::Ready => false,
        }
    }
}

/// The car that the lessons about driving refer to. The player needs none of them while a guest drives.
fn players_car(world: &World) -> Option<Id> {
    first_with::<Cargo>(world).filter(|_| !has_a_driving_guest(world))
}

/// The lowest id among the undefeated entities that have a component `C`.
fn first_with<C: Component>(world: &World) -> Option<Id> {
    first_where(world, |_, _: &C| true)
}

/// The lowest id among the undefeated entities whose component `C` passes `filter`.
fn first_where<C: Component>(world: &World, filter: impl Fn(Id, &C) -> bool) -> Option<Id> {
    let is_standing = |id| world.activity(id).state != state::DEFEATED;
    let mut query = world.query::<(&Id, &C)>();
    let matching =
        query.iter().filter(|&(&id, component)| filter(id, component) && is_standing(id));
    matching.map(|(&id, _)| id).min()
}
