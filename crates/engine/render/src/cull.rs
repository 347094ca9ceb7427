//! Frustum culling for objects and their grounding shadows, and the error that a level of detail
//! may have.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use wide::f32x8;

use crate::View;
use crate::cascades::{self, Cascade, MAP_SIZE};

/// How far a level of detail may deviate from the full mesh on the screen.
const MAX_ERROR_PIXELS: f32 = 1.0;
/// The same limit for shadow casters, in texels. It is larger because shadows are blurred.
const MAX_SHADOW_ERROR_TEXELS: f32 = 2.0;
/// How far a shadow's blur spreads sideways.
const PENUMBRA_METRES: f32 = 0.5;
/// How far below its caster a grounding shadow can fall.
const MAX_SHADOW_DROP_METRES: f32 = 32.0;
/// How far from a moving caster its shadow from the sun is allowed for.
const MAX_SUN_SHADOW_METRES: f32 = 5.0;

#[derive(Clone, Copy)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

/// The side planes of both eyes' view frustums. Canted eyes have no common frustum, so each eye is
/// tested separately.
#[derive(Clone, Copy)]
pub struct Frustums {
    /// The X, Y, Z and offset of eight inward-facing planes. Lanes 0 to 3 are the first eye's.
    planes: [f32x8; 4],
    /// For each plane, how many metres farther inside it a shadow can be than its caster.
    shadow_margins: f32x8,
}

impl Frustums {
    /// Builds the planes of one or two views.
    pub fn new(views: &[View]) -> Self {
        // With a single view, both eyes are that view.
        let planes_of_each_eye = [&views[0], &views[views.len() - 1]].map(side_planes);
        // Transpose the eight planes into one array for each component, to test them all at once.
        let eight_planes = planes_of_each_eye.as_flattened();
        let planes: [[f32; 8]; 4] = std::array::from_fn(|component| {
            std::array::from_fn(|lane| eight_planes[lane][component])
        });

        // A shadow can be in view when its caster is not, so each plane gets a margin. Every margin
        // allows for the shadow's blur. A plane whose inward normal points downward, such as the
        // top of the view, also allows for the shadow's drop below its caster.
        let [_, normals_y, ..] = planes;
        let shadow_margins = normals_y.map(|normal_y| {
            let downward = -normal_y.min(0.0);
            PENUMBRA_METRES + downward * MAX_SHADOW_DROP_METRES
        });
        Self { planes: planes.map(f32x8::from_array), shadow_margins: shadow_margins.into() }
    }

    /// Widens the test of [`Self::may_be_visible`] to allow for shadows that the sun casts.
    /// `to_sun` is a unit vector.
    #[must_use]
    pub fn with_sun_shadows(self, to_sun: Vec3) -> Self {
        let [x, y, z, _] = self.planes;
        let inward_per_metre = -(x * to_sun.x + y * to_sun.y + z * to_sun.z);
        let margins = inward_per_metre * MAX_SUN_SHADOW_METRES;
        Self { shadow_margins: self.shadow_margins.max(margins), ..self }
    }

    /// Whether a bounding sphere, or the shadow that it casts straight down, may be in either eye's
    /// view. The test is conservative: `false` means that both are certainly out of view.
    #[inline]
    pub fn may_be_visible(&self, centre: Vec3, radius: f32) -> bool {
        self.contains(centre, self.shadow_margins + radius)
    }

    /// Whether a point is inside either eye's frustum, once each plane is moved outward by its
    /// margin in metres. The eight SIMD lanes are the four side planes of the first eye, and then
    /// those of the second.
    #[inline]
    fn contains(&self, point: Vec3, margins: f32x8) -> bool {
        let [x, y, z, offset] = self.planes;
        let distances = x * point.x + y * point.y + z * point.z + offset + margins;
        // One bit is set for each plane that the point is outside. The low four are the first
        // eye's.
        let outside = distances.simd_lt(f32x8::ZERO).to_bitmask();
        let in_first_eye = outside & 0x0f == 0;
        let in_second_eye = outside & 0xf0 == 0;
        in_first_eye || in_second_eye
    }
}

/// The view frustums and the grounding shadow cascades of one frame.
pub(crate) struct Culler {
    pub head: Vec3,
    pub gaze: Vec3,
    pub cascades: [Cascade; 2],
    pub frustums: Frustums,
    /// The width in metres that the smallest pixel covers at a distance of 1 m.
    pixel_size: f32,
}

impl Culler {
    /// Prepares the frustums and the shadow cascades for a frame. `size` is the size of each view's
    /// image, in pixels.
    pub fn new(views: &[View], size: [u32; 2]) -> Self {
        let head = views.iter().map(|view| view.position).sum::<Vec3>() / views.len() as f32;
        let gaze = views.iter().map(|view| view.rotation * Vec3::NEG_Z).sum::<Vec3>();
        let gaze = gaze.normalize_or(Vec3::NEG_Z);
        let resolution = Vec2::from(size.map(|side| side as f32));
        // The width of one of the view's pixels, in metres, on a plane 1 m ahead.
        let pixel_size = |view: &View| {
            let (_, half_extent) = view.fov.tangent_rectangle();
            (2.0 * half_extent.abs() / resolution).min_element()
        };
        Self {
            head,
            gaze,
            cascades: cascades::place(head, gaze),
            frustums: Frustums::new(views),
            pixel_size: views.iter().map(pixel_size).fold(f32::INFINITY, f32::min),
        }
    }

    /// Culls a bounding sphere, and returns `None` if it is out of view. Otherwise returns how many
    /// metres a simplified mesh inside the sphere may deviate from the full mesh without being
    /// noticed. The caller chooses a level of detail from that.
    #[inline(always)]
    pub fn allowed_error_if_visible(&self, Sphere { centre, radius }: Sphere) -> Option<f32> {
        if !self.frustums.contains(centre, radius.into()) {
            return None;
        }
        // A pixel covers more metres the farther away it is, so the sphere's nearest point sets the
        // limit.
        let nearest_distance = (centre.distance(self.head) - radius).max(0.0);
        Some(nearest_distance * self.pixel_size * MAX_ERROR_PIXELS)
    }

    /// Whether any part of a model-space box may be in view.
    pub fn is_box_visible(&self, world_from_model: &Affine3A, [min, max]: [Vec3; 2]) -> bool {
        let [normal_x, normal_y, normal_z, _] = self.frustums.planes;
        let axes = world_from_model.matrix3;
        let half_size = (max - min) / 2.0;
        // How far one half-edge of the box reaches along each plane's normal.
        let reach = |axis: usize| {
            let edge = axes.col(axis) * half_size[axis];
            (normal_x * edge.x + normal_y * edge.y + normal_z * edge.z).abs()
        };
        // Moving each plane outward by the box's total reach leaves only the centre to test.
        let centre = world_from_model.transform_point3(min.midpoint(max));
        self.frustums.contains(centre, reach(0) + reach(1) + reach(2))
    }

    /// Returns the index of the finest shadow cascade that the sphere's grounding shadow overlaps.
    /// A grounding shadow falls straight down, to any depth below the sphere. Returns `None` if the
    /// shadow is outside every cascade, or cannot be in view.
    #[inline(always)]
    pub fn shadow_cascade(&self, Sphere { centre, radius }: Sphere) -> Option<usize> {
        let overlaps = |cascade: &Cascade| {
            let metres_to_sphere_centre = (centre.xz() - cascade.centre()).abs().max_element();
            let metres_to_sphere_edge = metres_to_sphere_centre - radius;
            // `scale` converts metres to clip space, where the cascade's edges are 1 from its
            // centre.
            metres_to_sphere_edge * cascade.scale < 1.0
        };
        let finest = self.cascades.iter().position(overlaps)?;
        self.frustums.may_be_visible(centre, radius).then_some(finest)
    }

    /// How many metres a simplified mesh may deviate from the full mesh, without a noticeable
    /// change to its shadow in the cascade at index `cascade`.
    pub fn allowed_shadow_error(&self, cascade: usize) -> f32 {
        // The map is 2 units wide in clip space, and `scale` is in those units per metre.
        let clip_error = MAX_SHADOW_ERROR_TEXELS * 2.0 / MAP_SIZE as f32;
        clip_error / self.cascades[cascade].scale
    }
}

/// The four side planes of a view's frustum, with unit normals that face inward.
fn side_planes(view: &View) -> [Vec4; 4] {
    let clip = view.clip_from_world();
    // A point is in view if −w ≤ x ≤ w and −w ≤ y ≤ w in clip space. Each of those four
    // inequalities is a plane, made from two rows of the matrix.
    let [x, y, w] = [0, 1, 3].map(|row| clip.row(row));
    [w + x, w - x, w + y, w - y].map(|side| side / side.truncate().length())
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;
    use crate::Fov;

    /// Two eyes that look 20° outward, and see 40° to each side of that.
    fn canted() -> Culler {
        let eye = |side: f32| View {
            position: vec3(side * 0.03, 1.6, 0.0),
            rotation: Quat::from_rotation_y(-side * 20_f32.to_radians()),
            fov: Fov::symmetric(80_f32.to_radians(), [1, 1]),
        };
        Culler::new(&[eye(-1.0), eye(1.0)], [1000; 2])
    }

    fn ball(degrees: f32, distance: f32, y: f32) -> Sphere {
        let centre = Quat::from_rotation_y(degrees.to_radians()) * vec3(0.0, y, -distance);
        Sphere { centre, radius: 0.5 }
    }

    #[test]
    fn a_sphere_that_either_eye_partly_sees_is_kept() {
        let seen = |degrees| canted().allowed_error_if_visible(ball(degrees, 10.0, 1.6)).is_some();
        assert_eq!([0.0, 62.0, -62.0].map(seen), [true; 3]);
        assert_eq!([64.0, -64.0, 180.0].map(seen), [false; 3]);
    }

    #[test]
    fn an_object_above_the_view_casts_a_shadow_but_one_behind_or_far_away_does_not() {
        let culler = canted();
        let overhead = ball(0.0, 3.0, 9.0);
        assert!(
            culler.allowed_error_if_visible(overhead).is_none()
                && culler.shadow_cascade(overhead).is_some()
        );
        assert!(culler.shadow_cascade(ball(180.0, 4.0, 1.0)).is_none());
        assert!(culler.shadow_cascade(ball(0.0, 40.0, 1.0)).is_none());
    }
}
