//! Eyes and their projections.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

/// The distance to the near plane, in metres. There is no far plane.
pub const NEAR: f32 = 0.03;

/// A field of view: the angles in radians from the view's axis to its four edges.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fov {
    /// The angle to the left edge, usually negative.
    pub left: f32,
    /// The angle to the right edge.
    pub right: f32,
    /// The angle to the top edge.
    pub up: f32,
    /// The angle to the bottom edge, usually negative.
    pub down: f32,
}

impl Fov {
    /// Returns the rectangle that the view covers on a plane 1 m ahead, as its centre and its half
    /// extent in metres. The half extent points from the centre to the bottom right corner, so its
    /// Y is negative.
    pub(crate) fn tangent_rectangle(self) -> (Vec2, Vec2) {
        let Self { left, right, up, down } = self;
        let top_left = Vec2::new(left.tan(), up.tan());
        let bottom_right = Vec2::new(right.tan(), down.tan());
        (top_left.midpoint(bottom_right), (bottom_right - top_left) / 2.0)
    }

    /// Converts a point on the plane 1 m ahead to clip space.
    pub(crate) fn clip_from_plane(self, point: Vec2) -> Vec2 {
        let (centre, half) = self.tangent_rectangle();
        (point - centre) / half
    }

    /// Widens the view to the right and downward, so that an image of `from` pixels grows to `to`
    /// pixels without moving the pixels that it already has.
    pub(crate) fn extended(self, from: [u32; 2], to: [u32; 2]) -> Self {
        // Returns the new angle of one edge, while the opposite edge stays at `fixed_angle`. `axis`
        // is 0 for the width and 1 for the height. Pixels are evenly spaced in the tangent of the
        // angle, so the span between the tangents is what gets scaled.
        let extend_edge = |fixed_angle: f32, moved_angle: f32, axis: usize| {
            let old_span = moved_angle.tan() - fixed_angle.tan();
            let new_span = old_span * to[axis] as f32 / from[axis] as f32;
            (fixed_angle.tan() + new_span).atan()
        };
        Self {
            right: extend_edge(self.left, self.right, 0),
            down: extend_edge(self.up, self.down, 1),
            ..self
        }
    }

    /// A symmetric field of view with square pixels, spanning `vertical` radians from top to
    /// bottom.
    pub fn symmetric(vertical: f32, [width, height]: [u32; 2]) -> Self {
        let right = ((vertical / 2.0).tan() * width as f32 / height as f32).atan();
        Self { left: -right, right, up: vertical / 2.0, down: -vertical / 2.0 }
    }
}

/// An eye in the world, looking along its own −Z.
#[derive(Debug, Clone, Copy)]
pub struct View {
    /// The position in world space.
    pub position: Vec3,
    /// The orientation in world space. With the identity, the eye looks along −Z.
    pub rotation: Quat,
    /// The field of view.
    pub fov: Fov,
}

impl View {
    /// The transform to Vulkan's clip space, where Y points down. Depth is reversed: it is 1 at the
    /// near plane and 0 at infinity.
    pub fn clip_from_world(&self) -> Mat4 {
        let (centre, half) = self.fov.tangent_rectangle();
        // An off-centre perspective projection with no far plane. W is the distance ahead, and Z is
        // always `NEAR`, so the depth is `NEAR` divided by that distance.
        let clip_from_eye = Mat4::from_cols(
            Vec4::X / half.x,
            Vec4::Y / half.y,
            Vec4::new(centre.x / half.x, centre.y / half.y, 0.0, -1.0),
            Vec4::Z * NEAR,
        );
        clip_from_eye * Mat4::from_rotation_translation(self.rotation, self.position).inverse()
    }

    /// The matrix that turns a point on the screen into the world-space direction in which the eye
    /// sees that point. The point is given in clip space, as `(x, y, 0, 1)`.
    pub(crate) fn ray_from_clip(&self) -> Mat4 {
        let (centre, half) = self.fov.tangent_rectangle();
        // This maps clip space onto the view's rectangle on the plane 1 m ahead, at Z = −1.
        let eye_ray_from_clip = Mat4::from_cols(
            Vec4::X * half.x,
            Vec4::Y * half.y,
            Vec4::ZERO,
            centre.extend(-1.0).extend(0.0),
        );
        Mat4::from_quat(self.rotation) * eye_ray_from_clip
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_canted_asymmetric_eye_maps_its_own_corners_to_the_screens_with_reversed_depth() {
        let fov = Fov { left: -0.9, right: 0.6, up: 0.5, down: -0.8 };
        let view =
            View { position: vec3(1.0, 2.0, 3.0), rotation: Quat::from_rotation_y(0.2), fov };
        let top_left = view.rotation * vec3(fov.left.tan(), fov.up.tan(), -1.0);
        let bottom_right = view.rotation * vec3(fov.right.tan(), fov.down.tan(), -1.0);
        let project = |offset| view.clip_from_world().project_point3(view.position + offset);

        assert!(project(top_left * NEAR).abs_diff_eq(vec3(-1.0, -1.0, 1.0), 1e-4));
        assert!(project(bottom_right * 1e4).abs_diff_eq(vec3(1.0, 1.0, 0.0), 1e-4));
        assert!(
            (view.ray_from_clip() * Vec4::new(-1.0, -1.0, 0.0, 1.0))
                .truncate()
                .abs_diff_eq(top_left, 1e-5)
        );
    }
}
