//! Ambient occlusion for a level. A voxel volume stores each position's distance to the nearest
//! surface, and the fraction of the sky that is visible from it.
//!
//! The volume shades everything inside the level, so a character indoors is as dim as the room.

use std::iter::successors;
use std::sync::Arc;

use glam::{UVec3, Vec3};
use onigokko_model::bounds;

use crate::Light;
use crate::lamp_shadows::BakedLampMaps;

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

/// A level's ambient occlusion and its lamps' shadows, for
/// [`Assets::set_occlusion`](crate::Assets::set_occlusion). Building it is slow, but needs no GPU.
pub struct Occlusion {
    pub(crate) volume: Volume,
    pub(crate) image_size: [u32; 2],
    /// An RGBA8 image in which the volume's horizontal layers are tiled.
    pub(crate) pixels: Vec<u8>,
    pub(crate) lamp_maps: Arc<BakedLampMaps>,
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
    /// Chooses the finest voxel grid that covers a level's `triangles`, within the limits on the
    /// grid's size. If no grid can cover them all, the covered area shrinks toward the point
    /// `start` until a grid fits.
    fn around(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, start: Vec3) -> Self {
        const SHRINK_FACTOR: f32 = 0.9;
        /// The last attempt reaches 4 m from `start`, and a grid for that always fits.
        const ATTEMPTS: usize = 44;

        let [min, max] = bounds(triangles.clone().flatten());
        // With no triangles the bounds are infinite, so a single point stands in for them.
        let [min, max] = if (max - min).is_finite() { [min, max] } else { [start; 2] };
        if let Some(volume) = Self::finest_covering([min, max]) {
            return volume;
        }

        // The level is too large. Try covering only the geometry within some distance of `start`,
        // its reach, beginning with the longest reach that could fit.
        let start = start.clamp(min, max);
        let longest_reach = MAX_SIDE_VOXELS * MAX_VOXEL_METRES;
        let reaches = successors(Some(longest_reach), |reach| Some(reach * SHRINK_FACTOR));
        let reaches = Vec::from_iter(reaches.take(ATTEMPTS));
        let mut largest_first = bounds_within(&reaches, start, triangles).into_iter();
        largest_first.find_map(Self::finest_covering).expect("the shortest reach fits")
    }

    /// Tries ever larger voxels, and returns the first grid that covers the bounds within the size
    /// limits. Returns `None` if even the largest voxels need too large a grid.
    fn finest_covering([min, max]: [Vec3; 2]) -> Option<Self> {
        const GROWTH_FACTOR: f32 = 1.05;

        let mut voxel_metres = MIN_VOXEL_METRES;
        while voxel_metres <= MAX_VOXEL_METRES {
            // The grid extends `MAX_DISTANCE_VOXELS + 0.5` voxels past the bounds at both ends of
            // each axis.
            let size = ((max - min) / voxel_metres + 2.0 * MAX_DISTANCE_VOXELS + 1.0).ceil();
            if size.element_product() <= MAX_VOXELS && size.max_element() <= MAX_SIDE_VOXELS {
                let origin = min - (MAX_DISTANCE_VOXELS + 0.5) * voxel_metres;
                return Some(Self { origin, voxel_metres, size: size.as_uvec3() });
            }
            voxel_metres *= GROWTH_FACTOR;
        }
        None
    }

    /// The voxel volume is stored as a 2D image, with one tile for each horizontal layer. Returns
    /// how many tiles lie side by side in one row of that image.
    fn layers_per_row(self) -> usize {
        (MAX_IMAGE_WIDTH / self.size.x as usize).min(self.size.y as usize)
    }

    /// Packs the volume's origin, voxels per metre, size and layers per row, as `Frame` in
    /// `frame.wgsl` reads them.
    pub fn to_uniform(self) -> [[f32; 4]; 2] {
        [
            self.origin.extend(self.voxel_metres.recip()).into(),
            self.size.as_vec3().extend(self.layers_per_row() as f32).into(),
        ]
    }
}

/// Returns a bounding box of the geometry near `start`, for each of several distances from `start`.
///
/// `reaches` lists those distances in descending order. Each one defines a cube centred on `start`.
/// Its bounding box encloses `start` and the triangles that come into the cube, and is clipped to
/// the cube.
///
/// A triangle that is wholly outside the cube has no effect. So a level under a distant sky dome
/// gets the same fine grid as it would without the dome.
fn bounds_within(
    reaches: &[f32],
    start: Vec3,
    triangles: impl Iterator<Item = [Vec3; 3]>,
) -> Vec<[Vec3; 2]> {
    let union = |a: [Vec3; 2], b: [Vec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];

    // Add each triangle to the shortest reach that includes it.
    let mut boxes = vec![[start; 2]; reaches.len()];
    for triangle in triangles {
        let [min, max] = bounds(triangle.into_iter());
        // The gap between `start` and the triangle's box, along the axis where it is widest.
        let distance = (min - start).max(start - max).max_element();
        // The reaches descend, so the last one that is long enough is the shortest.
        let long_enough_count = reaches.partition_point(|&reach| reach >= distance);
        if let Some(index) = long_enough_count.checked_sub(1) {
            boxes[index] = union(boxes[index], [min, max]);
        }
    }

    // Each reach also includes the triangles of all the shorter ones.
    let mut so_far = [start; 2];
    for (bounds, &reach) in boxes.iter_mut().zip(reaches).rev() {
        so_far = union(so_far, *bounds);
        *bounds = so_far.map(|corner| corner.clamp(start - reach, start + reach));
    }
    boxes
}

impl Occlusion {
    /// Builds a level's ambient occlusion from the world-space `triangles` that block light. The
    /// result is a voxel grid. Each voxel holds its distance to the nearest surface, and how much
    /// of the sky it sees.
    ///
    /// If the level is too large for one grid, only the area around the point `start` is covered.
    ///
    /// The triangles also cast shadows from every point and spot light. The shadows of
    /// `still_lamps` are computed now, in more detail than a frame could afford.
    pub fn new(
        triangles: impl Iterator<Item = [Vec3; 3]> + Clone,
        start: Vec3,
        still_lamps: &[Light],
    ) -> Self {
        let lamp_maps = Arc::new(BakedLampMaps::new(triangles.clone().collect(), still_lamps));
        let volume = Volume::around(triangles.clone(), start);

        let mut field = DistanceField::empty(volume.size);
        for triangle in triangles {
            field.add_triangle(
                triangle.map(|corner| (corner - volume.origin) / volume.voxel_metres),
            );
        }
        // Sky visibility needs to know which voxels contain a surface. It must therefore be
        // computed before `propagate`, which gives the empty voxels a nearest surface too.
        let sky = field.sky_visibility();
        field.propagate();

        // Distances from 0 to `MAX_DISTANCE_VOXELS` map to bytes. Adding 0.5 rounds to the nearest.
        let to_byte = |offset: &Vec3| (offset.length() / MAX_DISTANCE_VOXELS * 255.0 + 0.5) as u8;
        let distances: Vec<u8> = field.offsets.iter().map(to_byte).collect();
        let (image_size, pixels) = Self::tile_layers(volume, &distances, &sky);
        Self { volume, image_size, pixels, lamp_maps }
    }

    /// Stores the volume in a 2D image, in which each horizontal layer is one tile. Returns the
    /// image's size and its pixels.
    ///
    /// Each pixel holds the distance and the sky visibility of its own voxel, and then those of the
    /// voxel above. The shader can then blend between two layers with one texture read.
    fn tile_layers(volume: Volume, distances: &[u8], sky: &[u8]) -> ([u32; 2], Vec<u8>) {
        let [width, height, depth] = volume.size.to_array().map(|side| side as usize);
        let layers_per_row = volume.layers_per_row();
        let image_width = width * layers_per_row;
        let image_height = depth * height.div_ceil(layers_per_row);

        let mut pixels = vec![[u8::MAX; 4]; image_width * image_height];
        for y in 0..height {
            let y_above = (y + 1).min(height - 1);
            // The top left pixel of this layer's tile.
            let tile_left = y % layers_per_row * width;
            let tile_top = y / layers_per_row * depth;
            for z in 0..depth {
                // Where this row of voxels starts, in its own layer and in the one above.
                let own = (y * depth + z) * width;
                let above = (y_above * depth + z) * width;
                let first_pixel = (tile_top + z) * image_width + tile_left;
                for (x, pixel) in pixels[first_pixel..][..width].iter_mut().enumerate() {
                    *pixel =
                        [distances[own + x], sky[own + x], distances[above + x], sky[above + x]];
                }
            }
        }

        let image_size = [image_width as u32, image_height as u32];
        (image_size, pixels.into_flattened())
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

    /// Records a triangle's surface in the voxels that it passes through. The triangle is sampled
    /// in rows parallel to its longest edge, at points less than a voxel apart. The corners are in
    /// voxels.
    fn add_triangle(&mut self, mut corners: [Vec3; 3]) {
        const SAMPLE_SPACING: f32 = 0.6;

        let [min, max] = bounds(corners.into_iter());
        let size = self.size.as_vec3();
        let is_outside_volume = max.min_element() < 0.0 || min.cmpge(size).any();
        if is_outside_volume {
            return;
        }

        // Rotate the corners so that the longest edge runs from `a` to `b`.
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

        // The rows run from the edge `a`–`b` up to the opposite corner, `apex`.
        let altitude = (apex - a).reject_from(b - a).length();
        let rows = (altitude / SAMPLE_SPACING).ceil().max(1.0);
        for row in 0..=rows as u32 {
            let from = a.lerp(apex, row as f32 / rows);
            let to = b.lerp(apex, row as f32 / rows);
            let steps = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
            for step in 0..=steps as u32 {
                self.add_point(from.lerp(to, step as f32 / steps));
            }
        }
    }

    /// Records a surface point in the voxel that contains it, if it is the nearest yet to that
    /// voxel's centre. A point outside the volume is ignored.
    #[inline]
    fn add_point(&mut self, point: Vec3) {
        if point.min_element() >= 0.0 && point.cmplt(self.size.as_vec3()).all() {
            let voxel = point.as_uvec3();
            // Voxels are stored in rows along X, which form horizontal layers, from the bottom up.
            let index = (voxel.y * self.size.z + voxel.z) * self.size.x + voxel.x;
            let from_voxel_centre = point - voxel.as_vec3() - 0.5;
            keep_nearer(&mut self.offsets[index as usize], from_voxel_centre);
        }
    }

    /// Completes the distance field. Beforehand, only the voxels that contain a surface know the
    /// offset to their nearest surface point. This spreads that knowledge to the empty voxels.
    ///
    /// The grid is swept forward and backward along each axis. Each voxel adopts its neighbour's
    /// nearest point if that is nearer than its own.
    fn propagate(&mut self) {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        // Along each axis there are `count` voxels, and neighbours are `stride` entries apart.
        for (direction, stride, count) in
            [(Vec3::X, 1, width), (Vec3::Z, width, depth), (Vec3::Y, width * depth, height)]
        {
            // Each run spans this axis once, so a sweep never wraps around the volume's edge.
            for run in self.offsets.chunks_mut(stride * count) {
                for index in stride..run.len() {
                    // The previous voxel's nearest point, as an offset from this voxel.
                    let candidate = run[index - stride] - direction;
                    keep_nearer(&mut run[index], candidate);
                }
                for index in (stride..run.len()).rev() {
                    // This voxel's nearest point, as an offset from the previous voxel.
                    let candidate = run[index] + direction;
                    keep_nearer(&mut run[index - stride], candidate);
                }
            }
        }
    }

    /// Returns how much of the sky each voxel sees, from 0 to 255.
    ///
    /// Light descends through the grid one horizontal layer at a time, in nine beams: one vertical
    /// and eight slanted. At each layer, a beam moves sideways by its slant, is stopped by the
    /// voxels that contain a surface, and is blurred. A voxel's result comes from the mean of the
    /// nine beams.
    ///
    /// Call this before [`Self::propagate`], while empty voxels can still be recognised by their
    /// huge offset to the nearest surface.
    fn sky_visibility(&self) -> Vec<u8> {
        const BEAMS: usize = 9;

        let width = self.size.x as usize;
        // A layer is stored as one flat array of `area` voxels, in rows of `width`.
        let area = (self.size.x * self.size.z) as usize;
        // A beam pads that array with `margin` entries at each end, so that every voxel has
        // neighbours. The padding stays fully lit, so light also enters from the sides.
        let margin = width + 1;
        // Each beam takes its light from a different voxel of the 3x3 neighbourhood in the layer
        // above, which gives the beam its slant. Adding a shift to a voxel's index gives that
        // neighbour's index in the padded array. The middle shift equals `margin`, and is the voxel
        // straight above.
        let shifts = [0, width, 2 * width].map(|row| [row, row + 1, row + 2]);

        // For each beam, its light in every voxel of the current layer. It starts fully lit, above
        // the top layer.
        let mut beams = vec![vec![1.0_f32; area + 2 * margin]; BEAMS];
        let mut shifted = beams[0].clone();
        let mut sky = vec![0; self.offsets.len()];
        for (layer, visibilities) in self.offsets.chunks(area).zip(sky.chunks_mut(area)).rev() {
            // 1 for an empty voxel, whose offset is still far away, and 0 for one with a surface.
            let open: Vec<f32> =
                layer.iter().map(|offset| if offset.x > 1.0 { 1.0 } else { 0.0 }).collect();

            let mut sum = vec![0.0_f32; area];
            for (beam, &shift) in beams.iter_mut().zip(shifts.as_flattened()) {
                // Move the beam down one layer. Voxels that contain a surface stop it.
                let from_above = &beam[shift..];
                for ((light, above), open) in
                    shifted[margin..].iter_mut().zip(from_above).zip(&open)
                {
                    *light = above * open;
                }

                blur_layer(&shifted, width, &open, &mut beam[margin..][..area]);
                for (sum, light) in sum.iter_mut().zip(&beam[margin..]) {
                    *sum += light;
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

/// Blurs the light in one horizontal layer of voxels, and writes the result to `blurred`. Each
/// voxel is averaged with its four neighbours. It is then multiplied by its entry in `open`, which
/// is 1 for an empty voxel and 0 for one that contains a surface.
///
/// `padded` holds the layer's light in rows of `width` voxels. It has `width + 1` extra entries at
/// each end, so that every voxel has neighbours.
fn blur_layer(padded: &[f32], width: usize, open: &[f32], blurred: &mut [f32]) {
    // All the slices are given the same length, so that the loop needs no bounds checks.
    let area = blurred.len();
    let margin = width + 1;
    let layer_from = |start: usize| &padded[start..][..area];
    let own = layer_from(margin);
    let left = layer_from(margin - 1);
    let right = layer_from(margin + 1);
    let back = layer_from(margin - width);
    let front = layer_from(margin + width);
    let open = &open[..area];
    for i in 0..area {
        // Multiplying by 0.2 takes the mean of the five voxels.
        blurred[i] = (own[i] + left[i] + right[i] + back[i] + front[i]) * 0.2 * open[i];
    }
}

/// Replaces the offset `known` with `candidate`, if that is shorter.
fn keep_nearer(known: &mut Vec3, candidate: Vec3) {
    if candidate.length_squared() < known.length_squared() {
        *known = candidate;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distant_sky_does_not_coarsen_the_grid_and_a_wide_ground_is_cut_off() {
        let room = [Vec3::ZERO, Vec3::new(20.0, 0.0, 0.0), Vec3::new(0.0, 5.0, 20.0)];
        let wide = |y| [[-4e3, y, -4e3], [4e3, y, -4e3], [0.0, y, 4e3]].map(Vec3::from);
        let around =
            |triangles: &[[Vec3; 3]]| Volume::around(triangles.iter().copied(), Vec3::ZERO);

        assert_eq!(around(&[room, wide(4e3)]).to_uniform(), around(&[room]).to_uniform());

        let on_ground = around(&[room, wide(4e3), wide(0.0)]);
        let metres = on_ground.size.as_vec3() * on_ground.voxel_metres;
        assert!(metres.y < 20.0 && (100.0..360.0).contains(&metres.x), "{metres}");
    }
}
