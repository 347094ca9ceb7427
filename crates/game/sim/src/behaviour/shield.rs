//! A shield, which blocks balls from the front until it shatters. Its bearer lowers it to attack.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::health::{self, Health};
use super::spirit::Spirit;
use crate::activity::State;
use crate::category::STRUCK_BY_BALLS;
use crate::math::{turn_between, yaw_of};
use crate::scene::keys::Field;
use crate::scene::{Tune, Unit};
use crate::{Events, Id, Registry, World, state};

/// Event: a ball did no harm to `id`, whose shield held or who was invulnerable.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blocked {
    pub id: Id,
    pub pos: Vec3,
}

/// Event: `id`'s shield blocked a ball, and broke.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shattered {
    pub id: Id,
    pub pos: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shield {
    /// The damage that the shield can still take.
    pub hits: f32,
    /// The angle that the shield covers to each side of straight ahead, in radians.
    covers: f32,
}

impl Default for Shield {
    fn default() -> Self {
        Self { hits: 4.0, covers: 70_f32.to_radians() }
    }
}

impl Tune for Shield {
    const HELP: &str = "Stops balls from the front";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("hits", Unit::Plain, &mut self.hits)
                .help("The number of hits that shatter the shield"),
            Field::new("covers", Unit::Degrees, &mut self.covers)
                .help("The angle that the shield covers to each side of straight ahead"),
        ]
    }
}

/// Registers the `shield` component and its events.
pub(crate) fn register(game: &mut Registry) {
    // The scene loader refuses a shield on an entity that balls cannot strike, where it would do
    // nothing.
    game.component::<Shield>("shield")
        .only_on(|prefab| prefab.has::<Shield>() || health::is_a_creature(prefab))
        .needs("`health`, so that balls strike it", |prefab, _| {
            let can_be_defeated =
                prefab.kind != "player" && (prefab.has::<Health>() || prefab.has::<Spirit>());
            prefab.motion.is_some() && (can_be_defeated || STRUCK_BY_BALLS.has(prefab.category))
        });
    game.event_of::<Blocked>("blocked", health::can_be_struck);
    game.event_of::<Shattered>("shattered", health::can_be_struck);
}

/// Whether an entity in this state holds its shield up. The shield is down during any attack, while
/// the entity staggers, and once it is defeated.
pub fn is_raised(state: State) -> bool {
    use state::{DEFEATED, DYING, HEAVE, HURL, RAISE, STAGGER, STOMP, STRIKE, WIND_UP};
    !matches!(state, WIND_UP | STRIKE | RAISE | STOMP | HEAVE | HURL | STAGGER | DEFEATED | DYING)
}

/// If `id`'s shield is in the way of a ball that is flying along `direction`, damages the shield
/// and returns true.
pub(super) fn try_block(
    world: &mut World,
    id: Id,
    direction: Vec2,
    damage: f32,
    pos: Vec3,
    events: &mut Events,
) -> bool {
    // The shield must be up, and the ball must come from within `covers` radians of the bearer's
    // front.
    let is_in_the_way = |shield: &Shield| {
        is_raised(world.activity(id).state)
            && turn_between(world.pose(id).yaw(), yaw_of(-direction)).abs() <= shield.covers
    };
    let Some(shield) = world.get::<Shield>(id).filter(is_in_the_way) else { return false };

    if shield.hits > damage {
        world.set(id, Shield { hits: shield.hits - damage, ..shield });
        events.push(Blocked { id, pos });
    } else {
        world.remove::<Shield>(id);
        events.push(Shattered { id, pos });
    }
    true
}
