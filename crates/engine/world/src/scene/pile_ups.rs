//! Refuses scenes that start hundreds of solid bodies on one spot. Each body would touch every
//! other, so a tick's time and memory would grow with the square of their number.

use std::collections::BTreeMap;

use glam::Vec3;
use onigokko_document::{Fault, Value};
use rapier3d_f64::parry::partitioning::Bvh;
use rapier3d_f64::prelude::Aabb;

use super::prefab::Prefab;
use crate::space::Motion;

const MAX_ON_ONE_SPOT: u32 = 500;
/// The limit on overlapping pairs of dynamic bodies, which is about as many as the largest allowed
/// pile has. Dynamic bodies can exceed it even if no two are on the same spot.
const MAX_OVERLAPS: u32 = MAX_ON_ONE_SPOT * MAX_ON_ONE_SPOT / 2;
/// A dynamic body's bounds are scaled by this, so that bodies that only touch do not count as
/// overlapping.
const BOUNDS_SHRINK: f32 = 0.98;

/// A cell of a grid whose spacing depends on the body. A body's cell is no larger than the body, so
/// all the bodies in one cell overlap.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    /// A power of two along each axis, in millimetres.
    size: [i64; 3],
    coordinates: [i64; 3],
}

impl Cell {
    /// The grid cell in which the prefab's body starts.
    ///
    /// Each side of the cell is the body's size rounded down to a power of two, so bodies of
    /// similar size share a grid. The narrower of the body's two horizontal sides is used for both
    /// X and Z.
    fn of(prefab: &Prefab) -> Self {
        let width = prefab.size.x.min(prefab.size.z);
        let body_mm = (Vec3::new(width, prefab.size.y, width) * 1000.0).to_array();
        // `1 << ilog2(n)` is the largest power of two that is no greater than `n`.
        let size = body_mm.map(|side| 1_i64 << (side as u64).max(1).ilog2());
        let pos_mm = prefab.pose.pos * 1000.0;
        let coordinates = [0, 1, 2].map(|axis| (pos_mm[axis] as i64).div_euclid(size[axis]));
        Self { size, coordinates }
    }
}

/// Counts the bodies that start inside each other.
#[derive(Default)]
pub(super) struct PileUpCheck {
    /// How many bodies start in each grid cell.
    cells: BTreeMap<Cell, u32>,
    /// The bounding boxes of the dynamic bodies.
    dynamic_bounds: Bvh,
    /// How many pairs of those boxes overlap.
    overlaps: u32,
}

impl PileUpCheck {
    /// Counts the bodies of `prefab`, and fails if too many of the scene's bodies now start inside
    /// each other. The error points at `written`, the prefab's table.
    ///
    /// A prefab with no body is skipped. So is one with a `spread`, since its copies are scattered.
    pub fn add(&mut self, prefab: &Prefab, written: Value<'_>) -> Result<(), Fault> {
        if prefab.motion.is_none() || prefab.spread.is_some() {
            return Ok(());
        }

        let count = self.cells.entry(Cell::of(prefab)).or_default();
        *count += prefab.count;
        if *count > MAX_ON_ONE_SPOT {
            return Err(written
                .fault(format!("more than {MAX_ON_ONE_SPOT} solid entities start on this spot"))
                .help("give each a `pos` of its own, or scatter them with `count` and `spread`"));
        }

        if prefab.motion == Some(Motion::Dynamic) && prefab.count == 1 {
            self.count_overlaps(prefab);
        }
        if self.overlaps > MAX_OVERLAPS {
            return Err(written
                .fault(format!("with this one, more than {MAX_OVERLAPS} pairs of dynamic bodies start inside each other"))
                .help("move them apart, or scatter them with `count` and `spread`"));
        }
        Ok(())
    }

    /// Counts the earlier dynamic bodies that this one overlaps, and then adds its bounds.
    fn count_overlaps(&mut self, &Prefab { size, pose, .. }: &Prefab) {
        // These are the half extents of the axis-aligned box around the rotated body.
        let half_extents: Vec3 =
            Vec3::AXES.map(|axis| (pose.rot * (axis * size / 2.0)).abs()).iter().sum();
        let middle = pose.transform(Vec3::Y * size.y / 2.0);
        let bounds = Aabb::from_half_extents(middle.into(), (half_extents * BOUNDS_SHRINK).into());
        self.overlaps += self.dynamic_bounds.intersect_aabb(&bounds).count() as u32;
        // Each box needs a distinct index, so the number of boxes so far is used.
        self.dynamic_bounds.insert(bounds, self.dynamic_bounds.leaf_count());
    }
}
