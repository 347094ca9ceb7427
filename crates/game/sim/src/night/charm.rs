//! Charms: after each watch, one of three is chosen, and lasts for the night.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::kinds::CharmRack;
use crate::space::Body;
use crate::{Pose, World};

pub(super) const OFFERED: usize = 3;
/// Of a charm, as a share of the rack's width.
const RADIUS: f32 = 0.16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Charm {
    /// The weak ball comes back sooner.
    Swift,
    /// A charged ball hits harder.
    Heavy,
    /// Heads are easier to hit.
    Keen,
    /// A spirit gives more balls.
    Bounty,
    /// The bell rings longer, and parries harder.
    Chime,
    /// One more lantern is lit again, now and after each watch.
    Ember,
    /// Foes are slower.
    Mist,
    /// A head shot gives its charged ball back.
    Thrift,
    /// Foes are faster, and all is worth more.
    Daring,
}

/// The player has a new charm.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CharmTaken {
    pub charm: Charm,
}

/// Where an offer hangs, facing the way that the rack does, and its radius.
pub fn on_the_rack(world: &World, index: usize) -> Option<(Pose, f32)> {
    let rack = *world.those::<&CharmRack>(|_| true).first()?;
    let (size, pose) = (world.get::<Body>(rack)?.size, world.pose(rack));
    let pos = pose.transform(Vec3::new((1.0 - index as f32) * 0.315, 0.68, -0.75) * size);
    Some((Pose { pos, ..pose }, size.x * RADIUS))
}

/// The index of the offer that `aim` is at, or points at from the front.
pub fn pointed_charm(world: &World, aim: Pose) -> Option<usize> {
    (0..OFFERED).find(|&index| {
        on_the_rack(world, index).is_some_and(|(charm, radius)| {
            let along = (charm.pos - aim.pos).dot(aim.forward()).max(0.0);
            (aim.pos + aim.forward() * along).distance(charm.pos) <= radius
                && (aim.pos - charm.pos).dot(charm.forward()) > -radius
        })
    })
}
