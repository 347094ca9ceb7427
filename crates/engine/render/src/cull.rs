//! Whether a thing is seen or casts a shadow that is, and how much of its detail would show.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};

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

/// Both eyes, and the shadow volume, for one frame.
pub(crate) struct Frustums {
    pub head: Vec3,
    pub gaze: Vec3,
    pub cascades: [[f32; 4]; 2],
    /// Each eye's four sides, facing in. Canted eyes share no frustum, so each is tested whole.
    eyes: [[Vec4; 4]; 2],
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
            eyes: [&views[0], &views[views.len() - 1]].map(sides),
            pixel: views.iter().map(pixel).fold(f32::INFINITY, f32::min),
        }
    }

    /// The error in metres that would not show, if it is seen at all.
    #[inline(always)]
    pub fn sees(&self, Sphere { centre, radius }: Sphere) -> Option<f32> {
        self.is_in_view(|side| side.dot(centre.extend(1.0)) < -radius)
            .then(|| (centre.distance(self.head) - radius).max(0.0) * self.pixel * PIXELS)
    }

    /// Whether any of a model's box may be seen.
    pub fn sees_box(&self, world_from_model: &Affine3A, [min, max]: [Vec3; 2]) -> bool {
        let (centre, axes) = (
            world_from_model.transform_point3(min.midpoint(max)),
            world_from_model.matrix3.transpose(),
        );
        self.is_in_view(|side| {
            side.dot(centre.extend(1.0)) < -(axes * side.truncate()).abs().dot(max - min) / 2.0
        })
    }

    /// As [`Self::sees`], for its shadow, which lies somewhere straight below it.
    pub fn sees_shadow_of(&self, Sphere { centre, radius }: Sphere) -> Option<f32> {
        let [_, _, two_over_side, _] =
            *self.cascades.iter().find(|&&[x, z, two_over_side, _]| {
                ((centre.xz() - Vec2::new(x, z)).abs().max_element() - radius) * two_over_side < 1.0
            })?;
        let is_outside = |side: Vec4| {
            side.dot(centre.extend(1.0)) - side.y.min(0.0) * DEEPEST_SHADOW < -radius - PENUMBRA
        };
        self.is_in_view(is_outside).then(|| SHADOW_TEXELS * 2.0 / two_over_side / TEXELS as f32)
    }

    fn is_in_view(&self, is_outside: impl Fn(Vec4) -> bool) -> bool {
        // Which side a thing is beyond cannot be foreseen, so there is no branch on it.
        self.eyes.iter().any(|sides| !sides.iter().fold(false, |any, &side| any | is_outside(side)))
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
