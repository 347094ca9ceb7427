//! Checks the workspace's structure: what each crate may depend on and know, that modules form no
//! cycles, and that the docs' links work. `docs/development.md` lists the rules.

mod crates;
mod layers;
mod links;
mod modules;
mod source;
mod workspace;
