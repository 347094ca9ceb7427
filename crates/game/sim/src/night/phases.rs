//! Moves the chief (the boss of a watch) to its next phase as its health falls.

use super::chief::{Chief, Enraged};
use super::progress::Night;
use super::rules::Rules;
use super::watch::Phase;
use crate::activity::Activity;
use crate::behaviour::blows::Blows;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::shield::Shield;
use crate::behaviour::stomp::Stomp;
use crate::scene::Prefab;
use crate::{Data, Id, Tick, World, state, ticks};

/// The chief cannot be hurt for this long after a phase begins.
const INVULNERABLE_TICKS: u32 = ticks(3.0);

impl Night {
    /// The fractions of the chief's health at which its later phases begin.
    pub fn phase_thresholds<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = f32> + use<'a> {
        self.chief_phases(rules).iter().map(|phase| phase.below)
    }

    /// The chief's phases after the first. Empty while there is no chief.
    fn chief_phases<'a>(&self, rules: &'a Rules) -> &'a [Phase] {
        let wave = self.chief.and_then(|chief| rules.watch(self.watch).waves.get(chief.wave));
        wave.and_then(|wave| wave.phases.as_deref()).unwrap_or_default()
    }

    /// Begins the chief's next phase if that is due, and updates its invulnerability.
    pub(super) fn step_chief(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let Some(mut chief) = self.chief else { return };
        chief.ticks_in_phase = chief.ticks_in_phase.saturating_add(1);

        let health_fraction = chief.health(tick.world);
        if let Some(next_phase) = self.chief_phases(rules).get(chief.phases_begun)
            && health_fraction > 0.0
            && health_fraction <= next_phase.below
        {
            self.begin_phase(&mut chief, next_phase, rules, tick);
        }

        let is_invulnerable = chief.phases_begun > 0 && chief.ticks_in_phase < INVULNERABLE_TICKS;
        tick.world.update(chief.id, |health: &mut Health| health.is_invulnerable = is_invulnerable);
        self.chief = Some(chief);
    }

    /// Changes the chief's attacks and calls in its helpers, as `phase` says.
    fn begin_phase(&self, chief: &mut Chief, phase: &Phase, rules: &Rules, tick: &mut Tick<'_>) {
        chief.phases_begun += 1;
        chief.ticks_in_phase = 0;

        if let Some(prefab) = phase.becomes {
            adopt_behaviour(&tick.scene.prefabs[prefab.0], tick.world, chief.id);
            self.apply_difficulty(rules, tick.world, chief.id);
        }
        if let Some(prefab) = phase.calls {
            for _ in 0..self.scaled_count(phase.count, None, rules) {
                self.spawn_foe(prefab, chief.wave, rules, tick);
            }
        }
        tick.events.push(Enraged { id: chief.id, phase: chief.phases_begun as u32 + 1 });
    }
}

/// Gives the entity `id` the speed, attacks and shield of `prefab`, and makes it stagger.
fn adopt_behaviour(prefab: &Prefab, world: &mut World, id: Id) {
    // A shockwave that is already spreading carries on, and the entity is worth the same points.
    let shockwave = world.get::<Stomp>(id).and_then(|stomp| stomp.wave);
    let worth = world.get::<Blows>(id).map(|blows| blows.worth);

    copy_or_remove::<Blows>(prefab, world, id);
    copy_or_remove::<Stomp>(prefab, world, id);
    copy_or_remove::<Hurl>(prefab, world, id);
    copy_or_remove::<Shield>(prefab, world, id);

    world.update(id, |stomp: &mut Stomp| stomp.wave = shockwave);
    world.update(id, |blows: &mut Blows| blows.worth = worth.unwrap_or(blows.worth));

    let speed = prefab.get::<Follow>().map_or(0.0, |follow| follow.speed);
    world.update(id, |follow: &mut Follow| follow.speed = speed);
    world.update(id, |activity: &mut Activity| activity.restart(state::STAGGER));
}

/// Copies the prefab's component `C` to the entity, or removes the entity's if the prefab has none.
fn copy_or_remove<C: Data>(prefab: &Prefab, world: &mut World, id: Id) {
    if let Some(component) = prefab.get::<C>() {
        world.set(id, component.clone());
    } else {
        world.remove::<C>(id);
    }
}
