//! Enough hits defeat an entity: it lies a moment, then bursts.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::car::Car;
use crate::activity::Activity;
use crate::category::STRUCK_BY_BALLS;
use crate::scene::{Knob, Prefab, Tune, Unit};
use crate::space::{Body, Mask, Reach};
use crate::{Events, Id, Registry, Scratch, World, state, ticks};

/// `id` took its last hit, or was caught by the bell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Defeated {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Health {
    /// How many more it can take.
    pub hits: f32,
    pub(crate) linger: f32,
    /// As it bursts, it wounds all within this range that have a `chain` too.
    chain: f32,
    /// A ball to the head counts this many times.
    pub head: f32,
    /// The head's radius, as a share of its height.
    pub(crate) head_size: f32,
    /// Nothing harms it for now.
    pub is_warded: bool,
}

impl Default for Health {
    fn default() -> Self {
        Self { hits: 3.0, linger: 1.2, ..Self::BRITTLE }
    }
}

impl Health {
    /// One hit, and it is gone at once.
    pub(crate) const BRITTLE: Self =
        Self { hits: 1.0, linger: 0.0, chain: 0.0, head: 1.0, head_size: 0.14, is_warded: false };
}

impl Tune for Health {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("hits", Unit::Plain, &mut self.hits),
            ("linger", Unit::Seconds, &mut self.linger),
            ("chain", Unit::Range, &mut self.chain),
            ("head", Unit::Factor, &mut self.head),
            ("head_size", Unit::Factor, &mut self.head_size),
        ]
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.component::<Health>("health")
        .only_on(Prefab::has::<Health>)
        .gives_state()
        .needs_a_body()
        .needs("an entity that is neither the player nor a spirit", |it, _| {
            it.kind != "player" && it.mover.is_none_or(|mover| mover.state != state::WANDER)
        });
    game.event_of::<Defeated>("defeated", |it| is_a_creature(it) || it.has::<Health>());
}

/// Whether it moves or can be hurt, and is neither the player nor a car.
pub(crate) fn is_a_creature(it: &Prefab) -> bool {
    it.kind != "player" && !it.has::<Car>() && (it.mover.is_some() || it.has::<Health>())
}

/// Whether a test may ask if balls strike it. Any creature counts, since it may be there to show that they do not.
pub(crate) fn can_be_struck(it: &Prefab) -> bool {
    is_a_creature(it) || it.has::<Health>() || STRUCK_BY_BALLS.has(it.category)
}

/// The middle and the radius of the head of one for which a head shot counts more.
pub fn head_of(world: &World, id: Id) -> Option<(Vec3, f32)> {
    /// As a share of its height.
    const HEAD_HEIGHT: f32 = 0.75;
    let (health, height) =
        (world.get::<Health>(id).filter(|it| it.head != 1.0)?, world.get::<Body>(id)?.size.y);
    Some((world.pose(id).pos + Vec3::Y * height * HEAD_HEIGHT, height * health.head_size))
}

/// Takes `damage` hits from an entity that has [`Health`].
pub fn wound(world: &mut World, id: Id, damage: f32, events: &mut Events) {
    // The player is hurt, and never defeated.
    let stands = id != Id::PLAYER && world.activity(id).state != state::DEFEATED;
    let Some(mut health) = world.get::<Health>(id).filter(|it| stands && !it.is_warded) else {
        return;
    };
    health.hits -= damage;
    world.set(id, health);
    if health.hits <= 0.0 {
        // With no body, its behaviour stops and nothing more can hit it.
        world.remove_body(id);
        world.update(id, |activity: &mut Activity| activity.enter(state::DEFEATED));
        events.push(Defeated { id });
    }
}

/// The defeated that have lain long enough.
pub(crate) fn spent(world: &World) -> Scratch<Id> {
    world.those::<(&Health, &Activity)>(|(health, activity)| {
        activity.state == state::DEFEATED && activity.age >= ticks(health.linger)
    })
}

/// Passes a burst on to the neighbours, so that one ball can ripple through a horde.
pub(crate) fn pass_on(world: &mut World, id: Id, events: &mut Events) {
    let chain = |world: &World, id| world.get::<Health>(id).map_or(0.0, |health| health.chain);
    let (range, pose) = (chain(world, id), world.pose(id));
    if range == 0.0 {
        return;
    }
    let heights = [pose.pos.y - range, pose.pos.y + range];
    for other in world.solids_near(pose.spot(), range, heights, Mask::ALL) {
        let from = pose.pos + Vec3::Y * other.body.size.y / 2.0;
        if chain(world, other.id) > 0.0
            && other.outline.distance_to(pose.spot()) <= range
            && world.space.reaches(Reach { id, from, heights }, &other)
        {
            wound(world, other.id, 1.0, events);
        }
    }
}
