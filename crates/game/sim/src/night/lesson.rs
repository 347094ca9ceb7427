//! One new idea at a time: each is shown when it first matters, until it is done or ignored.

use hecs::Component;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray, VariantNames};

use super::stage::Stage;
use crate::behaviour::blows::{Blows, Smashed};
use crate::behaviour::cargo::{Cargo, Caught, Delivered, Lends, Lent, Offering};
use crate::behaviour::health::Defeated;
use crate::behaviour::shield::{Shattered, Shield};
use crate::behaviour::spirit::{Blast, Spirit};
use crate::behaviour::stomp::Stomp;
use crate::player::Hurt;
use crate::player::on_foot::Jumped;
use crate::player::teleport::Teleported;
use crate::{Events, Id, World, state, ticks};

const SHORTEST_SECONDS: f32 = 2.5;
const LONGEST_SECONDS: f32 = 20.0;
/// An oni is worth a warning from this near.
const LOOMING: f32 = 3.0;
/// Metres that show that the player has found how to drive.
const FIRST_DRIVE: f64 = 0.25;

/// The most pressing first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray, VariantNames,
)]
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
    learnt: [bool; Lesson::COUNT],
}

impl Lessons {
    pub fn new(all_learnt: bool) -> Self {
        Self { showing: None, learnt: [all_learnt; _] }
    }

    /// `is_later` is true once the first watch is over.
    pub fn step(&mut self, world: &World, stage: Stage, is_later: bool, events: &mut Events) {
        if let Some(Showing { lesson, age, .. }) = self.showing {
            let learnt = &mut self.learnt[lesson as usize];
            *learnt |= lesson.is_done(world, events) || age >= ticks(LONGEST_SECONDS);
            let stays = !*learnt || age < ticks(SHORTEST_SECONDS);
            let subject = lesson.subject(world, stage, is_later).filter(|_| stays);
            self.showing = subject.map(|subject| Showing { lesson, subject, age: age + 1 });
        } else {
            let mut fresh =
                <Lesson as VariantArray>::VARIANTS.iter().filter(|&&it| !self.learnt[it as usize]);
            self.showing = fresh.find_map(|&lesson| {
                Some(Showing { lesson, subject: lesson.subject(world, stage, is_later)?, age: 0 })
            });
            events.extend(self.showing.map(|Showing { lesson, .. }| Taught { lesson }));
        }
    }
}

impl Lesson {
    /// `None` while the lesson does not apply.
    fn subject(self, world: &World, stage: Stage, is_later: bool) -> Option<Id> {
        let player = world.pose(Id::PLAYER).pos;
        let car = || first(world, |_, _: &Cargo| true);
        match (stage, self) {
            (Stage::Watch, Self::Throw) => first(world, |_, _: &Blows| true),
            (Stage::Watch, Self::Dodge) => {
                first(world, |id, _: &Blows| world.pose(id).pos.distance(player) < LOOMING)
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
        }
    }
}

fn first<C: Component>(world: &World, suits: impl Fn(Id, &C) -> bool) -> Option<Id> {
    let stands = |id| world.activity(id).state != state::DEFEATED;
    let mut all = world.query::<(&Id, &C)>();
    all.iter().filter(|&(&id, it)| suits(id, it) && stands(id)).map(|(&id, _)| id).min()
}
