//! The night's `game.*` status values, which traces record and test scripts check.

use serde::Serialize;
use serde_json::Value;
use strum::VariantNames;

use super::course::Night;
use super::fortune::Fortune;
use super::lesson::Lesson;
use super::rules::Rules;
use super::stage::Stage;
use crate::StatusValues::{Count, Flag, Words};
use crate::behaviour::flame;
use crate::behaviour::quiver::Quiver;
use crate::{Id, Registry, Scene, World};

/// Registers each `game.*` status value, with its type and the function that reads it.
pub(super) fn register(game: &mut Registry) {
    game.status("phase", Words(&["playing", "won", "lost"]), |world, scene| {
        read_status(world, scene, |night, _| night.stage.phase())
    });
    game.status("lanterns", Count, |world, scene| {
        read_status(world, scene, |_, _| flame::lit_lanterns(world).count())
    });
    game.status("score", Count, |world, scene| {
        read_status(world, scene, |night, _| night.score.points)
    });
    game.status("stage", Words(Stage::VARIANTS), |world, scene| {
        read_status(world, scene, |night, _| night.stage)
    });
    game.status("watch", Count, |world, scene| read_status(world, scene, Night::watch_number));
    game.status("endless", Flag, |world, scene| read_status(world, scene, Night::is_endless));
    game.status("charge", Count, |world, scene| {
        read_status(world, scene, |_, _| {
            world.read::<Quiver>(Id::PLAYER).map_or(0, |quiver| quiver.charged.len())
        })
    });
    game.status("streak", Count, |world, scene| {
        read_status(world, scene, |night, _| night.score.streak)
    });
    game.status("chief", Count, |world, scene| {
        read_status(world, scene, |night, _| {
            // This is the boss's phase, counting from 1, or 0 if there is no boss.
            night.chief().map_or(0, |chief| chief.phases_begun + 1)
        })
    });
    game.status("lesson", Words(Lesson::VARIANTS), |world, scene| {
        read_status(world, scene, |night, _| night.lesson().map(|showing| showing.lesson))
    });
    game.status("fortune", Words(Fortune::VARIANTS), |world, scene| {
        read_status(world, scene, |night, _| night.fortune())
    });
}

/// Reads one value from the night, as JSON. Returns `None` in a scene with no night.
fn read_status<T: Serialize>(
    world: &World,
    scene: &Scene,
    read: impl Fn(&Night, &Rules) -> T,
) -> Option<Value> {
    let (night, rules) = Night::of(world, scene)?;
    serde_json::to_value(read(night, rules)).ok()
}
