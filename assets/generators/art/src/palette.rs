//! The pots of paint that the models share, which is what makes them look like one set.

use crate::kit::Colour;

pub const WHITE: Colour = Colour(0xffffff);
pub const IVORY: Colour = Colour(0xfbf1d8);
pub const PLASTER: Colour = Colour(0xece4d2);
pub const INK: Colour = Colour(0x211b26);
pub const CHARCOAL: Colour = Colour(0x3a3742);
pub const INDIGO: Colour = Colour(0x2d3468);
pub const VERMILION: Colour = Colour(0xe2472a);
pub const CRIMSON: Colour = Colour(0xb4202c);
pub const PINK: Colour = Colour(0xf58c9c);
pub const GOLD: Colour = Colour(0xf2b838);
pub const STRAW: Colour = Colour(0xdfc07a);
pub const PALE_WOOD: Colour = Colour(0xc3935a);
pub const DARK_WOOD: Colour = Colour(0x654028);
pub const STONE: Colour = Colour(0x9a9a98);
pub const DAMP_STONE: Colour = Colour(0x585a60);
pub const IRON: Colour = Colour(0x565a6c);
pub const STEEL: Colour = Colour(0xd0d4e0);
pub const VERDIGRIS: Colour = Colour(0x3f8577);
pub const DARK_VERDIGRIS: Colour = Colour(0x2a5c58);
pub const MOSS: Colour = Colour(0x587a3c);
pub const LAMPLIGHT: Colour = Colour(0xffb057);
pub const SAFETY_RED: Colour = Colour(0xd02a24);
pub const SAFETY_YELLOW: Colour = Colour(0xf0b81c);
pub const SAFETY_GREEN: Colour = Colour(0x1f8a4c);
