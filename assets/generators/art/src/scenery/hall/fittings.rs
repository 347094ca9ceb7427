//! What hangs and stands before the doors.

use super::size::{CEILING_Y, FLOOR_Y, WALL_Z};
use crate::emblem::tomoe;
use crate::kit::{Shape, block, even_steps, lathe, panel};
use crate::palette::{DARK_WOOD, GOLD, INK, PALE_WOOD};
use crate::scenery::paper_lantern::{RED, fittings, paper};
use crate::scenery::shimenawa::shimenawa;

const LANTERN_Y: f32 = 2.4;
const LANTERN_SCALE: f32 = 1.55;

/// The coin box in front of the hall's doors, and the straw rope above them.
pub fn offerings() -> Shape {
    let chest = block(0.9, 0.4, 0.38).coloured(PALE_WOOD)
        + block(0.98, 0.05, 0.44).coloured(DARK_WOOD).at(0.0, 0.4, 0.0);
    let slats =
        even_steps(-0.13, 0.13, 2).map(|z| panel(0.84, 0.06).pitched(-90.0).at(0.0, 0.455, z));
    let straps = panel(0.07, 0.4).at(0.38, 0.2, 0.195).plus_mirror_x();
    let crest = tomoe(0.13).coloured(GOLD).at(0.0, 0.2, 0.195);
    let coin_box = chest + (slats.sum::<Shape>() + straps).coloured(INK) + crest;
    coin_box.at(0.0, FLOOR_Y, WALL_Z + 0.38)
        + shimenawa(1.55, 0.2, 0.14, 4).at(0.0, 2.84, WALL_Z + 0.28)
}

/// The glowing paper of the hall's two lanterns.
pub fn lanterns() -> Shape {
    hung(paper(RED).scaled_uniformly(LANTERN_SCALE))
}

/// The caps, tassels and cords of the hall's two lanterns.
pub fn lantern_caps() -> Shape {
    let cord = lathe(3, &[(0.012, 0.3), (0.012, CEILING_Y - LANTERN_Y)]).coloured(INK);
    hung(fittings().scaled_uniformly(LANTERN_SCALE) + cord)
}

/// Puts a copy of `shape` at each of the two lantern positions in front of the hall.
fn hung(shape: Shape) -> Shape {
    shape.at(2.2, LANTERN_Y, WALL_Z + 0.75).plus_mirror_x()
}
