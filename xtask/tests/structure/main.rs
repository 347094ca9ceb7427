//! Holds the workspace to the table in `docs/architecture.md`, and each crate's modules to one
//! direction.

mod crates;
mod links;
mod modules;
mod source;
