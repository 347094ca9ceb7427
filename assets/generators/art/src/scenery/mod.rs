//! The shrine and its grounds.

pub mod bamboo;
pub mod board;
pub mod cedar;
pub mod charm_rack;
pub mod chochin;
pub mod fence;
pub mod gong;
pub mod hall;
pub mod komainu;
pub mod lantern;
pub mod nobori;
pub mod offering_box;
pub mod path;
pub mod pine;
pub mod pond;
pub mod precinct;
pub mod rock;
pub mod sakura;
pub mod sign;
pub mod table;
pub mod taiko;
pub mod target;
pub mod torii;

pub mod paper_lantern;
pub mod shimenawa;
