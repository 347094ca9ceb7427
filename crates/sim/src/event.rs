//! What happened in a tick, for traces, effects, sound and haptics.

use glam::Vec3;
use serde::Serialize;

use crate::Id;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The ball `id` left the player's hand.
    Thrown {
        id: Id,
    },
    /// A ball struck `id`.
    Hit {
        id: Id,
        pos: Vec3,
    },
    /// `id` took its last hit, or was caught by the bell.
    Defeated {
        id: Id,
    },
    /// `id` is gone, in a burst of particles.
    Burst {
        id: Id,
        pos: Vec3,
    },
    Attack {
        id: Id,
    },
    /// The player `id` was hurt by the entity `by`.
    Hurt {
        id: Id,
        by: Id,
    },
    Jumped {
        id: Id,
    },
    Teleported {
        id: Id,
    },
    /// `id` is back at its start.
    Respawned {
        id: Id,
    },
    /// A panel's key went down.
    Pressed {
        key: &'static str,
    },
    /// `normal` points from `other` toward `id`; `impulse` is in newton-seconds.
    Contact {
        phase: ContactPhase,
        id: Id,
        other: Id,
        point: Vec3,
        normal: Vec3,
        depth: f32,
        impulse: f32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactPhase {
    Begin,
    Continue,
    End,
}

impl Event {
    pub const KINDS: [&str; 11] = [
        "thrown",
        "hit",
        "defeated",
        "burst",
        "attack",
        "hurt",
        "jumped",
        "teleported",
        "respawned",
        "pressed",
        "contact",
    ];

    /// Its `type` in a trace, and the entity that it is about.
    pub fn describe(&self) -> (&'static str, Option<Id>) {
        match *self {
            Self::Thrown { id } => ("thrown", Some(id)),
            Self::Hit { id, .. } => ("hit", Some(id)),
            Self::Defeated { id } => ("defeated", Some(id)),
            Self::Burst { id, .. } => ("burst", Some(id)),
            Self::Attack { id } => ("attack", Some(id)),
            Self::Hurt { id, .. } => ("hurt", Some(id)),
            Self::Jumped { id } => ("jumped", Some(id)),
            Self::Teleported { id } => ("teleported", Some(id)),
            Self::Respawned { id } => ("respawned", Some(id)),
            Self::Pressed { .. } => ("pressed", None),
            Self::Contact { id, .. } => ("contact", Some(id)),
        }
    }
}
