//! Holds the simulation, through its public API, to what a script cannot say: properties,
//! determinism, geometry and state that is in no trace. The plain rules are in `tests/scenarios`.

mod car;
mod determinism;
mod extremes;
mod fair_night;
mod far_away;
mod fitting;
mod levels;
mod moves;
mod on_foot;
mod oni;
mod panel;
mod platforms;
mod properties;
mod reach;
mod run;
mod scenes;
mod solids;
mod spirits;
mod swings;
mod trials;
mod wanderers;
mod watches;
mod workshop;
