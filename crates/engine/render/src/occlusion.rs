//! Ambient occlusion for a level: a volume of how far each place is from a surface, and how much of
//! the sky it sees. It shades whatever is in the level, so a character indoors is as dim as the room.

use glam::{UVec3, Vec3};
use onigokko_model::bounds;

const MOST_VOXELS: f32 = 2.5e6;
/// With that many voxels, it keeps the layers within the image that every device allows.
const LONGEST_SIDE: f32 = 512.0;
const WIDEST_IMAGE: usize = 4096;
/// Metres. A level too large for the coarser is covered only around its start.
const VOXEL: [f32; 2] = [0.15, 0.7];
/// The most voxels of distance that it holds, as in level.wgsl. So many lie around the level too.
const FARTHEST: f32 = 8.0;

/// What [`Assets::set_occlusion`](crate::Assets::set_occlusion) takes. Making it is slow, and needs no GPU.
pub struct Occlusion {
    pub(crate) volume: Volume,
    pub(crate) image_size: [u32; 2],
    pub(crate) pixels: Vec<u8>,
}

/// Voxels are numbered along X, then Z, then Y.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    origin: Vec3,
    voxel: f32,
    size: UVec3,
}

impl Volume {
    fn around([min, max]: [Vec3; 2], start: Vec3) -> Self {
        let (start, mut reach) = (start.clamp(min, max), (max - min).max_element());
        loop {
            let (min, max) = (min.max(start - reach), max.min(start + reach));
            let sizes = std::iter::successors(Some(VOXEL[0]), |it| Some(it * 1.05))
                .take_while(|&it| it <= VOXEL[1]);
            for voxel in sizes {
                let size = ((max - min) / voxel + 2.0 * FARTHEST + 1.0).ceil();
                if size.element_product() <= MOST_VOXELS && size.max_element() <= LONGEST_SIDE {
                    return Self {
                        origin: min - (FARTHEST + 0.5) * voxel,
                        voxel,
                        size: size.as_uvec3(),
                    };
                }
            }
            reach *= 0.9;
        }
    }

    fn layers_in_a_row(self) -> usize {
        (WIDEST_IMAGE / self.size.x as usize).min(self.size.y as usize)
    }

    pub fn for_shaders(self) -> [[f32; 4]; 2] {
        [
            self.origin.extend(self.voxel.recip()).into(),
            self.size.as_vec3().extend(self.layers_in_a_row() as f32).into(),
        ]
    }
}

impl Occlusion {
    /// `triangles` are those that keep light out, in the world.
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]> + Clone, start: Vec3) -> Self {
        let [min, max] = bounds(triangles.clone().flatten());
        let volume =
            Volume::around(if (max - min).is_finite() { [min, max] } else { [start; 2] }, start);
        let mut field = Field {
            size: volume.size,
            offsets: vec![Vec3::splat(1e3); volume.size.element_product() as usize],
        };
        triangles.for_each(|it| field.add(it.map(|it| (it - volume.origin) / volume.voxel)));
        let sky = field.sky();
        field.spread();

        let ([wide, high, deep], in_a_row) =
            (volume.size.to_array().map(|it| it as usize), volume.layers_in_a_row());
        let image_size = [wide * in_a_row, deep * high.div_ceil(in_a_row)];
        let mut pixels = vec![[u8::MAX; 4]; image_size[0] * image_size[1]];
        let distances = Vec::from_iter(
            field.offsets.iter().map(|it| (it.length() / FARTHEST * 255.0 + 0.5) as u8),
        );
        for (y, z) in (0..high).flat_map(|y| (0..deep).map(move |z| (y, z))) {
            let [own, above] = [y, (y + 1).min(high - 1)].map(|y| (y * deep + z) * wide);
            let first = (y / in_a_row * deep + z) * image_size[0] + y % in_a_row * wide;
            for (x, pixel) in pixels[first..][..wide].iter_mut().enumerate() {
                *pixel = [distances[own + x], sky[own + x], distances[above + x], sky[above + x]];
            }
        }
        Self { volume, image_size: image_size.map(|it| it as u32), pixels: pixels.into_flattened() }
    }
}

/// From the middle of each voxel to the nearest point of a surface that is known, in voxels.
struct Field {
    size: UVec3,
    offsets: Vec<Vec3>,
}

impl Field {
    /// Notes points all over a triangle, in rows along its longest edge, less than a voxel apart.
    fn add(&mut self, mut corners: [Vec3; 3]) {
        const APART: f32 = 0.6;
        let ([min, max], size) = (bounds(corners.into_iter()), self.size.as_vec3());
        if max.min_element() < 0.0 || min.cmpge(size).any() {
            return;
        }
        let lengths = Vec3::from([0, 1, 2].map(|it| corners[it].distance(corners[(it + 1) % 3])));
        corners.rotate_left(lengths.max_position());
        let [a, b, apex] = corners;
        if lengths.max_element() > size.max_element() / 2.0 {
            return [a, b].into_iter().for_each(|end| self.add([end, a.midpoint(b), apex]));
        }
        let rows = ((apex - a).reject_from(b - a).length() / APART).ceil().max(1.0);
        for row in 0..=rows as u32 {
            let [from, to] = [a, b].map(|it| it.lerp(apex, row as f32 / rows));
            let steps = (from.distance(to) / APART).ceil().max(1.0);
            for point in (0..=steps as u32).map(|it| from.lerp(to, it as f32 / steps)) {
                if point.min_element() >= 0.0 && point.cmplt(size).all() {
                    let voxel = point.as_uvec3();
                    let known = &mut self.offsets
                        [((voxel.y * self.size.z + voxel.z) * self.size.x + voxel.x) as usize];
                    keep_nearer(known, point - voxel.as_vec3() - 0.5);
                }
            }
        }
    }

    /// Hands each voxel's point on to its neighbours, to and fro along each axis.
    fn spread(&mut self) {
        let [wide, high, deep] = self.size.to_array().map(|it| it as usize);
        for (way, stride, count) in
            [(Vec3::X, 1, wide), (Vec3::Z, wide, deep), (Vec3::Y, wide * deep, high)]
        {
            for run in self.offsets.chunks_mut(stride * count) {
                for index in stride..run.len() {
                    let offer = run[index - stride] - way;
                    keep_nearer(&mut run[index], offer);
                }
                for index in (stride..run.len()).rev() {
                    let offer = run[index] + way;
                    keep_nearer(&mut run[index - stride], offer);
                }
            }
        }
    }

    /// Carries light down from nine parts of the sky, a layer at a time, blurring it as it goes. Call
    /// it before [`Self::spread`], while only the voxels that hold a surface have a point.
    fn sky(&self) -> Vec<u8> {
        let (wide, area) = (self.size.x as usize, (self.size.x * self.size.z) as usize);
        // The sky comes in from the sides too, through a margin that nothing writes to.
        let margin = wide + 1;
        let shifts = [0, wide, 2 * wide].map(|row| [row, row + 1, row + 2]);
        let mut beams = vec![vec![1.0_f32; area + 2 * margin]; 9];
        let (mut shifted, mut sky) = (beams[0].clone(), vec![0; self.offsets.len()]);
        for (layer, seen) in self.offsets.chunks(area).zip(sky.chunks_mut(area)).rev() {
            let open = Vec::from_iter(layer.iter().map(|it| f32::from(it.x > 1.0)));
            let mut sum = vec![0.0; area];
            for (beam, &shift) in beams.iter_mut().zip(shifts.as_flattened()) {
                for ((light, from), open) in
                    shifted[margin..].iter_mut().zip(&beam[shift..]).zip(&open)
                {
                    *light = from * open;
                }
                let [own, a, b, c, d] = [margin, margin - 1, margin + 1, 1, margin + wide]
                    .map(|it| &shifted[it..][..area]);
                let (beam, open, sum) =
                    (&mut beam[margin..][..area], &open[..area], &mut sum[..area]);
                for at in 0..area {
                    beam[at] = (own[at] + a[at] + b[at] + c[at] + d[at]) * 0.2 * open[at];
                    sum[at] += beam[at];
                }
            }
            // The root stands for what bounces, which lifts half shade more than full shade.
            seen.iter_mut()
                .zip(sum)
                .for_each(|(seen, sum)| *seen = ((sum / 9.0).sqrt() * 255.0 + 0.5) as u8);
        }
        sky
    }
}

fn keep_nearer(known: &mut Vec3, offer: Vec3) {
    if offer.length_squared() < known.length_squared() {
        *known = offer;
    }
}
