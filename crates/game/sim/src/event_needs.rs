//! Declares what a scene must contain in order to report each of the game's events.
//!
//! A generated test counts only the events that its scene can report.

use crate::behaviour::barrage::Barrage;
use crate::behaviour::bell::Bell;
use crate::behaviour::blows::Blows;
use crate::behaviour::cargo::Cargo;
use crate::behaviour::health::Health;
use crate::behaviour::hurl::Hurl;
use crate::behaviour::momentum::Momentum;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::shield::Shield;
use crate::behaviour::spirit::Spirit;
use crate::behaviour::stomp::Stomp;
use crate::behaviour::thrower::Thrower;
use crate::race::Checkpoint;
use crate::{Registry, Scene, night};

/// Tells the engine which components a scene needs before each event can happen in it. A generated
/// test counts only the events that its scene can report.
pub(crate) fn register(game: &mut Registry) {
    let mut require = |events: &[&'static str], is_met: fn(&Scene) -> bool| {
        for event in events {
            game.event_needs(event, is_met);
        }
    };
    require(&["thrown", "hit", "missed"], Scene::has::<Thrower>);
    require(&["empty", "swapped"], Scene::has::<Quiver>);
    require(&["attack", "muffled"], Scene::has::<Bell>);
    require(&["smashed"], Scene::has::<Blows>);
    require(&["stomped"], Scene::has::<Stomp>);
    require(&["fireball_caught", "fireball_burst"], Scene::has::<Hurl>);
    require(&["erupted"], Scene::has::<Barrage>);
    require(&["stunt"], Scene::has::<Momentum>);
    require(&["passed", "lap"], Scene::has::<Checkpoint>);
    require(&["refilled"], |scene| is_a_night(scene) && scene.has::<Cargo>());
    require(&["blocked", "shattered"], Scene::has::<Shield>);
    require(&["lent", "delivered", "dedicated"], Scene::has::<Cargo>);
    require(&["blast"], |scene| scene.has::<Spirit>() && scene.has::<Bell>());
    require(&["defeated", "burst"], |scene| {
        scene.has::<Health>() || scene.has::<Spirit>() || is_a_night(scene)
    });
    require(&["wound_up"], has_an_attacker);
    require(&["hurt"], |scene| has_an_attacker(scene) || scene.has::<Spirit>());
    require(
        &["stolen", "arrived", "stage", "lesson", "charm", "bonus", "ready", "enraged"],
        is_a_night,
    );
    require(&["lantern_out", "lantern_lit"], |scene| is_a_night(scene) || has_an_attacker(scene));
}

fn has_an_attacker(scene: &Scene) -> bool {
    scene.has::<Blows>() || scene.has::<Stomp>() || scene.has::<Hurl>() || scene.has::<Barrage>()
}

/// Whether the scene is a full level with waves of foes, which the game calls a night.
fn is_a_night(scene: &Scene) -> bool {
    scene.section::<night::Rules>().is_some()
}
