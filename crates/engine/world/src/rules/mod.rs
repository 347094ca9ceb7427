//! A scene's `[[rule]]` tables: when a condition comes to hold, something is done.
//!
//! They are for doors, goals and timers. docs/rules.md describes them.

mod action;
mod event_sources;
mod feedback;
mod placement;
mod progress;
mod read;
mod rule;
mod step;

pub use event_sources::EventSources;
pub use progress::{
    Caption, Ended, Ending, Fired, Looping, Playing, Progress, Removed, Scored, Spawned,
};
pub use rule::{Action, Rule, Rules, Target};
pub use step::Sounded;
pub(crate) use step::step;

use crate::{Registry, Scene, StatusValues, Tick, World};

pub(crate) fn register(game: &mut Registry) {
    fn progress<'a>(world: &'a World, scene: &Scene) -> Option<&'a Progress> {
        scene.section::<Rules>().map(|_| world.resource())
    }
    fn start(Tick { world, scene, number, .. }: &mut Tick<'_>) {
        *world.resource_mut() =
            scene.section().map(|it| Progress::new(it, *number)).unwrap_or_default();
    }
    game.link(read::read);
    game.runtime_component::<Playing>("playing");
    game.resource::<Progress>("scene_rules").on_start(start).on_switch(start);
    game.event_of::<Fired>("fired", |_| false).event_of::<Scored>("scored", |_| false);
    game.event::<Spawned>("spawned").event::<Removed>("removed").event::<Sounded>("sounded");
    game.event_of::<Ended>("ended", |_| false);
    fn does(scene: &Scene, is_it: fn(&Action) -> bool) -> bool {
        scene.section::<Rules>().is_some_and(|rules| rules.actions().any(is_it))
    }
    game.event_needs("fired", |scene| scene.section::<Rules>().is_some())
        .event_needs("scored", |scene| does(scene, |action| matches!(action, Action::Score(_))))
        .event_needs("removed", |scene| does(scene, |action| matches!(action, Action::Remove(_))))
        .event_needs("ended", |scene| does(scene, |action| matches!(action, Action::End { .. })))
        .event_needs("spawned", |scene| {
            does(scene, |action| matches!(action, Action::Spawn { .. }))
        })
        .event_needs("sounded", |scene| {
            does(scene, |action| matches!(action, Action::Sound { loops: false, .. }))
        });
    game.status("phase", StatusValues::Words(&["playing", "won", "lost"]), |world, scene| {
        Some(progress(world, scene)?.ending.map_or("playing", |it| it.outcome.into()).into())
    });
    game.status("score", StatusValues::Count, |world, scene| {
        Some(progress(world, scene)?.score.into())
    });
    game.status("says", StatusValues::Text, |world, scene| {
        let (rules, progress) = (scene.section::<Rules>()?, progress(world, scene)?);
        let caption = progress.captions.last().map(|it| it.words);
        Some(progress.ending.map_or(caption, |it| it.words).map(|it| rules.words(it)).into())
    });
}
