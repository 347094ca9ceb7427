//! Refuses solids by the hundred on one spot. Each would touch every other, so the time and memory
//! of a tick would grow by the square of their number.

use std::collections::BTreeMap;

use glam::Vec3;
use onigokko_document::{Fault, Value};
use rapier3d_f64::parry::partitioning::Bvh;
use rapier3d_f64::prelude::Aabb;

use crate::prefab::Prefab;
use crate::space::Motion;

const MOST_IN_A_HEAP: u32 = 500;
/// As many as the largest heap has. Loose bodies can make more with no two on one spot.
const MOST_OVERLAPS: u32 = MOST_IN_A_HEAP * MOST_IN_A_HEAP / 2;
/// Of a loose body's box, the share that counts, so that what only touches does not.
const CORE: f32 = 0.98;

#[derive(Default)]
pub(super) struct Heaps {
    /// How many start in each cell. A solid's cell is no larger than itself, so all in one overlap.
    cells: BTreeMap<[[i64; 3]; 2], u32>,
    /// The boxes round the loose bodies, and the pairs of them that overlap.
    loose: Bvh,
    overlaps: u32,
}

impl Heaps {
    pub fn add(&mut self, it: &Prefab, written: Value<'_>) -> Result<(), Fault> {
        if it.motion.is_none() || it.spread.is_some() {
            return Ok(());
        }
        let width = it.size.x.min(it.size.z);
        let millimetres = (Vec3::new(width, it.size.y, width) * 1000.0).to_array();
        let cell = millimetres.map(|side| 1_i64 << (side as u64).max(1).ilog2());
        let place =
            [0, 1, 2].map(|axis| ((it.pose.pos[axis] * 1000.0) as i64).div_euclid(cell[axis]));
        let count = self.cells.entry([cell, place]).or_default();
        *count += it.count;
        if *count > MOST_IN_A_HEAP {
            return Err(written
                .fault(format!("more than {MOST_IN_A_HEAP} solid entities start on this spot"))
                .help("give each a `pos` of its own, or scatter them with `count` and `spread`"));
        }
        if it.motion == Some(Motion::Dynamic) && it.count == 1 {
            self.add_loose(it);
        }
        if self.overlaps > MOST_OVERLAPS {
            return Err(written
                .fault(format!("with this one, more than {MOST_OVERLAPS} pairs of dynamic bodies start inside each other"))
                .help("move them apart, or scatter them with `count` and `spread`"));
        }
        Ok(())
    }

    fn add_loose(&mut self, &Prefab { size, pose, .. }: &Prefab) {
        let half: Vec3 = Vec3::AXES.map(|axis| (pose.rot * (axis * size / 2.0)).abs()).iter().sum();
        let middle = pose.transform(Vec3::Y * size.y / 2.0);
        let bounds = Aabb::from_half_extents(middle.into(), (half * CORE).into());
        self.overlaps += self.loose.intersect_aabb(&bounds).count() as u32;
        self.loose.insert(bounds, self.loose.leaf_count());
    }
}
