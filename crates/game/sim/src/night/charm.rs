//! Charms: upgrades that last for the rest of the night. The player picks one of three after each
//! watch.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::kinds::CharmRack;
use crate::space::Body;
use crate::{Pose, World};

/// The number of charms that fit on the rack.
pub(super) const MAX_OFFERS: usize = 3;
/// The radius of a charm, as a fraction of the rack's width.
const CHARM_RADIUS: f32 = 0.16;
/// The distance between neighbouring charms, as a fraction of the rack's width.
const CHARM_SPACING: f32 = 0.315;
/// The height at which charms hang, as a fraction of the rack's height.
const CHARM_HEIGHT: f32 = 0.68;
/// How far in front of the rack's centre charms hang, as a fraction of the rack's depth.
const CHARM_FORWARD: f32 = 0.75;

/// An upgrade that lasts for the rest of the night.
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
    /// One extra lantern is lit again, both at once and after each watch.
    Ember,
    /// Foes are slower.
    Mist,
    /// A head shot gives its charged ball back.
    Thrift,
    /// Foes are faster, and everything earns more points.
    Daring,
}

/// Event: the player took a charm.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CharmTaken {
    pub charm: Charm,
}

/// The pose and radius of the charm (an upgrade on offer) in slot `index` of the charm rack.
/// Returns `None` if the scene has no rack.
pub fn rack_slot(world: &World, index: usize) -> Option<(Pose, f32)> {
    let rack = *world.ids_where::<&CharmRack>(|_| true).first()?;
    let size = world.get::<Body>(rack)?.size;
    let pose = world.pose(rack);

    // Slot 1 is in the middle, with slots 0 and 2 on either side.
    let across = (1.0 - index as f32) * CHARM_SPACING;
    let pos = pose.transform(Vec3::new(across, CHARM_HEIGHT, -CHARM_FORWARD) * size);
    Some((Pose { pos, ..pose }, size.x * CHARM_RADIUS))
}

/// The slot of the charm (an upgrade on the rack) that the ray `aim` points at, if any. Each charm
/// counts as a sphere. The ray must start in front of the rack, or inside the charm.
pub fn pointed_charm(world: &World, aim: Pose) -> Option<usize> {
    (0..MAX_OFFERS).find(|&index| {
        let Some((charm, radius)) = rack_slot(world, index) else { return false };
        let distance_along_ray = (charm.pos - aim.pos).dot(aim.forward()).max(0.0);
        let nearest_on_ray = aim.pos + aim.forward() * distance_along_ray;
        // The margin of one radius lets a hand that reaches into the charm still count as in front.
        let is_in_front = (aim.pos - charm.pos).dot(charm.forward()) > -radius;
        nearest_on_ray.distance(charm.pos) <= radius && is_in_front
    })
}
