//! One new idea at a time: each is shown when it first matters, until it is done or ignored.

use hecs::Component;
use serde::{Deserialize, Serialize};

use super::Stage;
use crate::activity::State;
use crate::behaviour::blows::Blows;
use crate::behaviour::cargo::{Cargo, Lends, Offering};
use crate::behaviour::shield::Shield;
use crate::behaviour::spirit::Spirit;
use crate::behaviour::stomp::Stomp;
use crate::{Event, Id, World, ticks};

const SHORTEST_SECONDS: f32 = 2.5;
const LONGEST_SECONDS: f32 = 20.0;
/// An oni is worth a warning from this near.
const LOOMING: f32 = 3.0;
/// Metres that show that the player has found how to drive.
const FIRST_DRIVE: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    learnt: [bool; Lesson::NAMED.len()],
}

impl Lessons {
    pub fn new(all_learnt: bool) -> Self {
        Self { showing: None, learnt: [all_learnt; _] }
    }

    /// `is_later` is true once the first watch is over.
    pub fn step(&mut self, world: &World, stage: Stage, is_later: bool, events: &mut Vec<Event>) {
        if let Some(Showing { lesson, age, .. }) = self.showing {
            let learnt = &mut self.learnt[lesson as usize];
            *learnt |= lesson.is_done(world, events) || age >= ticks(LONGEST_SECONDS);
            let stays = !*learnt || age < ticks(SHORTEST_SECONDS);
            let subject = lesson.subject(world, stage, is_later).filter(|_| stays);
            self.showing = subject.map(|subject| Showing { lesson, subject, age: age + 1 });
        } else {
            let mut fresh = Lesson::NAMED.into_iter().filter(|&(_, it)| !self.learnt[it as usize]);
            self.showing = fresh.find_map(|(_, lesson)| {
                Some(Showing { lesson, subject: lesson.subject(world, stage, is_later)?, age: 0 })
            });
            events.extend(self.showing.map(|Showing { lesson, .. }| Event::Taught { lesson }));
        }
    }
}

impl Lesson {
    /// The most pressing first.
    pub const NAMED: [(&str, Self); 10] = [
        ("throw", Self::Throw),
        ("dodge", Self::Dodge),
        ("jump", Self::Jump),
        ("bell", Self::Bell),
        ("guard", Self::Guard),
        ("shield", Self::Shield),
        ("drive", Self::Drive),
        ("deliver", Self::Deliver),
        ("catch", Self::Catch),
        ("lend", Self::Lend),
    ];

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
            (Stage::Watch, Self::Guard) => first(world, |_, blows: &Blows| blows.quarry.is_some()),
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

    fn is_done(self, world: &World, events: &[Event]) -> bool {
        let has_driven = |id, _: &Cargo| world.activity(id).travelled.abs() > FIRST_DRIVE;
        let was_hurt = || events.iter().any(|event| matches!(event, Event::Hurt { .. }));
        self == Self::Drive && first(world, has_driven).is_some()
            || events.iter().any(|event| match (self, event) {
                (Self::Dodge, Event::Smashed { .. }) => !was_hurt(),
                (Self::Throw | Self::Guard | Self::Dodge, Event::Defeated { .. })
                | (Self::Jump, Event::Jumped { .. } | Event::Teleported { .. })
                | (Self::Bell, Event::Blast { .. })
                | (Self::Shield, Event::Shattered { .. })
                | (Self::Catch, Event::Caught { .. })
                | (Self::Deliver, Event::Delivered { .. })
                | (Self::Lend, Event::Lent { .. }) => true,
                _ => false,
            })
    }
}

fn first<C: Component>(world: &World, suits: impl Fn(Id, &C) -> bool) -> Option<Id> {
    let stands = |id| world.activity(id).state != State::Defeated;
    let mut all = world.query::<(&Id, &C)>();
    all.iter().filter(|&(&id, it)| suits(id, it) && stands(id)).map(|(&id, _)| id).min()
}
