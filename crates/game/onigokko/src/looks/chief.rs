//! Draws the health bar and the speech of the chief, which is a night's boss.

use std::sync::Arc;

use onigokko_engine::epaint::{Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{BODY, FlatShape, Frame};
use onigokko_sim::behaviour::health::Health;
use onigokko_sim::night::{Night, Rules};
use onigokko_sim::ticks;

use super::captions;

/// How long the chief's greeting is shown.
const GREETING_TICKS: u32 = ticks(4.0);
/// The top of the panel, in points from the centre of the view.
const TOP: f32 = -690.0;

/// If the level's boss (the chief) has appeared, appends the shapes of its name, health bar and
/// speech.
pub(super) fn draw_health_bar(
    night: &Night,
    rules: &Rules,
    frame: &Frame<'_>,
    shapes: &mut Vec<FlatShape>,
) {
    let sim = frame.moment.sim;
    let messages = frame.messages();
    let Some(chief) = night.chief() else { return };
    let Some(prefab) = sim.prefab(chief.id) else { return };

    // The built-in name and speech suit only the built-in model. The name is the scene's caption if
    // it has one, or else the built-in name, or else the entity's own name.
    let is_built_in = captions::uses_model(prefab, sim.scene(), &["chief"]);
    let name: Arc<str> = match rules.captions.get("chief") {
        Some(caption) => messages.translate_scene_text(caption),
        None if is_built_in => messages.get("chief"),
        None => messages.translate_scene_text(captions::custom_name(prefab).unwrap_or("")),
    };

    let health = chief.health(sim.world());
    let is_invulnerable =
        sim.world().get::<Health>(chief.id).is_some_and(|health| health.is_invulnerable);
    let fill_color = if is_invulnerable { GOLD } else { VERMILION };
    let bar = Rect::from_center_size(pos2(0.0, TOP + 76.0), vec2(900.0, 30.0));
    let x_at = |fraction: f32| bar.left() + bar.width() * fraction;
    shapes.extend([
        FlatShape::Rect(bar.with_min_y(TOP - 30.0).expand(20.0), 24, LACQUER),
        frame.ui.bold(pos2(0.0, TOP + 10.0), name, BODY, GOLD).fitted(bar.width()).into(),
        FlatShape::Rect(bar, 6, ASH),
        FlatShape::Rect(bar.with_max_x(x_at(health)), 6, fill_color),
    ]);
    // A notch marks each level of health at which the boss changes its attacks.
    for threshold in night.phase_thresholds(rules) {
        let notch = Rect::from_center_size(pos2(x_at(threshold), bar.center().y), vec2(8.0, 32.0));
        shapes.push(FlatShape::Rect(notch, 0, LACQUER));
    }

    // The boss speaks when it arrives and when it is defeated. The scene can replace its last
    // words.
    let is_defeated = health == 0.0;
    let has_just_arrived = chief.phases_begun == 0 && chief.ticks_in_phase < GREETING_TICKS;
    let speech = match rules.captions.get("last_word") {
        Some(caption) if is_defeated => messages.translate_scene_text(caption),
        None if is_defeated && is_built_in => messages.get("last-word"),
        _ if has_just_arrived && is_built_in => messages.get("chief-comes"),
        _ => return,
    };
    if !speech.is_empty() {
        shapes.push(frame.ui.tag(pos2(0.0, TOP + 170.0), speech, PAPER));
    }
}
