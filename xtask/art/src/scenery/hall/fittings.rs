//! What hangs and stands before the doors.

use super::{CEILING_Y, FLOOR_Y, WALL_Z};
use crate::kit::{Colour, Shape, block, lathe, panel, steps};
use crate::model::{Finish, Material};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, INK, PALE_WOOD};
use crate::scenery::shimenawa::shimenawa;

const LANTERN_Y: f32 = 2.4;

pub const RED_PAPER: Material = Material::new("red_paper", 0.9)
    .coloured(CRIMSON)
    .finished(Finish::Glowing(Colour(0xff5a28), 1.3));

pub fn offerings() -> Shape {
    let chest = block(0.9, 0.4, 0.38).coloured(PALE_WOOD)
        + block(0.98, 0.05, 0.44).coloured(DARK_WOOD).at(0.0, 0.4, 0.0);
    let slats = steps(-0.13, 0.13, 2).map(|z| panel(0.84, 0.06).pitched(-90.0).at(0.0, 0.455, z));
    let straps = panel(0.07, 0.4).at(0.38, 0.2, 0.195).paired();
    let crest =
        lathe(8, &[(0.1, 0.0), (0.0, 0.02)]).pitched(90.0).coloured(GOLD).at(0.0, 0.2, 0.19);
    let coin_box = chest + (slats.sum::<Shape>() + straps).coloured(INK) + crest;
    coin_box.at(0.0, FLOOR_Y, WALL_Z + 0.38)
        + shimenawa(1.55, 0.2, 0.14, 4).at(0.0, 2.84, WALL_Z + 0.28)
}

pub fn lanterns() -> Shape {
    hung(lathe(10, &[(0.11, -0.28), (0.2, -0.19), (0.225, 0.0), (0.2, 0.19), (0.11, 0.28)]))
}

pub fn lantern_caps() -> Shape {
    let cap = lathe(8, &[(0.0, 0.0), (0.125, 0.0), (0.125, 0.06), (0.0, 0.06)]).creased(50.0);
    let cord = lathe(3, &[(0.012, 0.3), (0.012, CEILING_Y - LANTERN_Y)]);
    hung((cap.clone().at(0.0, 0.265, 0.0) + cap.at(0.0, -0.325, 0.0) + cord).coloured(INK))
}

fn hung(shape: Shape) -> Shape {
    shape.at(2.2, LANTERN_Y, WALL_Z + 0.75).paired()
}
