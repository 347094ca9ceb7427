//! Sorts a frame's lights into a grid around the head, so that a pixel looks only at those near it.
//! Cells grow with the distance from the head, and the outermost have no end. lights.wgsl mirrors this.

use glam::{UVec2, Vec2, Vec3Swizzles};

use crate::cull::{Frustums, Sphere};
use crate::{Cone, Light};

pub(crate) const MOST_LIGHTS: usize = 1024;
const MOST_IN_A_CELL: u32 = 64;
const SIDE: u32 = 32;
const CELLS: usize = (SIDE * SIDE) as usize;
pub(crate) const MOST_PICKS: usize = CELLS + 1 + CELLS * MOST_IN_A_CELL as usize;

/// A light as the shaders read it.
pub(crate) type PackedLight = [[f32; 4]; 3];

#[derive(Default)]
pub(crate) struct LightGrid {
    pub lights: Vec<PackedLight>,
    /// Where each cell's list starts in this same array, and then the lists. Empty with no lights.
    pub picks: Vec<u32>,
    in_view: Vec<Light>,
}

impl LightGrid {
    pub fn fill(&mut self, lights: &[Light], frustums: &Frustums) {
        let is_in_view =
            |it: &&Light| frustums.sees(Sphere { centre: it.position, radius: it.range }).is_some();
        // Room for all, so that turning the head allocates nothing.
        self.in_view.clear();
        self.in_view.reserve(lights.len());
        self.in_view.extend(lights.iter().filter(is_in_view));
        self.in_view
            .sort_unstable_by_key(|it| it.position.distance_squared(frustums.head).to_bits());
        self.in_view.truncate(MOST_LIGHTS);
        self.lights.clear();
        self.lights.reserve(lights.len());
        self.lights.extend(self.in_view.iter().map(packed));

        self.picks.clear();
        self.picks.reserve(MOST_PICKS);
        if self.lights.is_empty() {
            return;
        }

        let cells = |light: &Light| {
            let [low, high] = [-light.range, light.range]
                .map(|it| cell((light.position - frustums.head).xz() + it));
            (low.y..=high.y)
                .flat_map(move |z| (low.x..=high.x).map(move |x| (z * SIDE + x) as usize))
        };
        let mut room = [0; CELLS];
        self.in_view
            .iter()
            .flat_map(cells)
            .for_each(|cell| room[cell] = MOST_IN_A_CELL.min(room[cell] + 1));
        self.picks.push(CELLS as u32 + 1);
        (0..CELLS).for_each(|cell| self.picks.push(self.picks[cell] + room[cell]));
        self.picks.resize(self.picks[CELLS] as usize, 0);
        for (number, light) in (0..).zip(&self.in_view) {
            for cell in cells(light) {
                if room[cell] > 0 {
                    let slot = self.picks[cell + 1] - room[cell];
                    (self.picks[slot as usize], room[cell]) = (number, room[cell] - 1);
                }
            }
        }
    }
}

fn cell(offset: Vec2) -> UVec2 {
    (offset.signum() * offset.abs().map(f32::sqrt) * 1.5 + (SIDE / 2) as f32)
        .as_uvec2()
        .min(UVec2::splat(SIDE - 1))
}

fn packed(light: &Light) -> PackedLight {
    let (axis, spread) =
        light.cone.map_or((glam::Vec3::ZERO, 1.0), |Cone { axis, angles: [inner, outer] }| {
            let sharpness = (inner.cos() - outer.cos()).max(0.001).recip();
            (axis * sharpness, -outer.cos() * sharpness)
        });
    [light.position.extend(light.range), light.color.extend(spread), axis.extend(0.0)]
        .map(Into::into)
}
