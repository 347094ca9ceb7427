//! What an entity is doing: the state in traces, and all that animation needs.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Idle,
    Walk,
    Stagger,
    Defeated,
    Drive,
    Falling,
    Grounded,
    Airborne,
    Wander,
    Chase,
    Flee,
    Dying,
    Hop,
    Stop,
    Turn,
    Flying,
    /// Raising the club, and then bringing it down.
    WindUp,
    Strike,
    /// Raising a foot, and then bringing it down.
    Raise,
    Stomp,
}

impl State {
    pub const NAMED: [(&str, Self); 20] = [
        ("idle", Self::Idle),
        ("walk", Self::Walk),
        ("stagger", Self::Stagger),
        ("defeated", Self::Defeated),
        ("drive", Self::Drive),
        ("falling", Self::Falling),
        ("grounded", Self::Grounded),
        ("airborne", Self::Airborne),
        ("wander", Self::Wander),
        ("chase", Self::Chase),
        ("flee", Self::Flee),
        ("dying", Self::Dying),
        ("hop", Self::Hop),
        ("stop", Self::Stop),
        ("turn", Self::Turn),
        ("flying", Self::Flying),
        ("wind_up", Self::WindUp),
        ("strike", Self::Strike),
        ("raise", Self::Raise),
        ("stomp", Self::Stomp),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// Entities that can move or change carry this; scenery does not.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Activity {
    pub state: State,
    /// Ticks since `state` began.
    pub age: u32,
    /// The state before and the age that it reached, to fade its animation out.
    pub before: (State, u32),
    /// Metres covered under its own power, negative in reverse. Strides and wheels follow it.
    pub travelled: f64,
    /// The part of `travelled` that the last tick added.
    pub last_step: f32,
}

impl Activity {
    pub(crate) fn new(state: State) -> Self {
        Self { state, before: (state, 0), ..Self::default() }
    }

    pub(crate) fn enter(&mut self, state: State) {
        if state != self.state {
            self.restart(state);
        }
    }

    pub(crate) fn restart(&mut self, state: State) {
        self.before = (self.state, self.age);
        self.state = state;
        self.age = 0;
    }

    pub(crate) fn travel(&mut self, metres: f32) {
        self.travelled += f64::from(metres);
        self.last_step = metres;
    }

    pub(crate) fn begin_tick(&mut self) {
        self.age = self.age.saturating_add(1);
        self.last_step = 0.0;
    }
}
