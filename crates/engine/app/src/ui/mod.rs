//! The menus. They stand in the play space, outside the simulation.

pub mod anchor;
mod navigation;
mod pages;

pub use navigation::{LESS, Menu, MenuInput, ROW};
pub use pages::{MenuItem, Menus, Page, Request, Row};
