//! Tests the simulation through its public API, for the things that a scenario script cannot
//! express: properties, determinism, geometry, and state that appears in no trace. The ordinary
//! rules are tested by the scripts in `tests/scenarios`.

mod aim_help;
mod barrages;
mod car;
mod circuit;
mod crowds;
mod determinism;
mod exported_levels;
mod extremes;
mod fair_night;
mod far_away;
mod first_minute;
mod fitting;
mod levels;
mod momentum;
mod moves;
mod on_foot;
mod oni;
mod panel;
mod platforms;
mod properties;
mod pushing;
mod reach;
mod run;
mod scenes;
mod solids;
mod spirits;
mod stored_nights;
mod swings;
mod trials;
mod units;
mod wanderers;
mod watches;
mod workshop;
