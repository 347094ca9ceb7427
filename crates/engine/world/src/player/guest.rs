//! The guest's place in the world: joining and leaving, their avatar, and what only one seat sees.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::steering::yaw_and_pitch;
use crate::math::{heading, turn_between};
use crate::scene::keys::{Field, Flag, Variant};
use crate::scene::{Prefab, Tune, Unit};
use crate::{DT, Events, Guest, GuestInput, Id, Registry, World};

/// How fast the turn stick turns the guest's view, in radians per second.
const TURN_RATE: f32 = 150_f32.to_radians();

/// The event sent when a guest takes the second seat, and when a new game starts with one there.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GuestJoined {}

/// The event sent when the guest leaves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GuestLeft {}

/// Marks the entity that the guest plays, and places the camera that follows it.
///
/// An avatar that is on foot follows the guest's controls. A game moves any other sort itself.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Avatar {
    /// The camera's distance from the point that it looks at, in metres.
    pub distance: f32,
    /// The height of that point above the avatar's base, in metres.
    pub height: f32,
    /// Whether the camera stays behind the avatar. Otherwise the guest swings it round.
    pub chase: bool,
}

impl Default for Avatar {
    fn default() -> Self {
        Self { distance: 4.0, height: 1.8, chase: false }
    }
}

impl Tune for Avatar {
    const HELP: &str = "Makes this the entity that the second player plays";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("distance", Unit::Range, &mut self.distance)
                .help("The camera's distance from the point that it looks at"),
            Field::new("height", Unit::Range, &mut self.height)
                .help("The height of that point above the entity's base"),
            Field::new("chase", Flag, &mut self.chase).help(
                "Whether the camera stays behind the entity, instead of being swung round it",
            ),
        ]
    }
}

/// One of the two places from which a game is played.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Seat {
    /// The headset.
    #[default]
    Player,
    /// The second player's window.
    Guest,
}

/// Shows an entity to one seat only. It changes nothing in the simulation.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct SeenBy(pub Seat);

impl Tune for SeenBy {
    const HELP: &str = "The only seat to which the entity is shown";

    fn single_value(&mut self) -> Option<Field<'_>> {
        Some(Field::unnamed(Variant, &mut self.0))
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Guest>("guest_seat");
    game.component::<Avatar>("guest").only_on(Prefab::has::<Avatar>);
    game.component::<SeenBy>("seen_by").only_on(Prefab::has::<SeenBy>);
    // Neither event names an entity.
    game.event_of::<GuestJoined>("guest_joined", |_| false);
    game.event_of::<GuestLeft>("guest_left", |_| false);
}

/// The entity that the guest plays, whether or not there is a guest. It is the first with an [`Avatar`].
pub fn avatar(world: &World) -> Option<Id> {
    world.ids_where::<&Avatar>(|_| true).first().copied()
}

/// Turns the guest's view to the world direction `yaw`, as when their avatar is moved.
pub fn face(world: &mut World, yaw: f32) {
    world.update(Id::PLAYER, |guest: &mut Guest| {
        guest.yaw_offset += turn_between(guest.yaw, yaw);
        guest.yaw = yaw;
    });
}

impl Guest {
    /// The walk stick as a world direction, whose length is at most 1.
    pub fn walk_direction(&self) -> Vec2 {
        let forward = heading(self.yaw);
        let stick = self.controls.walk.clamp_length_max(1.0);
        forward.perp() * stick.x + forward * stick.y
    }
}

/// Updates the guest's seat from this tick's `input`.
pub(crate) fn track(world: &mut World, input: Option<GuestInput>, events: &mut Events) {
    let Some(GuestInput { head, controls }) = input else {
        if world.guest().is_some() {
            world.set(Id::PLAYER, Guest::default());
            events.push(GuestLeft {});
        }
        return;
    };

    let previous = world.guest().unwrap_or_else(|| {
        events.push(GuestJoined {});
        let yaw_offset = world.pose(avatar(world).unwrap_or(Id::PLAYER)).yaw();
        Guest { yaw_offset, ..Guest::default() }
    });
    // Measuring the turn from zero keeps the offset within half a turn.
    let yaw_offset = turn_between(0.0, previous.yaw_offset - controls.turn * TURN_RATE * DT);
    let guest = Guest {
        controls,
        pressed: controls.buttons.pressed_since(previous.controls.buttons),
        yaw: yaw_offset + head.yaw(),
        pitch: yaw_and_pitch(head.forward()).y,
        yaw_offset,
        is_present: true,
    };
    world.set(Id::PLAYER, guest);
}
