//! The menus. They are placed in the play space, and are not part of the simulation.

pub mod anchor;
mod navigation;
mod pages;

pub use navigation::{DECREASE_ARROW_X, Menu, MenuInput, ROW};
pub use pages::{MenuItem, Menus, Page, Request, Row};
