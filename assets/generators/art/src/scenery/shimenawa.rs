//! The sacred straw rope, hung with paper streamers and tassels.

use crate::kit::{Colour, Shape, Vec3, cos, even_steps, lathe, sheet, sin, tube, vec3};
use crate::palette::{STRAW, WHITE};

const OLD_STRAW: Colour = Colour(0xc4a05a);

/// A shimenawa: a sacred rope of two twisted straw strands, hung with paper streamers and tassels.
///
/// Its ends are at x = ±`half_span` and y = 0. Its middle is the thickest part, and hangs `sag`
/// metres lower.
pub fn shimenawa(half_span: f32, sag: f32, radius: f32, twists: usize) -> Shape {
    // `along` runs from −1 to 1 between the ends.
    let centre = |along: f32| vec3(along * half_span, sag * (along * along - 1.0), 0.0);
    let strand = |start: f32| {
        let path = even_steps(-1.0, 1.0, twists * 6).map(|along| {
            let girth = radius * (1.0 - 0.5 * along * along);
            let angle = start + along * 180.0 * twists as f32;
            (centre(along) + vec3(0.0, sin(angle), cos(angle)) * girth * 0.45).extend(girth * 0.65)
        });
        tube(5, &path.collect::<Vec<_>>())
    };
    let tassel = lathe(6, &[(0.0, -3.6), (0.7, -3.6), (0.35, -1.5), (0.1, -0.3)])
        .with_crease_angle(65.0)
        .coloured(STRAW);
    let hangings = even_steps(-0.66, 0.66, 6).enumerate().map(|(index, along)| {
        let hanging = if index % 2 == 0 { streamer() } else { tassel.clone() };
        hanging.scaled_uniformly(radius).moved(centre(along))
    });
    strand(0.0).coloured(STRAW) + strand(180.0).coloured(OLD_STRAW) + hangings.sum()
}

/// A zigzag of folded paper, in units of the rope's radius.
pub fn streamer() -> Shape {
    let fold = |step: f32| {
        let top = vec3(0.25 * step - 0.55, -0.4 - 1.05 * step, 0.04 * step);
        sheet([top + vec3(-0.35, -1.25, 0.0), top].map(|left| [left, left + Vec3::X * 0.85]))
    };
    let front: Shape = even_steps(0.0, 3.0, 3).map(fold).sum();
    front.two_sided().coloured(WHITE)
}
