//! The game: gatherings and watches, until sunrise or the last lantern.

mod captions;
mod course;
mod fortune;
mod lesson;
mod progress;
mod rules;
mod stage;
mod status;
mod waves;

pub use captions::Captions;
pub use course::Stolen;
pub use fortune::Fortune;
pub use lesson::{Lesson, Showing, Taught};
pub use progress::Night;
pub use rules::{DifficultyFactors, Rules, Tuning, Watch};
pub use stage::{Began, Stage};
pub use waves::{Arrived, SpawnedByWave};

use crate::behaviour::flame::Flame;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::{burst, stomp};
use crate::{Id, NewGame, Outcome, PrefabId, Referee, Registry, Sim, Stages, Tick};

pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<SpawnedByWave>("sent");
    game.section(Rules::read).resource::<Option<Night>>("night");
    game.event_of::<Stolen>("stolen", stomp::can_be_in_a_fight);
    game.event_of::<Arrived>("arrived", burst::can_come_and_go);
    game.event_of::<Began>("stage", |_| false).event_of::<Taught>("lesson", |_| false);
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
    if let Some((night, rules)) = Night::of(tick.world, tick.scene) {
        waves::enlist(rules.odds[night.difficulty as usize], tick.world, id);
    }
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
    for (id, PrefabId(index)) in world.all() {
        let prefab = &scene.prefabs[index];
        prefab.get::<Flame>().into_iter().for_each(|&flame| world.set(id, flame));
        prefab.get::<Quiver>().into_iter().for_each(|quiver| world.set(id, quiver.clone()));
    }
}
