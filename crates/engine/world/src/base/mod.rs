//! The basics that every other module uses: maths, time, ids, hashing, random numbers and pooled
//! lists.

pub(crate) mod hash;
mod id;
mod id_map;
pub mod math;
mod random;
mod scratch;
mod time;
mod track;

pub use id::{Id, PrefabId};
pub use id_map::IdMap;
pub use random::Random;
pub use scratch::Scratch;
pub use time::{DT, LONGEST_RUN_SECONDS, TICKS_PER_SECOND, read_tick, seconds_at, tick_at, ticks};
pub use track::Track;
