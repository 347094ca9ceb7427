//! Finds a shadow map for each lamp in a frame, and draws the maps that were not baked.

use std::mem;
use std::sync::Arc;

use super::baked::BakedLampMaps;
use super::cube_map::{Reach, Sample, append_map, sample_count};
use crate::Light;

/// The width in samples of the faces of a map that is drawn during a frame.
const SIDE: usize = 16;
const SAMPLES_PER_MAP: usize = sample_count(SIDE);
/// The most maps that a frame can use, besides the baked ones.
const MAX_MAPS: usize = 256;
/// The greatest size of [`LampMaps::frame_samples`].
pub(crate) const MAX_FRAME_MAP_BYTES: usize = MAX_MAPS * SAMPLES_PER_MAP * size_of::<Sample>();
/// A frame starts no new map once it has done this much work, as [`append_map`] counts it. The work
/// is counted instead of timed, so that pictures do not depend on the machine's speed.
const MAX_WORK_PER_FRAME: usize = 60_000;

/// Where the shader finds a lamp's shadow map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct MapLocation {
    /// Whether the map is among the baked maps, instead of in [`LampMaps::frame_samples`].
    pub is_baked: bool,
    /// The map's index among those maps.
    pub index: usize,
    /// The width of the map's faces, in samples.
    pub side: usize,
}

/// The shadow maps of the lamps in a scene with a level.
pub(crate) struct LampMaps {
    baked: Arc<BakedLampMaps>,
    current: FrameMaps,
    /// The last frame's maps. A lamp that has not moved since then reuses its map.
    previous: FrameMaps,
    /// The work that the current frame has done.
    work: usize,
}

/// The maps that one frame uses, apart from the baked ones.
struct FrameMaps {
    /// The lamp of each map.
    lamps: Vec<Reach>,
    /// The maps, one after another.
    samples: Vec<Sample>,
}

impl FrameMaps {
    /// Reserves room for the most maps, so that no frame allocates.
    fn new() -> Self {
        Self {
            lamps: Vec::with_capacity(MAX_MAPS),
            samples: Vec::with_capacity(MAX_MAPS * SAMPLES_PER_MAP),
        }
    }

    /// Finds a map that fits `lamp`. Returns the lamp that it was drawn for, and its samples.
    fn find(&self, lamp: Reach) -> Option<(Reach, &[Sample])> {
        let index = self.lamps.iter().position(|drawn| drawn.covers(lamp))?;
        Some((self.lamps[index], &self.samples[index * SAMPLES_PER_MAP..][..SAMPLES_PER_MAP]))
    }
}

impl LampMaps {
    pub fn new(baked: Arc<BakedLampMaps>) -> Self {
        Self { baked, current: FrameMaps::new(), previous: FrameMaps::new(), work: 0 }
    }

    /// Starts a frame with no maps of its own, and a fresh allowance of work.
    pub fn begin_frame(&mut self) {
        mem::swap(&mut self.current, &mut self.previous);
        self.current.lamps.clear();
        self.current.samples.clear();
        self.work = 0;
    }

    /// Finds or draws a shadow map for `light`. Returns `None` if this frame has reached
    /// [`MAX_MAPS`] or [`MAX_WORK_PER_FRAME`], so ask for the most important lights first.
    pub fn map_for(&mut self, light: &Light) -> Option<MapLocation> {
        let lamp = Reach::of(light);
        if let Some(index) = self.baked.find(lamp) {
            return Some(MapLocation { is_baked: true, index, side: self.baked.side });
        }

        let index = self.current.lamps.len();
        if index == MAX_MAPS {
            return None;
        }
        if let Some((drawn_for, samples)) = self.previous.find(lamp) {
            self.current.samples.extend_from_slice(samples);
            self.current.lamps.push(drawn_for);
        } else if self.work < MAX_WORK_PER_FRAME {
            self.work += append_map(&mut self.current.samples, SIDE, &self.baked.level, lamp, &[]);
            self.current.lamps.push(lamp);
        } else {
            return None;
        }
        Some(MapLocation { is_baked: false, index, side: SIDE })
    }

    /// The maps that this frame uses, apart from the baked ones.
    pub fn frame_samples(&self) -> &[Sample] {
        &self.current.samples
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;

    #[test]
    fn a_frame_does_limited_work_and_later_frames_draw_the_remaining_maps() {
        let floor = |storey: i32| {
            let y = storey as f32;
            [vec3(-90.0, y, -90.0), vec3(90.0, y, -90.0), vec3(0.0, y, 90.0)]
        };
        let baked = BakedLampMaps::new((-8..8).map(floor).collect(), &[]);
        let mut maps = LampMaps::new(Arc::new(baked));
        let lamp = |index: usize| Light::point(vec3(index as f32 * 0.1, 0.5, 0.0), Vec3::ONE, 9.0);
        let mut count_mapped = || {
            maps.begin_frame();
            (0..300).filter_map(|index| maps.map_for(&lamp(index))).count()
        };

        let counts = [(); 12].map(|()| count_mapped());
        assert!((20..MAX_MAPS).contains(&counts[0]), "{counts:?}");
        assert!(counts.is_sorted() && counts[11] == MAX_MAPS, "{counts:?}");
    }
}
