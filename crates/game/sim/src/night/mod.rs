//! The game: gatherings and watches, until sunrise or the last lantern.

mod bonus;
mod captions;
mod charm;
mod chief;
mod choosing;
mod course;
mod fortune;
mod gong;
mod lesson;
mod phases;
mod progress;
mod rules;
mod score;
mod stage;
mod status;
mod watch;
mod waves;

pub use bonus::{Bonus, Bonuses, Source, Tally};
pub use captions::Captions;
pub use charm::{Charm, CharmTaken, on_the_rack, pointed_charm};
pub use chief::{Chief, Enraged};
pub use course::Stolen;
pub use fortune::Fortune;
pub use gong::Readied;
pub use lesson::{Lesson, Showing, Taught};
pub use progress::Night;
pub use rules::{DifficultyScale, Rules, Theme, Tuning};
pub use stage::{Began, Stage};
pub use watch::Watch;
pub use waves::{Arrived, SpawnedByWave};

use crate::behaviour::flame::Flame;
use crate::behaviour::health::Health;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::{burst, stomp};
use crate::kinds::Gong;
use crate::scene::Prefab;
use crate::{Id, NewGame, Outcome, PrefabId, Referee, Registry, Sim, Stages, Tick};

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<SpawnedByWave>("sent");
    game.section(Rules::read).resource::<Option<Night>>("night");
    game.event_of::<Stolen>("stolen", stomp::can_be_in_a_fight);
    game.event_of::<Arrived>("arrived", burst::can_come_and_go);
    game.event_of::<Began>("stage", |_| false).event_of::<Taught>("lesson", |_| false);
    game.event_of::<CharmTaken>("charm", |_| false).event_of::<Bonus>("bonus", |_| false);
    game.event_of::<Readied>("ready", Prefab::has::<Gong>)
        .event_of::<Enraged>("enraged", Prefab::has::<Health>);
    game.on_start(start).on_switch(switch);
    game.ends_when(|events| events.of().any(|Began { stage }| stage.is_over()));
    game.has_stages(Stages {
        name: "watch",
        count: |scene| scene.section().map_or(0, |it: &Rules| it.real_watches().count() as u32),
    });
    game.referee(Referee {
        score: |tick, points| {
            with_night(tick, |night, _, _| night.score = night.score.saturating_add_signed(points))
        },
        end: |tick, outcome| {
            let stage = if outcome == Outcome::Won { Stage::Won } else { Stage::Lost };
            with_night(tick, |night, _, tick| {
                if !night.stage.is_over() {
                    night.begin(stage, tick);
                }
            })
        },
    });
    status::register(game);
}

/// The night and its rules, in a scene that has watches.
pub fn of(sim: &Sim) -> Option<(&Night, &Rules)> {
    Night::of(sim.world(), sim.scene())
}

/// Runs after every other system, and answers their events.
pub fn step(tick: &mut Tick<'_>) {
    with_night(tick, Night::step);
}

/// False in a scene that has none.
fn with_night(tick: &mut Tick<'_>, change: impl FnOnce(&mut Night, &Rules, &mut Tick<'_>)) -> bool {
    let night = tick.world.resource_mut::<Option<Night>>().take();
    let Some((mut night, rules)) = night.zip(tick.scene.section()) else { return false };
    change(&mut night, rules, tick);
    *tick.world.resource_mut() = Some(night);
    true
}

/// Makes an entity one of the present watch's.
pub(crate) fn enlist(tick: &mut Tick<'_>, id: Id) {
    with_night(tick, |night, rules, tick| night.enlist(rules, tick.world, id));
}

fn start(tick: &mut Tick<'_>) {
    let NewGame { difficulty, endless, stage, .. } = tick.new_game;
    *tick.world.resource_mut() = tick.scene.section().map(|rules: &Rules| {
        let chosen = stage.and_then(|it| rules.real_watches().take(it as usize).last());
        let mut night = Night::new(rules, difficulty, endless);
        chosen.filter(|_| !endless).into_iter().for_each(|watch| night.skip_to(rules, watch));
        night
    });
}

/// A night that went on without the oni that were put away would count them as defeated.
fn switch(Tick { world, scene, is_put_away, .. }: &mut Tick<'_>) {
    if *is_put_away {
        return world.all::<SpawnedByWave>().into_iter().for_each(|(id, _)| world.despawn(id));
    }
    let Some((night, rules)) = Night::of(world, scene) else { return };
    let night = Night::new(rules, night.difficulty, night.is_endless(rules));
    *world.resource_mut() = Some(night);
    choosing::undo_all(world, scene);
    for (id, PrefabId(index)) in world.all() {
        let prefab = &scene.prefabs[index];
        prefab.get::<Flame>().into_iter().for_each(|&flame| world.set(id, flame));
        prefab.get::<Quiver>().into_iter().for_each(|quiver| world.set(id, quiver.clone()));
    }
}
