//! What happened in a tick, for traces, effects, sound and haptics.

use glam::Vec3;
use serde::Serialize;

use crate::behaviour::ball::{Nature, STRIKES};
use crate::night::{Lesson, Stage};
use crate::scene::{Blueprint, Mover};
use crate::{Id, Scene};

/// Declares `Event`, and with each variant its `type` in traces and scripts.
macro_rules! events {
    ($($(#[$doc:meta])* $kind:literal $variant:ident { $($fields:tt)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Serialize)]
        #[serde(tag = "type")]
        pub enum Event {
            $($(#[$doc])* #[serde(rename = $kind)] $variant { $($fields)* },)*
        }

        impl Event {
            pub const KINDS: &[&str] = &[$($kind),*];

            pub fn kind(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $kind,)* }
            }
        }
    };
}

events! {
    /// `by` let go of the ball `id`.
    "thrown" Thrown { id: Id, by: Id }
    /// `id` let go with no ball ready.
    "empty" Empty { id: Id }
    /// A ball struck `id`.
    "hit" Hit { id: Id, pos: Vec3 }
    /// `id`'s shield took a ball, and held.
    "blocked" Blocked { id: Id, pos: Vec3 }
    "shattered" Shattered { id: Id, pos: Vec3 }
    /// `id` took its last hit, or was caught by the bell.
    "defeated" Defeated { id: Id }
    /// `id` is gone, in a burst of particles.
    "burst" Burst { id: Id, pos: Vec3, #[serde(skip)] blueprint: usize }
    /// A spirit that the bell caught has exploded.
    "blast" Blast { pos: Vec3, radius: f32 }
    "attack" Attack { id: Id }
    /// `id` began to raise its club or its foot.
    "wound_up" WoundUp { id: Id }
    /// `id`'s club came down.
    "smashed" Smashed { id: Id, pos: Vec3 }
    "stomped" Stomped { id: Id, pos: Vec3 }
    /// The player `id` was hurt by the entity `by`.
    "hurt" Hurt { id: Id, by: Id }
    /// The spirit `by` made off with charged balls of the player `id`.
    "stolen" Stolen { id: Id, by: Id, balls: u32 }
    "lantern_out" LanternOut { id: Id }
    "lantern_lit" LanternLit { id: Id }
    /// The car `id` took a spirit aboard.
    "caught" Caught { id: Id, pos: Vec3 }
    /// `id` lent its nature to a car's load.
    "lent" Lent { id: Id, nature: Nature }
    /// The offering box `id` took a load.
    "delivered" Delivered { id: Id, spirits: u32, balls: u32, nature: Nature }
    /// The car `id` lost its load.
    "spilled" Spilled { id: Id, pos: Vec3 }
    /// The night sent `id` in.
    "arrived" Arrived { id: Id }
    /// A stage of the night began.
    "stage" Began { stage: Stage }
    "lesson" Taught { lesson: Lesson }
    "jumped" Jumped { id: Id }
    "teleported" Teleported { id: Id }
    /// `id` is back at its start.
    "respawned" Respawned { id: Id }
    /// A panel's key went down.
    "pressed" Pressed { key: &'static str }
    /// `normal` points from `other` toward `id`; `impulse` is in newton-seconds.
    "contact" Contact { phase: ContactPhase, id: Id, other: Id, point: Vec3, normal: Vec3, depth: f32, impulse: f32 }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactPhase {
    Begin,
    Continue,
    End,
}

impl Event {
    /// The entity that it is about, which is its `id`.
    pub fn subject(&self) -> Option<Id> {
        use Event::*;
        match *self {
            Blast { .. } | Began { .. } | Taught { .. } | Pressed { .. } => None,
            Thrown { id, .. }
            | Empty { id }
            | Hit { id, .. }
            | Blocked { id, .. }
            | Shattered { id, .. }
            | Defeated { id }
            | Burst { id, .. }
            | Attack { id }
            | WoundUp { id }
            | Smashed { id, .. }
            | Stomped { id, .. }
            | Hurt { id, .. }
            | Stolen { id, .. }
            | LanternOut { id }
            | LanternLit { id }
            | Caught { id, .. }
            | Lent { id, .. }
            | Delivered { id, .. }
            | Spilled { id, .. }
            | Arrived { id }
            | Jumped { id }
            | Teleported { id }
            | Respawned { id }
            | Contact { id, .. } => Some(id),
        }
    }
}

impl Blueprint {
    /// Whether an entity of this sort can be the `id`, `by` or `other` of an event of that kind. An
    /// oni with no shield counts for `blocked`, since a test may be there to show just that.
    pub fn can_take_part_in(&self, kind: &str, scene: &Scene) -> bool {
        // A behaviour from outside can raise any event of any entity.
        if !scene.behaviours.0.is_empty() {
            return true;
        }
        let (is_player, is_ball) = (self.kind == "player", self.kind == "ball");
        let is_a_car = matches!(self.mover, Some(Mover::Drive(_)));
        let is_a_creature =
            !is_player && !is_a_car && (self.mover.is_some() || self.health.is_some());
        match kind {
            "thrown" => is_player || is_ball || self.thrower.is_some(),
            "empty" => is_player || self.thrower.is_some(),
            "attack" => is_player || self.bell.is_some(),
            "jumped" => is_player || matches!(self.mover, Some(Mover::OnFoot(_))),
            "teleported" => is_player,
            "hurt" | "stolen" => is_player || is_a_creature || self.stomp.is_some(),
            "hit" | "blocked" | "shattered" => {
                is_a_creature || self.health.is_some() || STRIKES.has(self.category)
            }
            "defeated" => is_a_creature || self.health.is_some(),
            "wound_up" | "smashed" | "stomped" => is_a_creature || self.stomp.is_some(),
            "lantern_out" | "lantern_lit" => self.flame.is_some(),
            "caught" | "spilled" => is_a_car || self.cargo.is_some(),
            "lent" => self.lends.is_some() || matches!(self.mover, Some(Mover::Wander(_))),
            "delivered" => self.offering.is_some(),
            "burst" | "arrived" => !is_player && !is_ball,
            "respawned" => !is_ball,
            "contact" => self.motion.is_some(),
            _ => false,
        }
    }
}
