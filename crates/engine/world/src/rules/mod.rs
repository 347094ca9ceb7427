//! A scene's `[[rule]]` tables. A rule *fires*, and runs its actions, when its condition comes to
//! hold.
//!
//! Rules are meant for doors, goals and timers. docs/rules.md describes them. Scripts share their
//! conditions, which can test the trigger volumes of [`zone`].

mod action;
#[doc(hidden)]
pub mod condition;
mod event_sources;
mod execute;
mod feedback;
mod keys;
mod placement;
mod progress;
mod read;
mod rule;
mod step;
pub mod zone;

#[doc(hidden)]
pub use event_sources::EventSources;
#[doc(hidden)]
pub use keys::tables;
#[doc(hidden)]
pub use progress::{Caption, Looping, Playing, Written};
pub use progress::{Ended, Ending, Fired, Progress, Removed, Scored, Sounded, Spawned};
use rule::Action;
#[doc(hidden)]
pub use rule::{Rule, Rules};
pub(crate) use step::step;

use crate::{Registry, Scene, StatusValues, Tick, World};

/// Registers the reader, state, events and status fields of rules.
pub(crate) fn register(game: &mut Registry) {
    game.link(read::read);
    game.runtime_component::<Playing>("playing");
    game.runtime_component::<Written>("written");
    game.runtime_component::<progress::Expiring>("expiring");
    game.resource::<Progress>("scene_rules").on_start(restart);
    register_events(game);
    register_statuses(game);
}

/// Starts the scene's rules afresh from the current tick.
pub fn restart(Tick { world, scene, number, .. }: &mut Tick<'_>) {
    let progress = scene.section().map(|rules| Progress::new(rules, *number));
    *world.resource_mut() = progress.unwrap_or_default();
}

/// Registers the events that rules report, and what a scene needs in order to report each.
fn register_events(game: &mut Registry) {
    // `|_| false` marks the events that are not about any entity.
    game.event_of::<Fired>("fired", |_| false);
    game.event_of::<Scored>("scored", |_| false);
    game.event::<Spawned>("spawned");
    game.event::<Removed>("removed");
    game.event::<Sounded>("sounded");
    game.event_of::<Ended>("ended", |_| false);

    game.event_needs("fired", |scene| scene.section::<Rules>().is_some());
    game.event_needs("scored", |scene| {
        has_action(scene, |action| matches!(action, Action::Score(_)))
    });
    game.event_needs("removed", |scene| {
        has_action(scene, |action| matches!(action, Action::Remove(_)))
    });
    game.event_needs("ended", |scene| {
        has_action(scene, |action| matches!(action, Action::End { .. }))
    });
    game.event_needs("spawned", |scene| {
        has_action(scene, |action| matches!(action, Action::Spawn { .. }))
    });
    game.event_needs("sounded", |scene| {
        has_action(scene, |action| matches!(action, Action::Sound { loops: false, .. }))
    });
}

/// Whether any action of the scene's rules passes `predicate`.
fn has_action(scene: &Scene, predicate: fn(&Action) -> bool) -> bool {
    scene.section::<Rules>().is_some_and(|rules| rules.actions().any(predicate))
}

/// Registers the status fields that traces show and conditions can test: `game.phase`, `game.score`
/// and `game.says`. The last is the closing message once the run has ended, and the newest caption
/// before that. A scene with no rules gets none of them from here.
fn register_statuses(game: &mut Registry) {
    game.status("phase", StatusValues::Words(&["playing", "won", "lost"]), |world, scene| {
        let ending = progress(world, scene)?.ending;
        Some(ending.map_or("playing", |ending| ending.outcome.into()).into())
    });
    game.status("score", StatusValues::Count, |world, scene| {
        Some(progress(world, scene)?.score.into())
    });
    game.status("says", StatusValues::Text, |world, scene| {
        let rules = scene.section::<Rules>()?;
        let progress = progress(world, scene)?;
        let words = match progress.ending {
            Some(ending) => ending.words,
            None => progress.captions.last().map(|caption| caption.words),
        };
        Some(words.map(|index| rules.words(index)).into())
    });
}

/// The state of the scene's rules, or `None` if it has no rules.
fn progress<'a>(world: &'a World, scene: &Scene) -> Option<&'a Progress> {
    scene.section::<Rules>().map(|_| world.resource())
}
