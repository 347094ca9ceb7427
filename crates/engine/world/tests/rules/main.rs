//! Zones, rules and includes, in the engine alone.

mod firing;
mod includes;
mod mistakes;
mod run;
mod spawning;
mod timers;
mod zones;
