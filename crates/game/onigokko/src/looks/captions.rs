//! What a night calls the things in its scene, so that it says nothing that the player cannot see.

use onigokko_sim::behaviour::cargo::Cargo;
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::night::{Night, Rules};
use onigokko_sim::scene::{BUILT_IN, Prefab};
use onigokko_sim::{Scene, Sim};

pub(super) const ONI: &[&str] = &["oni", "mountain_oni", "festival_oni", "chief"];

/// Whether it wears one of these built-in models.
pub(super) fn looks_like(prefab: &Prefab, scene: &Scene, models: &[&str]) -> bool {
    let worn = prefab
        .look
        .model
        .as_ref()
        .and_then(|it| scene.models[it.index].name.strip_prefix(BUILT_IN));
    worn.is_some_and(|worn| models.iter().any(|it| it.eq_ignore_ascii_case(worn)))
}

/// The name that the scene gives it, without that of its file.
pub(super) fn own_name(prefab: &Prefab) -> Option<&str> {
    prefab.name.rsplit('/').next().filter(|it| *it != prefab.kind)
}

pub(super) fn has_lanterns(scene: &Scene) -> bool {
    let mut flames = scene.prefabs.iter().filter(|it| it.has::<Flame>());
    flames.all(|it| looks_like(it, scene, &["lantern", "chochin"]))
}

pub(super) fn has_oni(scene: &Scene) -> bool {
    let mut foes = scene.prefabs.iter().filter(|it| it.kind == "oni");
    foes.clone().next().is_some() && foes.all(|it| looks_like(it, scene, ONI))
}

/// The ids of the heading and the line of a gathering.
pub(super) fn gathering(sim: &Sim, night: &Night, rules: &Rules) -> (&'static str, &'static str) {
    let scene = sim.scene();
    let has_a_car = scene.prefabs.iter().any(|it| it.has::<Cargo>());
    let spirit = rules.spirit.filter(|_| has_a_car && rules.watch(night.watch).spirits > 0);
    let Some(place) = spirit.map(|it| scene.prefabs[it.0].pose.pos) else {
        return ("get-ready", "");
    };
    let is_under_them = |it: &Prefab| {
        let local = it.pose.inverse().transform(place);
        it.kind == "table"
            && local.abs().with_y(0.0).cmple(it.size / 2.0).all()
            && local.y > it.size.y / 2.0
    };
    let line = if scene.prefabs.iter().any(is_under_them) {
        "gather-on-the-table"
    } else {
        "gather-anywhere"
    };
    ("gather", line)
}
