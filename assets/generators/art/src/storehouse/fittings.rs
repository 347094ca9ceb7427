//! What moves or shines in the storehouse.

use crate::emblem::tomoe;
use crate::kit::{
    Clip, Colour, Joint, Pose, Shape, Vec3, block, disc, even_steps, hoop, joint, keyframed, lathe,
    pitch, rod, root, rounded_box, sin_turns, slab, smoothstep, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, INK, IRON, PLASTER, STRAW};
use crate::scenery::paper_lantern::{CREAM, PAPER, fittings, paper};

const OLD_STRAW: Colour = Colour(0xa8823e);

/// A bale of rice, 0.46 m along X and 0.3 m thick.
pub fn bale() -> Model {
    const SIDES: usize = 20;
    // A wave of about ten cycles around the bale draws streaks of straw.
    let half =
        lathe(SIDES, &[(0.14, 0.0), (0.14, 0.1), (0.132, 0.18), (0.11, 0.215), (0.085, 0.22)])
            .coloured(STRAW)
            .blended_to(OLD_STRAW, |point| {
                0.3 + 0.3 * sin_turns(libm::atan2f(point.x, point.z) * 1.59)
            });
    let cap = lathe(SIDES, &[(0.095, 0.218), (0.07, 0.23), (0.0, 0.23)]).coloured(OLD_STRAW)
        + hoop(12, 0.05, 0.005).coloured(STRAW).at(0.0, 0.229, 0.0);
    let ropes = hoop(SIDES, 0.141, 0.009).at(0.0, 0.05, 0.0)
        + hoop(SIDES, 0.136, 0.009).at(0.0, 0.155, 0.0);
    Model::new("bale").with(
        Material::MATT,
        (half + cap + ropes.coloured(CRIMSON)).rolled(90.0).plus_mirror_x().at(0.0, 0.15, 0.0),
    )
}

const ROOT: Joint = root();
const LID: Joint = joint("lid", &ROOT, vec3(0.0, 0.42, -0.24));

/// A lacquered chest, 0.8 m by 0.52 m by 0.48 m, whose lid opens.
pub fn chest() -> Model {
    let walls = slab([-0.4, 0.06, 0.21], [0.4, 0.42, 0.24]).repeated_around_y(2)
        + slab([0.37, 0.06, -0.21], [0.4, 0.42, 0.21]).plus_mirror_x();
    let body =
        walls.coloured(INK) + slab([-0.37, 0.06, -0.21], [0.37, 0.3, 0.21]).coloured(CRIMSON);
    let corners = |y: f32, height: f32| {
        block(0.07, height, 0.07).at(0.372, y, 0.212).plus_mirror_x().repeated_around_y(2)
    };
    let brass = corners(0.0, 0.13) + corners(0.34, 0.078) + tomoe(0.09).at(0.0, 0.22, 0.243);
    let lid = rounded_box(vec3(0.82, 0.1, 0.5), 0.03, 2).at(0.0, 0.47, 0.0).coloured(INK)
        + slab([-0.36, 0.414, -0.2], [0.36, 0.42, 0.2]).coloured(CRIMSON);
    let straps =
        rounded_box(vec3(0.05, 0.106, 0.506), 0.024, 2).at(0.25, 0.47, 0.0).plus_mirror_x()
            + block(0.07, 0.1, 0.014).at(0.0, 0.37, 0.254);
    let open = |time| {
        Pose::default().turn(
            &LID,
            pitch(keyframed(&[(0.0, 0.0), (0.2, -12.0), (0.7, -108.0), (1.0, -100.0)], time)),
        )
    };
    Model::new("chest")
        .with(Material::LACQUER, body.skinned_to(&ROOT) + lid.skinned_to(&LID))
        .with(Material::METAL, (brass.skinned_to(&ROOT) + straps.skinned_to(&LID)).coloured(GOLD))
        .rigged(&[&ROOT, &LID], vec![Clip::once("open", 1.4, open)])
}

/// A plastered door, 1.9 m by 2.5 m by 0.14 m, bound in iron.
pub fn great_door() -> Model {
    let bands = even_steps(0.2, 2.2, 3).map(|y| {
        let stud = |x| lathe(6, &[(0.022, 0.0), (0.0, 0.018)]).pitched(90.0).at(x, y + 0.05, 0.078);
        slab([-0.95, y, 0.07], [0.95, y + 0.1, 0.078])
            + even_steps(-0.72, 0.72, 8).map(stud).sum::<Shape>()
    });
    let crest = disc(24, 0.26).coloured(INK).at(0.0, 1.25, 0.074)
        + tomoe(0.22).coloured(GOLD).at(0.0, 1.25, 0.078);
    Model::new("great_door")
        .with(
            Material::MATT,
            block(1.9, 2.5, 0.14)
                .coloured(PLASTER)
                .blended_to(DARK_WOOD, |point| 0.5 * smoothstep(0.6, 0.0, point.y)),
        )
        .with(Material::METAL, (bands.sum::<Shape>().coloured(IRON) + crest).repeated_around_y(2))
}

/// A paper lantern on a cord, 1 m from its tassel to its hook.
pub fn lamp() -> Model {
    let hung = |shape: Shape| shape.at(0.0, 0.34, 0.0);
    Model::new("lamp").with(PAPER, hung(paper(CREAM))).with(
        Material::PAINTED_WOOD,
        hung(fittings()) + rod(4, Vec3::Y * 0.6, Vec3::Y, 0.006).coloured(INK),
    )
}
