//! One new idea at a time: each is shown when it first matters, until it is done or ignored.

use hecs::Component;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantNames};

use super::stage::Stage;
use crate::behaviour::ball::{Hit, Throw};
use crate::behaviour::bell::Bell;
use crate::behaviour::blows::{Blows, Ducked, Parried, Smashed};
use crate::behaviour::car::Car;
use crate::behaviour::cargo::{Cargo, Caught, Delivered, Lends, Lent, Offering};
use crate::behaviour::health::{Defeated, Health};
use crate::behaviour::hurl::Hurl;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::shield::{Shattered, Shield};
use crate::behaviour::spirit::{Blast, Spirit};
use crate::behaviour::stomp::Stomp;
use crate::behaviour::thrower::Swapped;
use crate::kinds::{CharmRack, Gong};
use crate::player::Hurt;
use crate::player::hands::{Grab, Grabbed};
use crate::player::on_foot::Jumped;
use crate::player::teleport::Teleported;
use crate::{Events, Id, World, state, ticks};

const SHORTEST_SECONDS: f32 = 2.5;
const LONGEST_SECONDS: f32 = 20.0;
/// An oni is worth a warning from this near.
const LOOMING: f32 = 3.0;
/// The same, where lessons come first.
const NEARING: f32 = 6.0;
/// An attack waits until its lesson has shown for this long.
const READING: u32 = ticks(2.0);
/// A tip that is not needed in order to win goes sooner.
const LONGEST_TIP_SECONDS: f32 = 7.0;
/// Metres that show that the player has found how to drive.
const FIRST_DRIVE: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Lesson {
    Throw,
    Dodge,
    Jump,
    Bell,
    Guard,
    Shield,
    Drive,
    Deliver,
    Catch,
    Lend,
    Duck,
    Return,
    Parry,
    Head,
    Belt,
    Charm,
    Ready,
    Arrange,
}

/// The most pressing first.
const IN_ORDER: [Lesson; Lesson::COUNT] = {
    use Lesson::*;
    [
        Throw, Dodge, Duck, Return, Jump, Bell, Guard, Shield, Head, Parry, Belt, Charm, Drive,
        Deliver, Catch, Lend, Ready, Arrange,
    ]
};

/// What of the night decides which lesson is due.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub stage: Stage,
    /// The first watch is over.
    pub is_later: bool,
    pub has_offers: bool,
    /// A warning comes before other lessons, and before its attack.
    pub comes_first: bool,
}

/// A lesson began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Taught {
    pub lesson: Lesson,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Showing {
    pub lesson: Lesson,
    /// What it is about.
    pub subject: Id,
    pub age: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Lessons {
    pub showing: Option<Showing>,
    /// By [`Lesson`]. One from an earlier version is shorter.
    learnt: Vec<bool>,
}

impl Lessons {
    pub fn new(all_learnt: bool) -> Self {
        Self { showing: None, learnt: vec![all_learnt; Lesson::COUNT] }
    }

    pub fn step(&mut self, world: &mut World, situation: Situation, events: &mut Events) {
        self.learnt.resize(Lesson::COUNT, true);
        if let Some(Showing { lesson, age, .. }) = self.showing {
            let gives_way = situation.comes_first
                && age >= ticks(SHORTEST_SECONDS)
                && self.due(world, situation, |it| it.is_a_warning() && it != lesson).is_some();
            let longest = if lesson.is_a_tip() { LONGEST_TIP_SECONDS } else { LONGEST_SECONDS };
            let learnt = &mut self.learnt[lesson as usize];
            *learnt |= lesson.is_done(world, events)
                || age >= ticks(longest)
                || gives_way && lesson.is_a_warning();
            let stays = !(*learnt || gives_way) || age < ticks(SHORTEST_SECONDS);
            let subject = lesson.subject(world, situation).filter(|_| stays);
            self.showing = subject.map(|subject| Showing { lesson, subject, age: age + 1 });
        } else {
            let warning = situation
                .comes_first
                .then(|| self.due(world, situation, Lesson::is_a_warning))
                .flatten();
            self.showing = warning.or_else(|| self.due(world, situation, |_| true));
            events.extend(self.showing.map(|Showing { lesson, .. }| Taught { lesson }));
        }
        if situation.comes_first {
            self.hold_attacks(world);
        }
    }

    fn due(
        &self,
        world: &World,
        situation: Situation,
        suits: impl Fn(Lesson) -> bool,
    ) -> Option<Showing> {
        let mut fresh = IN_ORDER.into_iter().filter(|&it| !self.learnt[it as usize] && suits(it));
        fresh.find_map(|lesson| {
            Some(Showing { lesson, subject: lesson.subject(world, situation)?, age: 0 })
        })
    }

    fn hold_attacks(&self, world: &mut World) {
        /// It is counted down once before it is looked at.
        const TICKS: u32 = 2;
        let waits = |lesson: Lesson| {
            !self.learnt[lesson as usize]
                && self.showing.is_none_or(|it| it.lesson != lesson || it.age < READING)
        };
        if [Lesson::Dodge, Lesson::Duck, Lesson::Guard].into_iter().any(waits) {
            for blows in world.query_mut::<&mut Blows>().0 {
                blows.pause = TICKS * u32::from(waits(lesson_of(blows)));
            }
        }
        for stomp in world.query_mut::<&mut Stomp>().0.into_iter().filter(|_| waits(Lesson::Jump)) {
            stomp.ticks_to_ready = stomp.ticks_to_ready.max(TICKS);
        }
        for hurl in world.query_mut::<&mut Hurl>().0.into_iter().filter(|_| waits(Lesson::Return)) {
            hurl.ticks_to_ready = hurl.ticks_to_ready.max(TICKS);
        }
    }
}

/// The one that warns of its next blow.
fn lesson_of(blows: &Blows) -> Lesson {
    match (blows.chased, blows.sweep) {
        (Some(_), _) => Lesson::Guard,
        (None, true) => Lesson::Duck,
        (None, false) => Lesson::Dodge,
    }
}

impl Lesson {
    fn is_a_warning(self) -> bool {
        matches!(
            self,
            Self::Dodge | Self::Duck | Self::Return | Self::Jump | Self::Bell | Self::Guard
        )
    }

    fn is_a_tip(self) -> bool {
        matches!(
            self,
            Self::Head | Self::Parry | Self::Belt | Self::Charm | Self::Ready | Self::Arrange
        )
    }

    /// `None` while the lesson does not apply.
    fn subject(
        self,
        world: &World,
        Situation { stage, is_later, has_offers, comes_first }: Situation,
    ) -> Option<Id> {
        let player = world.pose(Id::PLAYER).pos;
        let is_near =
            |id| world.pose(id).pos.distance(player) < if comes_first { NEARING } else { LOOMING };
        let car = || first(world, |_, _: &Cargo| true);
        match (stage, self) {
            (Stage::Watch, Self::Throw) => first(world, |_, _: &Blows| true),
            (Stage::Watch, Self::Dodge) => first(world, |id, it: &Blows| !it.sweep && is_near(id)),
            (Stage::Watch, Self::Duck) => first(world, |id, it: &Blows| it.sweep && is_near(id)),
            (Stage::Watch, Self::Return) => first(world, |_, _: &Hurl| true),
            (Stage::Watch, Self::Head) => first(world, |_, it: &Health| it.head > 1.0),
            (Stage::Watch, Self::Parry) => first(world, |_, it: &Bell| it.parry > 0.0)
                .and_then(|_| first(world, |id, _: &Blows| is_near(id))),
            (Stage::Watch, Self::Belt) if is_later => first(world, |_, it: &Quiver| {
                it.belt && it.charged.iter().any(|&own| Some(own) != it.foremost())
            }),
            (Stage::Gathering, Self::Charm) if has_offers => first(world, |_, _: &CharmRack| true),
            (Stage::Gathering, Self::Ready) if is_later => first(world, |_, _: &Gong| true),
            (Stage::Gathering, Self::Arrange) if is_later => {
                car().and_then(|_| first(world, |id, _: &Grab| world.get::<Car>(id).is_none()))
            }
            (Stage::Watch, Self::Jump) => first(world, |_, _: &Stomp| true),
            (Stage::Watch, Self::Bell) => first(world, |_, spirit: &Spirit| !spirit.shy),
            (Stage::Watch, Self::Guard) => first(world, |_, blows: &Blows| blows.chased.is_some()),
            (Stage::Watch, Self::Shield) => first(world, |_, _: &Shield| true),
            (Stage::Gathering, Self::Drive | Self::Catch) => {
                first(world, |_, spirit: &Spirit| spirit.shy).and_then(|_| car())
            }
            (Stage::Gathering, Self::Deliver) => first(world, |_, cargo: &Cargo| cargo.spirits > 0)
                .and_then(|_| first(world, |_, _: &Offering| true)),
            (Stage::Gathering, Self::Lend) if is_later => {
                car().and_then(|_| first(world, |_, _: &Lends| true))
            }
            _ => None,
        }
    }

    fn is_done(self, world: &World, events: &Events) -> bool {
        let has_driven = |id, _: &Cargo| world.activity(id).travelled.abs() > FIRST_DRIVE;
        match self {
            Self::Throw | Self::Guard => events.any::<Defeated>(),
            Self::Dodge => {
                events.any::<Defeated>() || events.any::<Smashed>() && !events.any::<Hurt>()
            }
            Self::Jump => events.any::<Jumped>() || events.any::<Teleported>(),
            Self::Bell => events.any::<Blast>(),
            Self::Shield => events.any::<Shattered>(),
            Self::Drive => first(world, has_driven).is_some(),
            Self::Deliver => events.any::<Delivered>(),
            Self::Catch => events.any::<Caught>(),
            Self::Lend => events.any::<Lent>(),
            Self::Duck => events.any::<Ducked>(),
            Self::Return => events.of().any(|it: Hit| it.throw == Throw::Returned),
            Self::Parry => events.any::<Parried>(),
            Self::Head => events.of().any(|it: Hit| it.head),
            Self::Belt => events.any::<Swapped>(),
            Self::Arrange => events.any::<Grabbed>(),
            // They end with what they are about.
            Self::Charm | Self::Ready => false,
        }
    }
}

fn first<C: Component>(world: &World, suits: impl Fn(Id, &C) -> bool) -> Option<Id> {
    let stands = |id| world.activity(id).state != state::DEFEATED;
    let mut all = world.query::<(&Id, &C)>();
    all.iter().filter(|&(&id, it)| suits(id, it) && stands(id)).map(|(&id, _)| id).min()
}
