//! The chief's health bar, and what it says.

use std::sync::Arc;

use onigokko_engine::epaint::{Rect, pos2, vec2};
use onigokko_engine::present::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{BODY, FlatShape, Frame};
use onigokko_sim::behaviour::health::Health;
use onigokko_sim::night::{Night, Rules};
use onigokko_sim::ticks;

use super::captions;

const GREETING: u32 = ticks(4.0);
/// Points above the gaze.
const TOP: f32 = -690.0;

pub(super) fn bar(night: &Night, rules: &Rules, frame: &Frame<'_>, marks: &mut Vec<FlatShape>) {
    let (sim, ui, messages) = (frame.moment.sim, &*frame.ui, frame.messages());
    let Some((chief, prefab)) = night.chief.and_then(|it| Some((it, sim.prefab(it.id)?))) else {
        return;
    };
    let (health, is_ours) =
        (chief.health(sim.world()), captions::looks_like(prefab, sim.scene(), &["chief"]));
    let name: Arc<str> = match rules.captions.get("chief") {
        None if is_ours => messages.get("chief"),
        own => messages.of_a_scene(own.or(captions::own_name(prefab)).unwrap_or("")),
    };
    let whole = Rect::from_center_size(pos2(0.0, TOP + 76.0), vec2(900.0, 30.0));
    let at = |share: f32| whole.left() + whole.width() * share;
    let is_warded = sim.world().get::<Health>(chief.id).is_some_and(|it| it.is_warded);
    marks.extend([
        FlatShape::Rect(whole.with_min_y(TOP - 30.0).expand(20.0), 24, LACQUER),
        ui.bold(pos2(0.0, TOP + 10.0), name, BODY, GOLD).fitted(whole.width()).into(),
        FlatShape::Rect(whole, 6, ASH),
        FlatShape::Rect(whole.with_max_x(at(health)), 6, if is_warded { GOLD } else { VERMILION }),
    ]);
    let notch = |share| {
        FlatShape::Rect(
            Rect::from_center_size(pos2(at(share), whole.center().y), vec2(8.0, 32.0)),
            0,
            LACQUER,
        )
    };
    marks.extend(night.phase_thresholds(rules).map(notch));

    let words = match rules.captions.get("last_word") {
        Some(own) if health == 0.0 => Some(messages.of_a_scene(own)),
        None if health == 0.0 && is_ours => Some(messages.get("last-word")),
        _ => (is_ours && chief.phases_begun == 0 && chief.age < GREETING)
            .then(|| messages.get("chief-comes")),
    };
    marks.extend(
        words.filter(|it| !it.is_empty()).map(|it| ui.tag(pos2(0.0, TOP + 170.0), it, PAPER)),
    );
}
