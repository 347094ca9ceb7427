//! Chooses wording that fits the scene, so that messages mention only things that the player can see.

use glam::Vec3;
use onigokko_sim::behaviour::cargo::Cargo;
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::night::{Night, Rules};
use onigokko_sim::scene::{BUILT_IN, Prefab};
use onigokko_sim::{Scene, Sim};

pub(super) const ONI_MODELS: &[&str] =
    &["oni", "mountain_oni", "festival_oni", "chief", "mountain_chief", "festival_chief"];
const LANTERN_MODELS: &[&str] = &["lantern", "chochin"];

/// Whether `prefab` is drawn with one of these built-in models.
pub(super) fn uses_model(prefab: &Prefab, scene: &Scene, models: &[&str]) -> bool {
    let Some(model) = &prefab.look.model else { return false };
    let Some(name) = scene.models[model.index].name.strip_prefix(BUILT_IN) else { return false };
    models.iter().any(|candidate| candidate.eq_ignore_ascii_case(name))
}

/// The name that the scene's author gave `prefab`, without any prefix up to the last `/`.
///
/// Returns `None` for an unnamed prefab, whose name defaults to its kind.
pub(super) fn custom_name(prefab: &Prefab) -> Option<&str> {
    prefab.name.rsplit('/').next().filter(|name| *name != prefab.kind)
}

/// Whether everything that has a flame uses a built-in lantern model.
pub(super) fn all_flames_are_lanterns(scene: &Scene) -> bool {
    let mut flames = scene.prefabs.iter().filter(|prefab| prefab.has::<Flame>());
    flames.all(|prefab| uses_model(prefab, scene, LANTERN_MODELS))
}

/// Whether the scene has entities of the `oni` kind, and all of them use a built-in oni model.
pub(super) fn all_foes_are_oni(scene: &Scene) -> bool {
    let mut foes = scene.prefabs.iter().filter(|prefab| prefab.kind == "oni").peekable();
    foes.peek().is_some() && foes.all(|prefab| uses_model(prefab, scene, ONI_MODELS))
}

/// The message ids that announce a gathering.
pub(super) struct GatheringCaption {
    pub heading_id: &'static str,
    /// The line under the heading. It is empty if there are no spirits to gather.
    pub line_id: &'static str,
}

/// The caption for the pause before a fight. If there are spirits to catch and a car to catch them
/// with, it says where they are. Otherwise it only says to get ready.
pub(super) fn gathering(sim: &Sim, night: &Night, rules: &Rules) -> GatheringCaption {
    let prefabs = &sim.scene().prefabs;
    let has_a_car = prefabs.iter().any(|prefab| prefab.has::<Cargo>());
    // This is the prefab of the spirits to catch, or `None` if the player cannot catch any.
    let spirit = rules.spirit.filter(|_| has_a_car && rules.watch(night.watch).spirits > 0);
    let Some(spirit) = spirit else {
        return GatheringCaption { heading_id: "get-ready", line_id: "" };
    };

    let spirit_pos = prefabs[spirit.0].pose.pos;
    let is_on_a_table = prefabs.iter().any(|prefab| is_table_under(prefab, spirit_pos));
    let line_id = if is_on_a_table { "gather-on-the-table" } else { "gather-anywhere" };
    GatheringCaption { heading_id: "gather", line_id }
}

/// Whether `prefab` is a table, and `point` is within its outline and above half of its height.
fn is_table_under(prefab: &Prefab, point: Vec3) -> bool {
    let local = prefab.pose.inverse().transform(point);
    let is_within_outline = local.abs().with_y(0.0).cmple(prefab.size / 2.0).all();
    prefab.kind == "table" && is_within_outline && local.y > prefab.size.y / 2.0
}
