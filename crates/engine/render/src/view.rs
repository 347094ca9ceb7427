//! Eyes and their projections.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

/// Nearer than this, in metres, is clipped. Nothing is too far.
pub const NEAR: f32 = 0.03;

/// The angles in radians from the view's axis to its four sides; left and down are negative.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fov {
    /// Of its left edge.
    pub left: f32,
    /// Of its right edge.
    pub right: f32,
    /// Of its top.
    pub up: f32,
    /// Of its bottom.
    pub down: f32,
}

impl Fov {
    /// The middle and half extent of the view on a plane 1 m ahead, from its top left.
    pub(crate) fn window(self) -> (Vec2, Vec2) {
        let Self { left, right, up, down } = self;
        let (first, last) = (Vec2::new(left.tan(), up.tan()), Vec2::new(right.tan(), down.tan()));
        (first.midpoint(last), (last - first) / 2.0)
    }

    pub(crate) fn clip_from_plane(self, point: Vec2) -> Vec2 {
        let (middle, half) = self.window();
        (point - middle) / half
    }

    /// The same pixels as at the size `from`, and more to the right and below, up to the size `to`.
    pub(crate) fn extended(self, from: [u32; 2], to: [u32; 2]) -> Self {
        let further = |first: f32, last: f32, axis: usize| {
            (first.tan() + (last.tan() - first.tan()) * to[axis] as f32 / from[axis] as f32).atan()
        };
        Self {
            right: further(self.left, self.right, 0),
            down: further(self.up, self.down, 1),
            ..self
        }
    }

    /// Square pixels, with `vertical` radians from top to bottom.
    pub fn symmetric(vertical: f32, [width, height]: [u32; 2]) -> Self {
        let right = ((vertical / 2.0).tan() * width as f32 / height as f32).atan();
        Self { left: -right, right, up: vertical / 2.0, down: -vertical / 2.0 }
    }
}

/// An eye in the world, looking along its own −Z.
#[derive(Debug, Clone, Copy)]
pub struct View {
    /// In the world.
    pub position: Vec3,
    /// With none, it looks along -Z.
    pub rotation: Quat,
    /// How much it sees.
    pub fov: Fov,
}

impl View {
    /// To Vulkan's clip space, where Y points down, with depth 1 at the near plane and 0 at infinity.
    pub fn clip_from_world(&self) -> Mat4 {
        let (middle, half) = self.fov.window();
        let clip_from_eye = Mat4::from_cols(
            Vec4::X / half.x,
            Vec4::Y / half.y,
            Vec4::new(middle.x / half.x, middle.y / half.y, 0.0, -1.0),
            Vec4::Z * NEAR,
        );
        clip_from_eye * Mat4::from_rotation_translation(self.rotation, self.position).inverse()
    }

    /// From `(x, y, 0, 1)` in clip space to the direction that the point looks along.
    pub(crate) fn ray_from_clip(&self) -> Mat4 {
        let (middle, half) = self.fov.window();
        Mat4::from_quat(self.rotation)
            * Mat4::from_cols(
                Vec4::X * half.x,
                Vec4::Y * half.y,
                Vec4::ZERO,
                middle.extend(-1.0).extend(0.0),
            )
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
