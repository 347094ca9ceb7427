//! Hit points. An entity that runs out is defeated: it lies still for a moment, and then bursts.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::car::Car;
use super::follow;
use crate::activity::Activity;
use crate::category::STRUCK_BY_BALLS;
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::space::{Body, Mask, Reach};
use crate::{Events, Id, Registry, Scratch, World, state, ticks};

/// Event: `id` ran out of health, or was a spirit that a ball or the bell killed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Defeated {
    pub id: Id,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Health {
    /// The damage that the entity can still take. A weak ball does 1.
    pub hits: f32,
    /// Seconds for which the entity lies defeated before it bursts.
    pub(crate) linger: f32,
    /// When the entity bursts, it wounds every entity within this many metres that also has a
    /// `chain`.
    chain: f32,
    /// The damage multiplier for a head shot.
    pub head: f32,
    /// The head's radius, as a fraction of the entity's height.
    pub(crate) head_size: f32,
    /// The entity is temporarily invulnerable.
    #[serde(rename = "is_warded")]
    pub is_invulnerable: bool,
}

impl Default for Health {
    fn default() -> Self {
        Self { hits: 3.0, linger: 1.2, ..Self::BRITTLE }
    }
}

impl Health {
    /// The health of an entity that bursts immediately at the first hit.
    pub(crate) const BRITTLE: Self = Self {
        hits: 1.0,
        linger: 0.0,
        chain: 0.0,
        head: 1.0,
        head_size: 0.14,
        is_invulnerable: false,
    };
}

impl Tune for Health {
    const HELP: &str = "Gives the entity hit points, so that balls can defeat it";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("hits", Unit::Plain, &mut self.hits)
                .help("The number of hits that defeat the entity"),
            Field::new("linger", Unit::Seconds, &mut self.linger)
                .help("The time from the entity's defeat until it bursts"),
            Field::new("chain", Unit::Range, &mut self.chain)
                .help("Bursting deals one hit to each entity this near that also has a `chain`"),
            Field::new("head", Unit::Factor, &mut self.head)
                .help("The damage multiplier for a head shot"),
            Field::new("head_size", Unit::Factor, &mut self.head_size)
                .help("The radius of the head, as a fraction of the entity's height"),
        ]
    }
}

/// Registers the `health` component and the `defeated` event.
pub(crate) fn register(game: &mut Registry) {
    // `gives_state` puts the entity in traces even if it never moves. The `needs` calls make the
    // scene loader refuse `health` where it would have no effect.
    game.component::<Health>("health")
        .only_on(Prefab::has::<Health>)
        .gives_state()
        .needs_a_body()
        .needs("an entity that is neither the player nor a spirit", |prefab, _| {
            // Only a spirit's mover starts in the `WANDER` state.
            let is_a_spirit = prefab.mover.is_some_and(|mover| mover.state == state::WANDER);
            prefab.kind != "player" && !is_a_spirit
        });
    game.event_of::<Defeated>("defeated", |prefab| is_a_creature(prefab) || prefab.has::<Health>());
}

/// Whether a prefab moves or can be hurt, and is neither the player nor a car.
pub(crate) fn is_a_creature(prefab: &Prefab) -> bool {
    prefab.kind != "player"
        && !prefab.has::<Car>()
        && (prefab.mover.is_some() || prefab.has::<Health>())
}

/// Whether a test script may name this prefab in an event about a ball's impact, such as `hit`.
/// This only validates scripts, and has no effect on play.
///
/// It accepts even the creatures that balls bounce off, so that a script can assert that they are
/// not hit.
pub(crate) fn can_be_struck(prefab: &Prefab) -> bool {
    is_a_creature(prefab) || prefab.has::<Health>() || STRUCK_BY_BALLS.has(prefab.category)
}

/// The centre and radius of an entity's head, or `None` if head shots make no difference to it.
pub fn head_of(world: &World, id: Id) -> Option<(Vec3, f32)> {
    /// The height of the head's centre, as a fraction of the entity's height.
    const HEAD_HEIGHT: f32 = 0.75;

    // `health.head` is the damage multiplier for a head shot.
    let health = world.get::<Health>(id).filter(|health| health.head != 1.0)?;
    let height = world.get::<Body>(id)?.size.y;
    let centre = world.pose(id).pos + Vec3::Y * height * HEAD_HEIGHT;
    Some((centre, height * health.head_size))
}

/// Subtracts `damage` from an entity's [`Health`], and defeats the entity if none is left.
pub fn wound(world: &mut World, id: Id, damage: f32, events: &mut Events) {
    // The player can be hurt, but is never defeated.
    if id == Id::PLAYER || world.activity(id).state == state::DEFEATED {
        return;
    }
    let Some(mut health) = world.get::<Health>(id).filter(|health| !health.is_invulnerable) else {
        return;
    };

    follow::wake(world, id);
    health.hits -= damage;
    world.set(id, health);
    if health.hits <= 0.0 {
        // Removing the body stops the entity's behaviours, and keeps anything else from hitting it.
        world.remove::<Body>(id);
        world.update(id, |activity: &mut Activity| activity.enter(state::DEFEATED));
        events.push(Defeated { id });
    }
}

/// The defeated entities that have lain still for their `linger` time, and should now vanish.
pub(crate) fn due_to_burst(world: &World) -> Scratch<Id> {
    world.ids_where::<(&Health, &Activity)>(|(health, activity)| {
        activity.state == state::DEFEATED && activity.age >= ticks(health.linger)
    })
}

/// Wounds the neighbours of an entity that is bursting, so that one ball can set off a chain
/// reaction through a horde.
///
/// The entity's `chain` setting is the range, in metres. A neighbour takes one hit if it is in
/// range, is in line of sight, and has a `chain` of its own.
pub(crate) fn chain_to_neighbours(world: &mut World, id: Id, events: &mut Events) {
    let chain_range =
        |world: &World, id| world.get::<Health>(id).map_or(0.0, |health| health.chain);
    let range = chain_range(world, id);
    if range == 0.0 {
        return;
    }

    let pose = world.pose(id);
    let heights = [pose.pos.y - range, pose.pos.y + range];
    for other in world.solids_near(pose.spot(), range, heights, Mask::ALL) {
        // The line of sight starts at the bursting entity, raised by half of the neighbour's
        // height. The bursting entity has lost its body, so it has no height of its own.
        let from = pose.pos + Vec3::Y * other.body.size.y / 2.0;
        if chain_range(world, other.id) > 0.0
            && other.outline.distance_to(pose.spot()) <= range
            && world.space.reaches(Reach { id, from, heights }, &other)
        {
            wound(world, other.id, 1.0, events);
        }
    }
}
