//! Holds the simulation to each rule and number of the game's mechanics, through its public API.

mod balls;
mod car;
mod determinism;
mod fitting;
mod on_foot;
mod oni;
mod panel;
mod properties;
mod run;
mod scenes;
mod spirits;
mod wanderers;
