//! Holds the simulation, through its public API, to what a script cannot say: properties,
//! determinism, geometry and state that is in no trace. The plain rules are in `tests/scenarios`.

mod car;
mod determinism;
mod extremes;
mod fitting;
mod on_foot;
mod oni;
mod panel;
mod properties;
mod run;
mod scenes;
mod spirits;
mod wanderers;
