//! Refuses solids by the hundred on one spot. Each would touch every other, so the time and memory
//! of a tick would grow by the square of their number.

use std::collections::BTreeMap;

use glam::Vec3;
use onigokko_document::{Fault, Value};

use crate::prefab::Prefab;

const MOST_IN_A_HEAP: u32 = 500;

/// How many start in each cell. A solid's cell is no larger than itself, so all in one overlap.
#[derive(Default)]
pub(super) struct Heaps(BTreeMap<[[i64; 3]; 2], u32>);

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
        let count = self.0.entry([cell, place]).or_default();
        *count += it.count;
        if *count > MOST_IN_A_HEAP {
            return Err(written
                .fault(format!("more than {MOST_IN_A_HEAP} solid entities start on this spot"))
                .help("give each a `pos` of its own, or scatter them with `count` and `spread`"));
        }
        Ok(())
    }
}
