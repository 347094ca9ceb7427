//! The night: one level of the game, in which the player defends lanterns from oni.
//!
//! A night alternates between two stages. In a *gathering*, the player catches spirits with a toy
//! car to earn charged balls. In a *watch*, waves of oni attack. The night is won at the end of the
//! last watch, and lost when the last lantern goes out.
//!
//! [`Rules`] holds what the scene file says, and [`Night`] holds the progress so far. Start reading
//! at `course.rs`, which takes a night from stage to stage.

mod bonus;
mod captions;
mod charm;
mod chief;
mod choosing;
mod course;
mod fortune;
mod gathering;
mod gong;
mod lesson;
mod refill;
mod retry;
mod rules;
mod score;
mod spawner;
mod stage;
mod status;
mod stored;
mod watch;
mod waves;

pub use bonus::{Bonus, Bonuses, Source, Tally};
pub use captions::Captions;
pub use charm::{Charm, CharmTaken, pointed_charm, rack_slot};
pub use chief::{Chief, Enraged};
pub use choosing::Charms;
pub use course::{Night, Stolen};
pub use fortune::{Fortune, Setbacks};
pub use gong::Readied;
pub use lesson::{Lesson, Showing, Taught};
pub use retry::RETRY_HOLD_TICKS;
pub use rules::{DifficultyScale, Rules, Theme, Tuning};
pub use score::Score;
pub use spawner::{Arrived, SpawnedByWave};
pub use stage::{Began, Stage};
pub use watch::Watch;

use strum::VariantNames;

use crate::behaviour::cargo::{Cargo, Refilled};
use crate::behaviour::flame::Flame;
use crate::behaviour::health::Health;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::{burst, stomp};
use crate::kinds::Gong;
use crate::scene::Prefab;
use crate::{Id, NewGame, Outcome, PrefabId, Referee, Registry, Sim, Stages, Tick, World};

/// Registers the night's scene keys, state, events and status values with the engine.
pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<SpawnedByWave>("sent");
    game.section_with_keys(Rules::keys, Rules::read).resource::<Option<Night>>("night");

    // Each predicate says which prefabs the event can be about. `|_| false` means that it is
    // about no entity.
    game.event_of::<Stolen>("stolen", stomp::can_be_in_a_fight);
    game.event_of::<Arrived>("arrived", burst::can_come_and_go);
    game.event_of::<Began>("stage", |_| false).event_of::<Taught>("lesson", |_| false);
    game.event_of::<CharmTaken>("charm", |_| false).event_of::<Bonus>("bonus", |_| false);
    game.event_of::<Readied>("ready", Prefab::has::<Gong>)
        .event_of::<Enraged>("enraged", Prefab::has::<Health>);
    game.event_of::<Refilled>("refilled", Prefab::has::<Cargo>);

    game.has_lessons(Lesson::VARIANTS);
    game.on_start(start);
    // A game can be started from a later watch (round of fighting). Practice rounds are not
    // numbered.
    game.has_stages(Stages {
        name: "watch",
        count: |scene| {
            scene.section().map_or(0, |rules: &Rules| rules.non_practice_watches().count() as u32)
        },
    });
    // A scene's `[[rule]]` tables can add to the night's score, and can end the night.
    game.referee(Referee {
        score: |tick, points| {
            with_night(tick, |night, _, _| {
                night.score.points = night.score.points.saturating_add_signed(points)
            })
        },
        end: |tick, outcome| {
            let stage = if outcome == Outcome::Won { Stage::Won } else { Stage::Lost };
            with_night(tick, |night, _, tick| {
                if !night.stage.is_over() {
                    night.begin_stage(stage, tick);
                }
            })
        },
    });
    status::register(game);
}

/// The night's progress and its rules, or `None` in a scene with no watches.
pub fn progress_and_rules(sim: &Sim) -> Option<(&Night, &Rules)> {
    Night::of(sim.world(), sim.scene())
}

/// Advances the night by one tick. It runs after the other systems, and reacts to their events.
pub fn step(tick: &mut Tick<'_>) {
    with_night(tick, Night::step);
}

/// Calls `change` with the level's progress and rules, and returns true. In a scene that has no
/// night, it returns false without calling `change`.
///
/// The [`Night`] is taken out of the world during the call, so that `change` can borrow the night
/// and the world mutably at the same time.
fn with_night(tick: &mut Tick<'_>, change: impl FnOnce(&mut Night, &Rules, &mut Tick<'_>)) -> bool {
    let night = tick.world.resource_mut::<Option<Night>>().take();
    let Some((mut night, rules)) = night.zip(tick.scene.section()) else { return false };
    change(&mut night, rules, tick);
    *tick.world.resource_mut() = Some(night);
    true
}

/// Makes an entity one of the foes of the current round, as if a wave had spawned it.
pub(crate) fn add_to_watch(tick: &mut Tick<'_>, id: Id) {
    with_night(tick, |night, rules, tick| night.spawner(rules).add_to_watch(tick.world, id));
}

/// Creates the [`Night`] for a new game, if the scene has watches.
fn start(tick: &mut Tick<'_>) {
    let NewGame { difficulty, endless, stage, .. } = tick.new_game;
    *tick.world.resource_mut() = tick.scene.section().map(|rules: &Rules| {
        let mut night = Night::new(rules, difficulty, endless);
        // `stage` is the number of the watch (round of fighting) to start from, counting from 1 and
        // skipping practices. Find that watch's index. A number past the end gives the last watch.
        let first_watch =
            stage.and_then(|number| rules.non_practice_watches().take(number as usize).last());
        if !endless && let Some(watch) = first_watch {
            night.skip_to(rules, watch);
        }
        night
    });
}

/// Despawns every entity that a wave has sent.
pub(crate) fn despawn_waves(world: &mut World) {
    for (id, _) in world.all::<SpawnedByWave>() {
        world.despawn(id);
    }
}

/// Starts the level again from its beginning, with the same difficulty and mode.
///
/// A switch on the car's panel removes the scene's entities, and later brings them back, which
/// calls this. If the level carried on instead, it would count the removed foes as defeated.
pub(crate) fn restart(Tick { world, scene, .. }: &mut Tick<'_>) {
    let Some((night, rules)) = Night::of(world, scene) else { return };
    let night = Night::new(rules, night.difficulty, night.is_endless(rules));
    *world.resource_mut() = Some(night);

    choosing::undo_charm_effects(world, scene);
    // Reset the lanterns and the player's stock of balls to the scene's values.
    for (id, PrefabId(index)) in world.all() {
        let prefab = &scene.prefabs[index];
        if let Some(&flame) = prefab.get::<Flame>() {
            world.set(id, flame);
        }
        if let Some(quiver) = prefab.get::<Quiver>() {
            world.set(id, quiver.clone());
        }
    }
}
