//! Takes the chief from phase to phase.

use super::chief::Enraged;
use super::progress::Night;
use super::rules::Rules;
use crate::activity::Activity;
use crate::behaviour::blows::Blows;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::shield::Shield;
use crate::behaviour::stomp::Stomp;
use crate::scene::Prefab;
use crate::{Data, Id, Tick, World, state, ticks};

/// As a phase begins it cannot be hurt for this long.
const WARD: u32 = ticks(3.0);

impl Night {
    /// The shares of the chief's health at which its later phases begin.
    pub fn phase_thresholds<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = f32> + use<'a> {
        let wave = self.chief.and_then(|it| rules.watch(self.watch).waves.get(it.wave));
        wave.into_iter().flat_map(|it| it.phases.iter().flatten()).map(|it| it.below)
    }

    pub(super) fn lead_the_chief(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let Some(mut chief) = self.chief else { return };
        let (id, health) = (chief.id, chief.health(tick.world));
        chief.age = chief.age.saturating_add(1);
        let phases =
            rules.watch(self.watch).waves.get(chief.wave).and_then(|it| it.phases.as_ref());
        if let Some(phase) = phases
            .and_then(|it| it.get(chief.phases_begun))
            .filter(|it| health > 0.0 && health <= it.below)
        {
            (chief.phases_begun, chief.age) = (chief.phases_begun + 1, 0);
            if let Some(prefab) = phase.becomes {
                take_the_ways_of(&tick.scene.prefabs[prefab.0], tick.world, id);
                self.apply_odds(rules, tick.world, id);
            }
            if let Some(prefab) = phase.calls {
                (0..self.crowd_of(phase.count, None, rules))
                    .for_each(|_| _ = self.send(prefab, chief.wave, rules, tick));
            }
            tick.events.push(Enraged { id, phase: chief.phases_begun as u32 + 1 });
        }
        tick.world.update(id, |it: &mut Health| {
            it.is_warded = chief.phases_begun > 0 && chief.age < WARD
        });
        self.chief = Some(chief);
    }
}

fn take_the_ways_of(prefab: &Prefab, world: &mut World, id: Id) {
    fn copy<C: Data>(prefab: &Prefab, world: &mut World, id: Id) {
        match prefab.get::<C>() {
            Some(it) => world.set(id, it.clone()),
            None => drop(world.remove::<C>(id)),
        }
    }
    let (wave, worth) =
        (world.get::<Stomp>(id).and_then(|it| it.wave), world.get::<Blows>(id).map(|it| it.worth));
    [copy::<Blows>, copy::<Stomp>, copy::<Hurl>, copy::<Shield>]
        .into_iter()
        .for_each(|copy| copy(prefab, world, id));
    world.update(id, |it: &mut Stomp| it.wave = wave);
    world.update(id, |it: &mut Blows| it.worth = worth.unwrap_or(it.worth));
    world.update(id, |it: &mut Follow| {
        it.speed = prefab.get::<Follow>().map_or(0.0, |own| own.speed)
    });
    world.update(id, |it: &mut Activity| it.restart(state::STAGGER));
}
