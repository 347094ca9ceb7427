//! What an entity is doing. Traces show this state, and animation is driven by it.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// What an entity is doing, such as `idle` or `walk`.
///
/// A state is its name packed into a `u64`. It can therefore be a `const`, and adding a state does
/// not change the value of any other.
///
/// ```
/// # use onigokko_world::activity::State;
/// const ASLEEP: State = State::new("asleep");
/// assert_eq!(ASLEEP.to_string(), "asleep");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State(pub(crate) u64);

const LONGEST_NAME: usize = 12;
const BITS_PER_LETTER: usize = 5;
const LETTER_MASK: usize = (1 << BITS_PER_LETTER) - 1;
/// The letter for each code. Code 0 ends the name.
const LETTERS: &[u8] = b"\0abcdefghijklmnopqrstuvwxyz_";
const UNDERSCORE_CODE: u64 = 27;

impl State {
    /// Standing still.
    pub const IDLE: Self = Self::new("idle");
    /// Moving under its own power.
    pub const WALK: Self = Self::new("walk");
    /// On foot, and on the ground.
    pub const GROUNDED: Self = Self::new("grounded");
    /// On foot, and jumping or falling.
    pub const AIRBORNE: Self = Self::new("airborne");
    /// Held in one of the player's hands.
    pub const HELD: Self = Self::new("held");

    /// Creates the state called `name`.
    ///
    /// # Panics
    /// Unless `name` has 1 to 12 characters, each `a` to `z` or `_`. In a `const`, that is a
    /// compile error.
    pub const fn new(name: &str) -> Self {
        Self::pack(name.as_bytes()).expect("a state's name is 1 to 12 of a to z and _")
    }

    /// Packs a name into a `u64`, five bits to a character, with the first character in the lowest
    /// bits. The codes are 1 to 26 for `a` to `z`, and 27 for `_`. Returns `None` if the name is
    /// empty, is too long or has any other character.
    const fn pack(name: &[u8]) -> Option<Self> {
        if name.is_empty() || name.len() > LONGEST_NAME {
            return None;
        }
        let mut packed = 0;
        // A `const fn` cannot use a `for` loop.
        let mut index = 0;
        while index < name.len() {
            let code = match name[index] {
                letter @ b'a'..=b'z' => (letter - b'a' + 1) as u64,
                b'_' => UNDERSCORE_CODE,
                _ => return None,
            };
            packed |= code << (index * BITS_PER_LETTER);
            index += 1;
        }
        Some(Self(packed))
    }

    /// Unpacks the state's name, as traces and scripts write it. Each character is a five-bit code,
    /// starting from the lowest bits, and code 0 ends the name.
    pub fn name(self) -> ArrayString<LONGEST_NAME> {
        let mut name = ArrayString::new();
        for index in 0..LONGEST_NAME {
            let code = (self.0 >> (index * BITS_PER_LETTER)) as usize & LETTER_MASK;
            match LETTERS.get(code) {
                None | Some(0) => break,
                Some(&letter) => name.push(letter.into()),
            }
        }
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
        // Text formats, such as traces, get the name. Binary formats get the packed number.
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

/// An entity's current state and animation progress. Every entity that can move or change has this
/// component, and scenery does not.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Activity {
    /// What the entity is doing.
    pub state: State,
    /// Ticks since `state` began.
    pub age: u32,
    /// The previous state and the age that it reached, for fading its animation out.
    pub before: (State, u32),
    /// Metres that the entity has moved under its own power. Reversing subtracts from it. Walk
    /// cycles and wheels are animated from this distance.
    pub travelled: f64,
    /// The metres that the last tick added to `travelled`.
    pub last_step: f32,
}

impl Activity {
    /// Creates an activity that has just begun `state`.
    pub fn new(state: State) -> Self {
        Self { state, before: (state, 0), ..Self::default() }
    }

    /// Changes to `state`. Does nothing if that is already the current state.
    pub fn enter(&mut self, state: State) {
        if state != self.state {
            self.restart(state);
        }
    }

    /// Begins `state` from age 0, even if it is already the current state.
    pub fn restart(&mut self, state: State) {
        self.before = (self.state, self.age);
        self.state = state;
        self.age = 0;
    }

    /// Records this tick's movement, so that the animation keeps pace with it.
    pub fn travel(&mut self, metres: f32) {
        self.travelled += f64::from(metres);
        self.last_step = metres;
    }

    /// Ages the state by one tick, and clears the last tick's movement.
    pub(crate) fn begin_tick(&mut self) {
        self.age = self.age.saturating_add(1);
        self.last_step = 0.0;
    }
}
