//! How the night stands, as traces write it and scripts expect it.

use serde::Serialize;
use serde_json::Value;
use strum::VariantNames;

use super::fortune::Fortune;
use super::lesson::Lesson;
use super::progress::Night;
use super::rules::Rules;
use super::stage::Stage;
use crate::StatusValues::{Count, Flag, Words};
use crate::behaviour::flame;
use crate::behaviour::quiver::Quiver;
use crate::{Id, Registry, Scene, World};

pub(super) fn register(game: &mut Registry) {
    game.status("phase", Words(&["playing", "won", "lost"]), |world, scene| {
        of(world, scene, |night, _| night.stage.phase())
    })
    .status("lanterns", Count, |world, scene| {
        of(world, scene, |_, _| flame::lit_lanterns(world).count())
    })
    .status("score", Count, |world, scene| of(world, scene, |night, _| night.score))
    .status("stage", Words(Stage::VARIANTS), |world, scene| {
        of(world, scene, |night, _| night.stage)
    })
    .status("watch", Count, |world, scene| of(world, scene, Night::watch_number))
    .status("endless", Flag, |world, scene| of(world, scene, Night::is_endless))
    .status("charge", Count, |world, scene| {
        of(world, scene, |_, _| world.read::<Quiver>(Id::PLAYER).map_or(0, |it| it.charged.len()))
    })
    .status("streak", Count, |world, scene| of(world, scene, |night, _| night.streak))
    .status("chief", Count, |world, scene| {
        of(world, scene, |night, _| night.chief.map_or(0, |it| it.phases_begun + 1))
    })
    .status("lesson", Words(Lesson::VARIANTS), |world, scene| {
        of(world, scene, |night, _| night.lesson().map(|it| it.lesson))
    })
    .status("fortune", Words(Fortune::VARIANTS), |world, scene| {
        of(world, scene, |night, _| night.fortune())
    });
}

fn of<T: Serialize>(
    world: &World,
    scene: &Scene,
    read: impl Fn(&Night, &Rules) -> T,
) -> Option<Value> {
    let (night, rules) = Night::of(world, scene)?;
    serde_json::to_value(read(night, rules)).ok()
}
