//! Whether a thing is seen or casts a shadow that is, and how much of its detail would show.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use wide::f32x8;

use crate::View;
use crate::shadow::{self, TEXELS};

/// A level of detail may stray by this many pixels, and in a shadow, which is blurred, by this many texels.
const PIXELS: f32 = 1.0;
const SHADOW_TEXELS: f32 = 2.0;
/// How far to the side a shadow's blur reaches, and how far down a shadow can fall, in metres.
const PENUMBRA: f32 = 0.5;
const DEEPEST_SHADOW: f32 = 32.0;

#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

/// The sides of both eyes' views. Canted eyes share no frustum, so each is tested whole.
#[derive(Clone, Copy)]
pub struct Sight {
    /// The X, Y, Z and offset of each eye's four planes, which face in.
    planes: [f32x8; 4],
    /// How much farther inside each a shadow may be than what casts it.
    shadow_slack: f32x8,
}

impl Sight {
    /// Of one view, or two.
    pub fn new(views: &[View]) -> Self {
        let sides = [&views[0], &views[views.len() - 1]].map(sides);
        let planes =
            [0, 1, 2, 3].map(|it| std::array::from_fn(|side| sides[side / 4][side % 4][it]));
        let shadow_slack = planes[1].map(|y: f32| PENUMBRA - y.min(0.0) * DEEPEST_SHADOW);
        Self { planes: planes.map(f32x8::from_array), shadow_slack: shadow_slack.into() }
    }

    /// False only if neither a ball nor its grounding shadow can be seen.
    #[inline]
    pub fn may_show(&self, centre: Vec3, radius: f32) -> bool {
        self.reaches(centre, self.shadow_slack + radius)
    }

    /// Whether a point is inside all of an eye's sides, give or take a margin for each.
    #[inline]
    fn reaches(&self, point: Vec3, margins: f32x8) -> bool {
        let [x, y, z, offset] = self.planes;
        let inside = x * point.x + y * point.y + z * point.z + offset + margins;
        let outside = inside.simd_lt(f32x8::ZERO).to_bitmask();
        outside & 0x0f == 0 || outside & 0xf0 == 0
    }
}

/// Both eyes, and the shadow volume, for one frame.
pub(crate) struct Frustums {
    pub head: Vec3,
    pub gaze: Vec3,
    pub cascades: [[f32; 4]; 2],
    sight: Sight,
    /// What a pixel covers at 1 m.
    pixel: f32,
}

impl Frustums {
    /// `size` is that of each view's picture.
    pub fn new(views: &[View], size: [u32; 2]) -> Self {
        let head = views.iter().map(|view| view.position).sum::<Vec3>() / views.len() as f32;
        let gaze = views.iter().map(|view| view.rotation * Vec3::NEG_Z).sum::<Vec3>();
        let gaze = gaze.normalize_or(Vec3::NEG_Z);
        let pixel = |view: &View| {
            (2.0 * view.fov.window().1.abs() / Vec2::from(size.map(|it| it as f32))).min_element()
        };
        Self {
            head,
            gaze,
            cascades: shadow::cascades(head, gaze),
            sight: Sight::new(views),
            pixel: views.iter().map(pixel).fold(f32::INFINITY, f32::min),
        }
    }

    /// The error in metres that would not show, if it is seen at all.
    #[inline(always)]
    pub fn sees(&self, Sphere { centre, radius }: Sphere) -> Option<f32> {
        self.sight
            .reaches(centre, radius.into())
            .then(|| (centre.distance(self.head) - radius).max(0.0) * self.pixel * PIXELS)
    }

    /// Whether any of a model's box may be seen.
    pub fn sees_box(&self, world_from_model: &Affine3A, [min, max]: [Vec3; 2]) -> bool {
        let ([x, y, z, _], axes, half) =
            (self.sight.planes, world_from_model.matrix3, (max - min) / 2.0);
        let along = |axis: usize| {
            let edge = axes.col(axis) * half[axis];
            (x * edge.x + y * edge.y + z * edge.z).abs()
        };
        let centre = world_from_model.transform_point3(min.midpoint(max));
        self.sight.reaches(centre, along(0) + along(1) + along(2))
    }

    /// The finest cascade that holds its shadow, which lies somewhere straight below it, if that is seen.
    #[inline(always)]
    pub fn sees_shadow_of(&self, Sphere { centre, radius }: Sphere) -> Option<usize> {
        let holds_it = |&[x, z, two_over_side, _]: &[f32; 4]| {
            ((centre.xz() - Vec2::new(x, z)).abs().max_element() - radius) * two_over_side < 1.0
        };
        self.cascades.iter().position(holds_it).filter(|_| self.sight.may_show(centre, radius))
    }

    /// The error in metres that would not show in a cascade.
    pub fn shadow_error(&self, cascade: usize) -> f32 {
        SHADOW_TEXELS * 2.0 / TEXELS as f32 / self.cascades[cascade][2]
    }
}

fn sides(view: &View) -> [Vec4; 4] {
    let clip = view.clip_from_world();
    let [x, y, w] = [0, 1, 3].map(|row| clip.row(row));
    [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length())
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;
    use crate::Fov;

    /// Two eyes that look 20° outward, and see 40° to each side of that.
    fn canted() -> Frustums {
        let eye = |side: f32| View {
            position: vec3(side * 0.03, 1.6, 0.0),
            rotation: Quat::from_rotation_y(-side * 20_f32.to_radians()),
            fov: Fov::symmetric(80_f32.to_radians(), [1, 1]),
        };
        Frustums::new(&[eye(-1.0), eye(1.0)], [1000; 2])
    }

    fn ball(degrees: f32, distance: f32, y: f32) -> Sphere {
        let centre = Quat::from_rotation_y(degrees.to_radians()) * vec3(0.0, y, -distance);
        Sphere { centre, radius: 0.5 }
    }

    #[test]
    fn what_either_eye_sees_any_part_of_is_kept() {
        let seen = |degrees| canted().sees(ball(degrees, 10.0, 1.6)).is_some();
        assert_eq!([0.0, 62.0, -62.0].map(seen), [true; 3]);
        assert_eq!([64.0, -64.0, 180.0].map(seen), [false; 3]);
    }

    #[test]
    fn what_is_above_the_view_still_casts_but_what_is_behind_or_far_does_not() {
        let (frustums, overhead) = (canted(), ball(0.0, 3.0, 9.0));
        assert!(frustums.sees(overhead).is_none() && frustums.sees_shadow_of(overhead).is_some());
        assert!(frustums.sees_shadow_of(ball(180.0, 4.0, 1.0)).is_none());
        assert!(frustums.sees_shadow_of(ball(0.0, 40.0, 1.0)).is_none());
    }
}
