//! The shadow maps of the lamps that stand still, which are drawn when a level loads.

use super::bvh::{Bvh, Triangle};
use super::cube_map::{MAX_SIDE, Reach, Sample, append_map, sample_count};
use super::shade::shade_around;
use crate::Light;

/// The most samples in all the baked maps together, which take 24 MiB. This also limits the time
/// that baking takes.
const MAX_SAMPLES: usize = (24 << 20) / size_of::<Sample>();
/// The narrowest that a face may be, in samples.
const MIN_SIDE: usize = 16;

/// A level's triangles, and the shadow maps of its still lamps.
pub(crate) struct BakedLampMaps {
    pub(super) level: Bvh,
    /// The width of each map's faces, in samples.
    pub(super) side: usize,
    /// The lamp of each map, sorted by its X coordinate.
    lamps: Vec<Reach>,
    /// The maps, one after another.
    pub samples: Vec<Sample>,
}

impl BakedLampMaps {
    /// Draws a map for each of `lamps`. The more lamps there are, the coarser their maps. Lamps
    /// that do not fit even at the coarsest size are left to be drawn frame by frame.
    pub fn new(triangles: Vec<Triangle>, lamps: &[Light]) -> Self {
        let mut side = MAX_SIDE;
        while side > MIN_SIDE && lamps.len() * sample_count(side) > MAX_SAMPLES {
            side /= 2;
        }
        let max_lamps = MAX_SAMPLES / sample_count(side);
        let mut lamps = Vec::from_iter(lamps.iter().take(max_lamps).map(Reach::of));
        lamps.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));

        let level = Bvh::new(triangles);
        let mut samples = Vec::with_capacity(lamps.len() * sample_count(side));
        for &lamp in &lamps {
            append_map(&mut samples, side, &level, lamp, &shade_around(&level, lamp.position));
        }
        Self { level, side, lamps, samples }
    }

    /// Returns the index of a baked map that fits `lamp`.
    pub(super) fn find(&self, lamp: Reach) -> Option<usize> {
        let count_left_of = |x: f32| self.lamps.partition_point(|baked| baked.position.x < x);
        let first = count_left_of(lamp.position.x - Reach::TOLERANCE);
        let end = count_left_of((lamp.position.x + Reach::TOLERANCE).next_up());
        (first..end).find(|&index| self.lamps[index].covers(lamp))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn more_lamps_get_coarser_maps_within_the_same_memory() {
        let lamp = |index: usize| Light::point(Vec3::NEG_X * index as f32, Vec3::ONE, 5.0);
        for (count, side, baked_count) in [(128, 64, 128), (129, 32, 129), (3000, 16, 2048)] {
            let lamps = Vec::from_iter((0..count).map(lamp));
            let baked = BakedLampMaps::new(Vec::new(), &lamps);
            assert_eq!(baked.side, side);
            assert!(baked.samples.len() <= MAX_SAMPLES);
            let found = lamps.iter().filter_map(|lamp| baked.find(Reach::of(lamp)));
            assert_eq!(found.count(), baked_count);
        }
    }
}
