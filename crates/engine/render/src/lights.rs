//! Bins a frame's lights into a horizontal grid around the head, so that each fragment is shaded
//! only by nearby lights.
//!
//! Cells grow with their distance from the head, and the outermost cells are unbounded. The grid
//! must match `lights.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::cull::{Culler, Sphere};
use crate::lamp_shadows::{LampMaps, MapLocation};
use crate::{Cone, Falloff, Light};

pub(crate) const MAX_LIGHTS: usize = 1024;
const MAX_LIGHTS_PER_CELL: u32 = 64;
/// The grid's width in cells.
const GRID_SIZE: u32 = 32;
/// A point `d` metres from the head, along one axis, is this times √d cells from the grid's centre.
const CELLS_PER_ROOT_METRE: f32 = 1.5;
const CELLS: usize = (GRID_SIZE * GRID_SIZE) as usize;
/// The greatest length of [`LightGrid::indices`].
pub(crate) const MAX_LIGHT_INDICES: usize = CELLS + 1 + CELLS * MAX_LIGHTS_PER_CELL as usize;

/// A light in the layout of `Light` in `lights.wgsl`, which documents the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PackedLight {
    position: [f32; 3],
    range: f32,
    color: [f32; 3],
    cone_offset: f32,
    cone_axis: [f32; 3],
    bits: u32,
}

#[derive(Default)]
pub(crate) struct LightGrid {
    /// The lights in view, nearest first.
    pub lights: Vec<PackedLight>,
    /// Starts with the offset of each cell's list within this same array, and the end of the last
    /// list. The lists of indices into `lights` follow. It is empty if there are no lights.
    pub indices: Vec<u32>,
    /// The lights' shadow maps, if the scene has a level.
    pub shadow_maps: Option<LampMaps>,
    /// `lights`, before packing.
    in_view: Vec<Light>,
}

impl LightGrid {
    /// Selects this frame's lights, finds their shadow maps, and lists the lights that reach each
    /// cell of the grid.
    pub fn fill(&mut self, lights: &[Light], culler: &Culler) {
        self.select_nearest_in_view(lights, culler);
        self.pack_with_shadow_maps();
        self.bin_into_cells(culler.head);
    }

    /// Fills `in_view` with the lights whose range reaches into view, nearest to the head first, up
    /// to [`MAX_LIGHTS`].
    fn select_nearest_in_view(&mut self, lights: &[Light], culler: &Culler) {
        let is_in_view = |light: &&Light| {
            let range = Sphere { centre: light.position, radius: light.range };
            // This serves only as a frustum test: it gives `None` for a sphere that is out of view.
            culler.allowed_error_if_visible(range).is_some()
        };
        // Reserve capacity for every light, so that turning the head does not allocate.
        self.in_view.clear();
        self.in_view.reserve(lights.len());
        self.in_view.extend(lights.iter().filter(is_in_view));
        // Positive floats sort in the same order as their bits.
        self.in_view
            .sort_unstable_by_key(|light| light.position.distance_squared(culler.head).to_bits());
        self.in_view.truncate(MAX_LIGHTS);
    }

    /// Fills `lights` from `in_view`. The nearest lights get shadow maps first.
    fn pack_with_shadow_maps(&mut self) {
        if let Some(maps) = &mut self.shadow_maps {
            maps.begin_frame();
        }
        self.lights.clear();
        self.lights.reserve(self.in_view.capacity());
        for light in &self.in_view {
            let map = self.shadow_maps.as_mut().and_then(|maps| maps.map_for(light));
            self.lights.push(pack_light(light, map));
        }
    }

    /// Fills `indices` with the list of lights for each cell, by a counting sort. A cell with too
    /// many lights keeps those that are nearest to the head.
    ///
    /// `indices` has two parts: a table of offsets, and then the lists. The list of cell `n` runs
    /// from `indices[n]` up to `indices[n + 1]`.
    fn bin_into_cells(&mut self, head: Vec3) {
        self.indices.clear();
        self.indices.reserve(MAX_LIGHT_INDICES);
        if self.lights.is_empty() {
            return;
        }

        // Give each cell one slot for each light that reaches it, up to the limit.
        let mut free_slots = [0; CELLS];
        for light in &self.in_view {
            for cell in cells_in_range(light, head) {
                free_slots[cell] = MAX_LIGHTS_PER_CELL.min(free_slots[cell] + 1);
            }
        }

        // Write the table of offsets. The lists start right after its `CELLS + 1` entries.
        let mut offset = CELLS as u32 + 1;
        self.indices.push(offset);
        for count in &free_slots {
            offset += count;
            self.indices.push(offset);
        }
        self.indices.resize(offset as usize, 0);

        // Fill each list from its start. The lights come nearest first, so a full cell drops the
        // farthest.
        for (light_index, light) in (0..).zip(&self.in_view) {
            for cell in cells_in_range(light, head) {
                if free_slots[cell] > 0 {
                    let list_end = self.indices[cell + 1];
                    // The free slots are the last ones of the cell's list, so this is the first of
                    // them.
                    let slot = list_end - free_slots[cell];
                    self.indices[slot as usize] = light_index;
                    free_slots[cell] -= 1;
                }
            }
        }
    }
}

/// The indices of the cells that overlap the square around a light's range.
fn cells_in_range(light: &Light, head: Vec3) -> impl Iterator<Item = usize> + use<> {
    let offset = (light.position - head).xz();
    let min = cell_at(offset - light.range);
    let max = cell_at(offset + light.range);
    (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| (z * GRID_SIZE + x) as usize))
}

/// The column and row of the light grid's cell at a horizontal `offset` from the head, in metres.
/// The head is at the centre of the grid.
fn cell_at(offset: Vec2) -> UVec2 {
    // The square root makes cells grow with their distance from the head.
    let from_centre = offset.signum() * offset.abs().map(f32::sqrt) * CELLS_PER_ROOT_METRE;
    let cell = from_centre + (GRID_SIZE / 2) as f32;
    // Clamp to the grid, so that the outermost cells take everything beyond it. The cast turns
    // negative coordinates into 0.
    cell.as_uvec2().min(UVec2::splat(GRID_SIZE - 1))
}

/// Packs a light for the shader.
///
/// A spot light's cone is stored as a scaled axis and an offset. The shader then gets the beam's
/// strength in a direction from `dot(direction, cone_axis) + cone_offset`, which is 0 at the outer
/// angle and 1 at the inner one.
fn pack_light(light: &Light, shadow_map: Option<MapLocation>) -> PackedLight {
    let (cone_axis, cone_offset) = match light.cone {
        // A point light is at full strength in every direction.
        None => (Vec3::ZERO, 1.0),
        Some(Cone { axis, angles: [inner, outer] }) => {
            // The lower limit avoids dividing by zero when the two angles are equal.
            let sharpness = (inner.cos() - outer.cos()).max(0.001).recip();
            (axis * sharpness, -outer.cos() * sharpness)
        }
    };
    PackedLight {
        position: light.position.into(),
        range: light.range,
        color: light.color.into(),
        cone_offset,
        cone_axis: cone_axis.into(),
        bits: pack_bits(light.falloff, shadow_map),
    }
}

/// Packs a light's falloff and the location of its shadow map, as `Light.bits` in `lights.wgsl`.
fn pack_bits(falloff: Falloff, shadow_map: Option<MapLocation>) -> u32 {
    const GLTF_FALLOFF: u32 = 1;
    const HAS_FRAME_MAP: u32 = 2;

    let mut bits = if falloff == Falloff::Gltf { GLTF_FALLOFF } else { 0 };
    if let Some(map) = shadow_map {
        if !map.is_baked {
            bits |= HAS_FRAME_MAP;
        }
        bits |= (map.side as u32) << 8;
        bits |= (map.index as u32) << 16;
    }
    bits
}
