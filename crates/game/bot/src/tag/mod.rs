//! The two sides of a game of tag. Each uses only what its seat is shown, or can hear.

mod hider;
mod seeker;

pub use hider::Hider;
pub use seeker::Seeker;
