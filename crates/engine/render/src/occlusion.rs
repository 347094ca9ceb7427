//! Ambient occlusion for a level. A voxel volume stores each position's distance to the nearest
//! surface, and the fraction of the sky that is visible from it.
//!
//! The volume shades everything inside the level, so a character indoors is as dim as the room.

use glam::{UVec3, Vec3};
use onigokko_model::bounds;

const MAX_VOXELS: f32 = 2.5e6;
/// Together with `MAX_VOXELS`, this keeps the tiled layers within the image size that every device
/// supports.
const MAX_SIDE_VOXELS: f32 = 512.0;
const MAX_IMAGE_WIDTH: usize = 4096;
const MIN_VOXEL_METRES: f32 = 0.15;
/// If a level is too large even for voxels of this size, only the area around its start is covered.
const MAX_VOXEL_METRES: f32 = 0.7;
/// The largest distance that the volume stores, and also the margin around the level. It must match
/// `level.wgsl`.
const MAX_DISTANCE_VOXELS: f32 = 8.0;

/// A level's ambient occlusion, for [`Assets::set_occlusion`](crate::Assets::set_occlusion).
/// Building it is slow, but needs no GPU.
pub struct Occlusion {
    pub(crate) volume: Volume,
    pub(crate) image_size: [u32; 2],
    /// An RGBA8 image in which the volume's horizontal layers are tiled.
    pub(crate) pixels: Vec<u8>,
}

/// The placement of the voxel grid. Voxels are ordered by X, then Z, then Y.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    origin: Vec3,
    /// The width of a voxel, in metres.
    voxel_metres: f32,
    size: UVec3,
}

impl Volume {
    /// Chooses the finest grid that covers the bounds within the size limits. If no grid does, the
    /// covered area shrinks toward `start` until one fits.
    fn around([min, max]: [Vec3; 2], start: Vec3) -> Self {
        let start = start.clamp(min, max);
        let mut reach = (max - min).max_element();
        loop {
            let min = min.max(start - reach);
            let max = max.min(start + reach);
            let sizes = std::iter::successors(Some(MIN_VOXEL_METRES), |voxel| Some(voxel * 1.05))
                .take_while(|&voxel| voxel <= MAX_VOXEL_METRES);
            for voxel in sizes {
                let size = ((max - min) / voxel + 2.0 * MAX_DISTANCE_VOXELS + 1.0).ceil();
                if size.element_product() <= MAX_VOXELS && size.max_element() <= MAX_SIDE_VOXELS {
                    return Self {
                        origin: min - (MAX_DISTANCE_VOXELS + 0.5) * voxel,
                        voxel_metres: voxel,
                        size: size.as_uvec3(),
                    };
                }
            }
            reach *= 0.9;
        }
    }

    fn layers_per_row(self) -> usize {
        (MAX_IMAGE_WIDTH / self.size.x as usize).min(self.size.y as usize)
    }

    /// The four `volume` fields of `Frame` in `frame.wgsl`.
    pub fn to_uniform(self) -> [[f32; 4]; 2] {
        [
            self.origin.extend(self.voxel_metres.recip()).into(),
            self.size.as_vec3().extend(self.layers_per_row() as f32).into(),
        ]
    }
}

impl Occlusion {
    /// Builds the occlusion from the world-space `triangles` that block light. If the level is too
    /// large to cover, only the area around `start` is covered.
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, start: Vec3) -> Self {
        let [min, max] = bounds(triangles.clone().flatten());
        let level_bounds = if (max - min).is_finite() { [min, max] } else { [start; 2] };
        let volume = Volume::around(level_bounds, start);

        let mut field = DistanceField::empty(volume.size);
        for triangle in triangles {
            field.add_triangle(
                triangle.map(|corner| (corner - volume.origin) / volume.voxel_metres),
            );
        }
        let sky = field.sky_visibility();
        field.propagate();

        let to_byte = |offset: &Vec3| (offset.length() / MAX_DISTANCE_VOXELS * 255.0 + 0.5) as u8;
        let distances: Vec<u8> = field.offsets.iter().map(to_byte).collect();
        Self::from_voxels(volume, &distances, &sky)
    }

    /// Tiles the volume's horizontal layers into a 2D image. Each pixel holds the distance and the
    /// sky visibility of its own voxel, and then those of the voxel above.
    fn from_voxels(volume: Volume, distances: &[u8], sky: &[u8]) -> Self {
        let [width, height, depth] = volume.size.to_array().map(|side| side as usize);
        let layers_per_row = volume.layers_per_row();
        let image_width = width * layers_per_row;
        let image_height = depth * height.div_ceil(layers_per_row);

        let mut pixels = vec![[u8::MAX; 4]; image_width * image_height];
        for y in 0..height {
            let y_above = (y + 1).min(height - 1);
            for z in 0..depth {
                let own = (y * depth + z) * width;
                let above = (y_above * depth + z) * width;
                let image_row = y / layers_per_row * depth + z;
                let first_pixel = image_row * image_width + y % layers_per_row * width;
                for (x, pixel) in pixels[first_pixel..][..width].iter_mut().enumerate() {
                    *pixel =
                        [distances[own + x], sky[own + x], distances[above + x], sky[above + x]];
                }
            }
        }

        let image_size = [image_width as u32, image_height as u32];
        Self { volume, image_size, pixels: pixels.into_flattened() }
    }
}

/// For each voxel, the offset from its centre to the nearest known surface point, in voxels.
struct DistanceField {
    size: UVec3,
    offsets: Vec<Vec3>,
}

impl DistanceField {
    /// A field in which no voxel has a surface nearby.
    fn empty(size: UVec3) -> Self {
        const FAR_AWAY: Vec3 = Vec3::splat(1e3);
        Self { size, offsets: vec![FAR_AWAY; size.element_product() as usize] }
    }

    /// Adds points across a triangle, in rows parallel to its longest edge and less than a voxel
    /// apart. The corners are in voxels.
    fn add_triangle(&mut self, mut corners: [Vec3; 3]) {
        const SAMPLE_SPACING: f32 = 0.6;

        let [min, max] = bounds(corners.into_iter());
        let size = self.size.as_vec3();
        if max.min_element() < 0.0 || min.cmpge(size).any() {
            return;
        }

        let edge_length = |edge: usize| corners[edge].distance(corners[(edge + 1) % 3]);
        let lengths = Vec3::from([0, 1, 2].map(edge_length));
        corners.rotate_left(lengths.max_position());
        let [a, b, apex] = corners;

        // Split a huge triangle, so that its parts outside the volume are rejected above.
        if lengths.max_element() > size.max_element() / 2.0 {
            self.add_triangle([a, a.midpoint(b), apex]);
            self.add_triangle([b, a.midpoint(b), apex]);
            return;
        }

        let rows = ((apex - a).reject_from(b - a).length() / SAMPLE_SPACING).ceil().max(1.0);
        for row in 0..=rows as u32 {
            let from = a.lerp(apex, row as f32 / rows);
            let to = b.lerp(apex, row as f32 / rows);
            let steps = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
            for step in 0..=steps as u32 {
                let point = from.lerp(to, step as f32 / steps);
                if point.min_element() >= 0.0 && point.cmplt(size).all() {
                    let voxel = point.as_uvec3();
                    let index = (voxel.y * self.size.z + voxel.z) * self.size.x + voxel.x;
                    keep_nearer(&mut self.offsets[index as usize], point - voxel.as_vec3() - 0.5);
                }
            }
        }
    }

    /// Propagates each voxel's nearest point to its neighbours, with a forward and a backward sweep
    /// along each axis.
    fn propagate(&mut self) {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        for (direction, stride, count) in
            [(Vec3::X, 1, width), (Vec3::Z, width, depth), (Vec3::Y, width * depth, height)]
        {
            for run in self.offsets.chunks_mut(stride * count) {
                for index in stride..run.len() {
                    let candidate = run[index - stride] - direction;
                    keep_nearer(&mut run[index], candidate);
                }
                for index in (stride..run.len()).rev() {
                    let candidate = run[index] + direction;
                    keep_nearer(&mut run[index - stride], candidate);
                }
            }
        }
    }

    /// Returns how much of the sky each voxel sees, from 0 to 255.
    ///
    /// Beams of light from nine directions descend one layer at a time, and are blurred at each
    /// layer. Call this before [`Self::propagate`], while only the voxels that contain a surface
    /// have a nearby point.
    fn sky_visibility(&self) -> Vec<u8> {
        const BEAMS: usize = 9;

        let width = self.size.x as usize;
        let area = (self.size.x * self.size.z) as usize;
        // The margin before and after a layer stays fully lit, so light also enters from the sides.
        let margin = width + 1;
        // Each beam reads from one voxel of the 3x3 neighbourhood in the layer above.
        let shifts = [0, width, 2 * width].map(|row| [row, row + 1, row + 2]);

        let mut beams = vec![vec![1.0_f32; area + 2 * margin]; BEAMS];
        let mut shifted = beams[0].clone();
        let mut sky = vec![0; self.offsets.len()];
        for (layer, visibilities) in self.offsets.chunks(area).zip(sky.chunks_mut(area)).rev() {
            // 0 for a voxel that contains a surface, and 1 for an empty voxel.
            let open: Vec<f32> =
                layer.iter().map(|offset| if offset.x > 1.0 { 1.0 } else { 0.0 }).collect();

            let mut sum = vec![0.0_f32; area];
            for (beam, &shift) in beams.iter_mut().zip(shifts.as_flattened()) {
                for ((light, above), open) in
                    shifted[margin..].iter_mut().zip(&beam[shift..]).zip(&open)
                {
                    *light = above * open;
                }

                // Blur with the four horizontal neighbours. Slices of one length need no bounds checks.
                let [own, left, right, back, front] =
                    [margin, margin - 1, margin + 1, 1, margin + width]
                        .map(|start| &shifted[start..][..area]);
                let beam = &mut beam[margin..][..area];
                let open = &open[..area];
                let sum = &mut sum[..area];
                for i in 0..area {
                    beam[i] = (own[i] + left[i] + right[i] + back[i] + front[i]) * 0.2 * open[i];
                    sum[i] += beam[i];
                }
            }

            // The square root approximates bounced light, which brightens partial shade more than
            // full shade.
            for (visibility, sum) in visibilities.iter_mut().zip(sum) {
                *visibility = ((sum / BEAMS as f32).sqrt() * 255.0 + 0.5) as u8;
            }
        }
        sky
    }
}

fn keep_nearer(known: &mut Vec3, candidate: Vec3) {
    if candidate.length_squared() < known.length_squared() {
        *known = candidate;
    }
}
