//! A ribbed paper lantern, about its centre.

use crate::kit::{Colour, Shape, Vec3, cos, even_steps, lathe, rod, sin, smoothstep};
use crate::model::{Finish, Material};
use crate::palette::{INK, VERMILION};

/// Unlit, so that its vertex colours can show the candle inside.
pub const PAPER: Material = Material::new("lantern_paper", 1.0).finished(Finish::Unlit);
/// Each paper's colour beside the candle, and far from it.
pub const RED: [Colour; 2] = [Colour(0xff8c4c), Colour(0xb81c18)];
pub const CREAM: [Colour; 2] = [Colour(0xfff4c8), Colour(0xe8963c)];
pub const HOOK_Y: f32 = 0.28;
const HALF_HEIGHT: f32 = 0.18;

/// The ribbed paper of a lantern. It is `bright` beside the candle, and `dim` at the top and
/// bottom.
pub fn paper([bright, dim]: [Colour; 2]) -> Shape {
    const RIBS: usize = 9;
    let angles = Vec::from_iter(even_steps(-64.0, 64.0, RIBS));
    let panels = angles.windows(2).map(|pair| {
        let profile = [pair[0], pair[1]].map(|angle| {
            let radius = 0.07 * cos(angle) + 0.08 * cos(angle).sqrt();
            (radius, HALF_HEIGHT * sin(angle) / sin(64.0))
        });
        let [(_, bottom), (_, top)] = profile;
        // Darkening the foot of each panel draws the rib there without a triangle of its own.
        lathe(10, &profile)
            .coloured(bright)
            .blended_to(dim, |point| smoothstep(0.0, 0.2, (point.y + 0.02).abs()))
            .blended_to(dim, |point| 0.35 * smoothstep(top, bottom, point.y))
    });
    panels.sum()
}

/// A paper lantern's two caps, its tassel, and the wire up to [`HOOK_Y`].
pub fn fittings() -> Shape {
    let cap =
        lathe(8, &[(0.0, 0.0), (0.092, 0.0), (0.092, 0.04), (0.0, 0.04)]).with_crease_angle(50.0);
    let wire = rod(3, Vec3::Y * 0.2, Vec3::Y * HOOK_Y, 0.007);
    let tassel = lathe(4, &[(0.0, -0.34), (0.022, -0.33), (0.004, -0.21)]).coloured(VERMILION);
    (cap.clone().at(0.0, HALF_HEIGHT - 0.005, 0.0) + cap.at(0.0, -HALF_HEIGHT - 0.035, 0.0) + wire)
        .coloured(INK)
        + tassel
}
