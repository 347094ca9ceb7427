//! Offering charms, taking one, and what each does.

use strum::VariantArray;

use super::charm::{Charm, CharmTaken, OFFERED, on_the_rack, pointed_charm};
use super::progress::Night;
use crate::behaviour::bell::Bell;
use crate::behaviour::cargo::Offering;
use crate::behaviour::flame;
use crate::behaviour::quiver::Quiver;
use crate::player::Intent;
use crate::{Id, PrefabId, Scene, Tick, World, ticks};

/// For this long none can be taken, so that a last throw of the watch chooses nothing.
const DELAY: u32 = ticks(1.5);

impl Night {
    pub(super) fn offer_charms(&mut self, tick: &mut Tick<'_>) {
        let mut left =
            Vec::from_iter(Charm::VARIANTS.iter().copied().filter(|it| !self.charms.contains(it)));
        self.offers.clear();
        while on_the_rack(tick.world, 0).is_some()
            && self.offers.len() < OFFERED
            && !left.is_empty()
        {
            self.offers.push(left.remove(tick.random.range(0.0..left.len() as f32) as usize));
        }
    }

    pub(super) fn choose_a_charm(&mut self, tick: &mut Tick<'_>) {
        let Intent { aim, throw_pressed, pressed, .. } = *tick.intent;
        // A grip that points from afar is a driver's.
        let is_in_reach = |&index: &usize| {
            throw_pressed
                || on_the_rack(tick.world, index)
                    .is_some_and(|(it, radius)| it.pos.distance(aim.pos) <= radius)
        };
        if self.age >= DELAY && !self.offers.is_empty() && (throw_pressed || pressed.grab[1]) {
            pointed_charm(tick.world, aim)
                .filter(is_in_reach)
                .into_iter()
                .for_each(|it| self.take_charm(it, tick));
        }
    }

    pub(super) fn take_charm(&mut self, offer: usize, Tick { world, events, .. }: &mut Tick<'_>) {
        let Some(&charm) = self.offers.get(offer) else { return };
        self.offers.clear();
        self.charms.push(charm);
        events.push(CharmTaken { charm });
        match charm {
            Charm::Swift => world.update(Id::PLAYER, |it: &mut Quiver| it.recharge *= 0.7),
            Charm::Heavy => world.update(Id::PLAYER, |it: &mut Quiver| it.power += 1.0),
            Charm::Chime => world.update(Id::PLAYER, |it: &mut Bell| {
                (it.duration, it.parry) = (it.duration * 1.3, it.parry * 2.0)
            }),
            Charm::Bounty => {
                world
                    .all::<Offering>()
                    .into_iter()
                    .for_each(|(id, _)| world.update(id, |it: &mut Offering| it.balls += 2.0));
            }
            Charm::Ember => flame::unlit_lanterns(world)
                .take(1)
                .for_each(|id| flame::set(world, id, true, events)),
            Charm::Keen | Charm::Mist | Charm::Thrift | Charm::Daring => {}
        }
    }

    /// What its charms multiply the speed of foes by, and the size of their heads.
    pub(super) fn charmed_foes(&self) -> [f32; 2] {
        let factor = |charm, factor| if self.charms.contains(&charm) { factor } else { 1.0 };
        [factor(Charm::Mist, 0.85) * factor(Charm::Daring, 1.1), factor(Charm::Keen, 1.35)]
    }
}

/// Gives back what charms have changed.
pub(super) fn undo_all(world: &mut World, scene: &Scene) {
    for (id, PrefabId(index)) in world.all() {
        let prefab = &scene.prefabs[index];
        prefab.get::<Bell>().into_iter().for_each(|&it| world.set(id, it));
        prefab.get::<Offering>().into_iter().for_each(|&it| world.set(id, it));
        if let Some(own) = prefab.get::<Quiver>() {
            world.update(id, |it: &mut Quiver| (it.recharge, it.power) = (own.recharge, own.power));
        }
    }
}
