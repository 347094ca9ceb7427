//! The shrine and its grounds.

pub mod fence;
pub mod hall;
pub mod lantern;
pub mod path;
pub mod pine;
pub mod rock;
pub mod sakura;
pub mod sign;
pub mod target;
pub mod torii;

mod shimenawa;
