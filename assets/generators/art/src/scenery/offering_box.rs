//! A saisen-bako, 1 m by 0.65 m by 0.6 m, with a grille on top for the offerings to fall through.

use super::shimenawa::shimenawa;
use crate::emblem::tomoe;
use crate::kit::{
    Shape, block, disc, even_steps, lathe, panel, random_vec3, rounded_box, smoothstep, vec3,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{DARK_WOOD, GOLD, INK, LAMPLIGHT, PALE_WOOD};

/// What has been offered shines up through the grille, which marks the box out as a goal.
const OFFERINGS: Material =
    Material::new("offerings", 1.0).coloured(INK).finished(Finish::Glowing(LAMPLIGHT, 0.9));
const HALF_WIDTH: f32 = 0.44;
const HALF_DEPTH: f32 = 0.24;

/// The offering box: plank walls, gold fittings, and a grille with a glowing panel under it.
pub fn model() -> Model {
    let walls = wall(HALF_WIDTH, HALF_DEPTH) + wall(HALF_DEPTH, HALF_WIDTH).yawed(90.0);
    let post = rounded_box(vec3(0.085, 0.6, 0.085), 0.008, 1).coloured(DARK_WOOD).at(0.0, 0.3, 0.0);
    let ferrule = |y: f32, height: f32| block(0.095, height, 0.095).coloured(GOLD).at(0.0, y, 0.0);
    let corner_plate = block(0.11, 0.076, 0.11).coloured(GOLD).at(0.005, 0.574, 0.005);
    let at_corners =
        |shape: Shape| shape.at(HALF_WIDTH, 0.0, HALF_DEPTH).plus_mirror_x().repeated_around_y(2);
    let bars = even_steps(-0.14, 0.14, 4).map(|z| {
        lathe(4, &[(0.019, -HALF_WIDTH), (0.019, HALF_WIDTH)])
            .with_crease_angle(30.0)
            .rolled(90.0)
            .scaled(1.0, 0.4, 1.0)
            .at(0.0, 0.632, z)
    });
    let medallion = lathe(20, &[(0.135, 0.0), (0.135, 0.014), (0.12, 0.016)])
        .with_crease_angle(40.0)
        .pitched(90.0)
        .coloured(GOLD)
        + disc(20, 0.12).coloured(INK).at(0.0, 0.0, 0.016)
        + tomoe(0.105).coloured(GOLD).at(0.0, 0.0, 0.02);
    let floor =
        block(2.0 * HALF_WIDTH, 0.02, 2.0 * HALF_DEPTH).coloured(DARK_WOOD).at(0.0, 0.08, 0.0);
    Model::new("offering_box")
        .with(
            Material::PAINTED_WOOD,
            walls.repeated_around_y(2)
                + at_corners(post)
                + floor
                + bars.sum::<Shape>().coloured(DARK_WOOD),
        )
        .with(
            Material::METAL,
            at_corners(ferrule(0.0, 0.07) + ferrule(0.33, 0.035) + corner_plate)
                + medallion.at(0.0, 0.29, HALF_DEPTH).repeated_around_y(2),
        )
        .with(
            Material::MATT,
            shimenawa(HALF_WIDTH, 0.03, 0.022, 5).at(0.0, 0.565, HALF_DEPTH + 0.04),
        )
        .with(
            OFFERINGS,
            panel(2.0 * HALF_WIDTH, 2.0 * HALF_DEPTH).pitched(-90.0).at(0.0, 0.625, 0.0),
        )
}

/// One wall of the offering box, at z = `out` and facing +Z: four boards between two rails.
fn wall(half_length: f32, out: f32) -> Shape {
    let boards = even_steps(0.14, 0.47, 3).enumerate().map(|(index, y)| {
        block(2.0 * half_length, 0.104, 0.02)
            .coloured(PALE_WOOD)
            .blended_to(DARK_WOOD, |point| {
                0.2 + 0.15 * random_vec3(index).x + 0.3 * smoothstep(0.1, 0.0, point.y)
            })
            .at(0.0, y, -0.005)
    });
    let backing = panel(2.0 * half_length, 0.46).coloured(INK).at(0.0, 0.35, -0.004);
    let rail = |y: f32, depth: f32| {
        rounded_box(vec3(2.0 * half_length, 0.07, depth), 0.008, 1).at(0.0, y, 0.0)
    };
    (boards.sum::<Shape>() + backing + (rail(0.11, 0.06) + rail(0.61, 0.09)).coloured(DARK_WOOD))
        .at(0.0, 0.0, out)
}
