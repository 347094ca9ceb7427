//! What an entity is doing: the state in traces, and all that animation needs.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// What an entity is doing. It is its own name packed into a number, so it can be a `const`, and
/// adding a state changes no other.
///
/// ```
/// # use onigokko_world::activity::State;
/// const ASLEEP: State = State::new("asleep");
/// assert_eq!(ASLEEP.to_string(), "asleep");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State(pub(crate) u64);

const LONGEST_NAME: usize = 12;
const BITS_A_LETTER: usize = 5;
const LETTERS: &[u8] = b"\0abcdefghijklmnopqrstuvwxyz_";

impl State {
    /// Standing still.
    pub const IDLE: Self = Self::new("idle");
    /// Moving under its own power.
    pub const WALK: Self = Self::new("walk");
    /// On foot, and on the ground.
    pub const GROUNDED: Self = Self::new("grounded");
    /// On foot, and jumping or falling.
    pub const AIRBORNE: Self = Self::new("airborne");

    /// In a hand.
    pub const HELD: Self = Self::new("held");

    /// # Panics
    /// Unless `name` is 1 to 12 of `a` to `z` and `_`. In a `const`, that is a compile error.
    pub const fn new(name: &str) -> Self {
        Self::pack(name.as_bytes()).expect("a state's name is 1 to 12 of a to z and _")
    }

    const fn pack(name: &[u8]) -> Option<Self> {
        match name {
            [] => None,
            _ if name.len() > LONGEST_NAME => None,
            [first @ (b'a'..=b'z' | b'_'), rest @ ..] => {
                let letter = if *first == b'_' { 27 } else { (*first - b'a' + 1) as u64 };
                match Self::pack(rest) {
                    Some(Self(rest)) => Some(Self(letter | rest << BITS_A_LETTER)),
                    None if rest.is_empty() => Some(Self(letter)),
                    None => None,
                }
            }
            _ => None,
        }
    }

    /// As traces and scripts write it.
    pub fn name(self) -> ArrayString<LONGEST_NAME> {
        let letter = |place| LETTERS.get((self.0 >> (place * BITS_A_LETTER)) as usize & 31);
        let mut name = ArrayString::new();
        (0..LONGEST_NAME)
            .map_while(|place| letter(place).filter(|&&it| it != 0))
            .for_each(|&it| name.push(it.into()));
        name
    }
}

impl Default for State {
    fn default() -> Self {
        Self::IDLE
    }
}

impl fmt::Display for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.name())
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            out.serialize_str(&self.name())
        } else {
            self.0.serialize(out)
        }
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return u64::deserialize(from).map(Self);
        }
        Self::pack(String::deserialize(from)?.as_bytes()).ok_or(de::Error::custom("not a state"))
    }
}

/// Entities that can move or change carry this; scenery does not.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Activity {
    /// What it is doing.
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
    /// One that has just begun `state`.
    pub fn new(state: State) -> Self {
        Self { state, before: (state, 0), ..Self::default() }
    }

    /// Changes to `state`, unless it is in it already.
    pub fn enter(&mut self, state: State) {
        if state != self.state {
            self.restart(state);
        }
    }

    /// Begins `state` again, even if it is in it already.
    pub fn restart(&mut self, state: State) {
        self.before = (self.state, self.age);
        self.state = state;
        self.age = 0;
    }

    /// Records this tick's movement, for the animation to keep pace with.
    pub fn travel(&mut self, metres: f32) {
        self.travelled += f64::from(metres);
        self.last_step = metres;
    }

    pub(crate) fn begin_tick(&mut self) {
        self.age = self.age.saturating_add(1);
        self.last_step = 0.0;
    }
}
