//! Offers charms, lets the player take one, and applies its effect.

use strum::VariantArray;

use super::charm::{Charm, CharmTaken, MAX_OFFERS, pointed_charm, rack_slot};
use crate::behaviour::bell::Bell;
use crate::behaviour::cargo::Offering;
use crate::behaviour::flame;
use crate::behaviour::quiver::Quiver;
use crate::player::Intent;
use crate::player::hands::Side;
use crate::{Id, PrefabId, Scene, Tick, World, ticks};

/// No charm can be taken for this long after a gathering begins, so that a last throw from the
/// watch does not choose one by accident.
const INPUT_LOCKOUT_TICKS: u32 = ticks(1.5);

// The strength of each charm. docs/nights.md has the same numbers.
const SWIFT_RECHARGE_FACTOR: f32 = 0.7;
const HEAVY_EXTRA_POWER: f32 = 1.0;
const KEEN_HEAD_SIZE_FACTOR: f32 = 1.35;
const BOUNTY_EXTRA_BALLS: f32 = 2.0;
const CHIME_DURATION_FACTOR: f32 = 1.3;
const CHIME_PARRY_FACTOR: f32 = 2.0;
const MIST_SPEED_FACTOR: f32 = 0.85;
const DARING_SPEED_FACTOR: f32 = 1.1;
const DARING_POINTS_FACTOR: f32 = 1.3;

/// The charms that the player has, and those that they can choose from.
#[derive(Debug, Clone, Default)]
pub struct Charms {
    /// The charms that the player has taken, the oldest first.
    pub taken: Vec<Charm>,
    /// The charms that hang on the rack.
    pub offers: Vec<Charm>,
}

impl Charms {
    /// Whether the player has taken `charm`.
    pub(super) fn has(&self, charm: Charm) -> bool {
        self.taken.contains(&charm)
    }

    /// Picks up to three random charms (upgrades) that the player does not have yet, to offer on
    /// the rack. A scene with no rack gets no offers.
    pub(super) fn offer(&mut self, tick: &mut Tick<'_>) {
        let mut candidates: Vec<Charm> =
            Charm::VARIANTS.iter().copied().filter(|&charm| !self.has(charm)).collect();
        let has_a_rack = rack_slot(tick.world, 0).is_some();

        self.offers.clear();
        while has_a_rack && self.offers.len() < MAX_OFFERS && !candidates.is_empty() {
            let index = tick.random.range(0.0..candidates.len() as f32) as usize;
            self.offers.push(candidates.remove(index));
        }
    }

    /// Lets the player choose one of the charms (upgrades) on offer, by pointing at it and pressing
    /// `throw`, or by touching it and squeezing the grip.
    ///
    /// Input is ignored at the start of the gathering (the pause between fights), so that a late
    /// throw does not choose a charm by accident.
    pub(super) fn take_pointed(&mut self, ticks_in_gathering: u32, tick: &mut Tick<'_>) {
        let Intent { aim, select_pressed, pressed, .. } = *tick.intent;
        let is_choosing = select_pressed || pressed.grab[Side::Right as usize];
        if ticks_in_gathering < INPUT_LOCKOUT_TICKS || self.offers.is_empty() || !is_choosing {
            return;
        }
        let Some(offer) = pointed_charm(tick.world, aim) else { return };

        // The grip also drives the car, so a grab counts only when the hand is on the charm.
        let is_touching = rack_slot(tick.world, offer)
            .is_some_and(|(charm, radius)| charm.pos.distance(aim.pos) <= radius);
        if select_pressed || is_touching {
            self.take(offer, tick);
        }
    }

    /// Gives the player the charm (upgrade) at index `offer`, applies its immediate effect, and
    /// withdraws the other offers. Does nothing if there is no such offer.
    pub(super) fn take(&mut self, offer: usize, Tick { world, events, .. }: &mut Tick<'_>) {
        let Some(&charm) = self.offers.get(offer) else { return };
        self.offers.clear();
        self.taken.push(charm);
        events.push(CharmTaken { charm });

        match charm {
            Charm::Swift => world
                .update(Id::PLAYER, |quiver: &mut Quiver| quiver.recharge *= SWIFT_RECHARGE_FACTOR),
            Charm::Heavy => {
                world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.power += HEAVY_EXTRA_POWER)
            }
            Charm::Chime => world.update(Id::PLAYER, |bell: &mut Bell| {
                bell.duration *= CHIME_DURATION_FACTOR;
                bell.parry *= CHIME_PARRY_FACTOR;
            }),
            Charm::Bounty => {
                for (id, _) in world.all::<Offering>() {
                    world
                        .update(id, |offering: &mut Offering| offering.balls += BOUNTY_EXTRA_BALLS);
                }
            }
            Charm::Ember => {
                if let Some(lantern) = flame::unlit_lanterns(world).next() {
                    flame::set(world, lantern, true, events);
                }
            }
            // These have no immediate effect. The code that they affect checks for them with `has`.
            Charm::Keen | Charm::Mist | Charm::Thrift | Charm::Daring => {}
        }
    }

    /// The multiplier that the player's charms apply to the speed of foes.
    pub(super) fn foe_speed_factor(&self) -> f32 {
        self.factor_of(Charm::Mist, MIST_SPEED_FACTOR)
            * self.factor_of(Charm::Daring, DARING_SPEED_FACTOR)
    }

    /// The multiplier that the player's charms apply to the size of foes' heads.
    pub(super) fn foe_head_size_factor(&self) -> f32 {
        self.factor_of(Charm::Keen, KEEN_HEAD_SIZE_FACTOR)
    }

    /// The multiplier that the player's charms apply to the points that they earn.
    pub(super) fn points_factor(&self) -> f32 {
        self.factor_of(Charm::Daring, DARING_POINTS_FACTOR)
    }

    /// `factor` if the player has `charm`, or else 1.
    fn factor_of(&self, charm: Charm, factor: f32) -> f32 {
        if self.has(charm) { factor } else { 1.0 }
    }
}

/// Undoes the upgrades that the player's charms made to the bell, the offering boxes and the
/// quiver, by copying the original values from each entity's prefab.
pub(super) fn undo_charm_effects(world: &mut World, scene: &Scene) {
    for (id, PrefabId(index)) in world.all() {
        let prefab = &scene.prefabs[index];
        if let Some(&bell) = prefab.get::<Bell>() {
            world.set(id, bell);
        }
        if let Some(&offering) = prefab.get::<Offering>() {
            world.set(id, offering);
        }
        if let Some(original) = prefab.get::<Quiver>() {
            world.update(id, |quiver: &mut Quiver| {
                quiver.recharge = original.recharge;
                quiver.power = original.power;
            });
        }
    }
}
