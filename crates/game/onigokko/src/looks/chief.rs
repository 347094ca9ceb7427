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

/// A built-in chief's model, and the message ids of its name and its lines.
struct BuiltInChief {
    model: &'static str,
    name: &'static str,
    greeting: &'static str,
    last_word: &'static str,
}

const BUILT_IN_CHIEFS: [BuiltInChief; 3] = [
    BuiltInChief { model: "chief", name: "chief", greeting: "chief-comes", last_word: "last-word" },
    BuiltInChief {
        model: "mountain_chief",
        name: "mountain-chief",
        greeting: "mountain-chief-comes",
        last_word: "mountain-last-word",
    },
    BuiltInChief {
        model: "festival_chief",
        name: "festival-chief",
        greeting: "festival-chief-comes",
        last_word: "festival-last-word",
    },
];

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

    // The built-in name and speech suit only the built-in models. The name is the scene's caption if
    // it has one, or else the built-in name, or else the entity's own name.
    let uses = |model: &&str| captions::uses_model(prefab, sim.scene(), &[model]);
    let lines = BUILT_IN_CHIEFS.iter().find(|chief| uses(&chief.model));
    let line = |id_of: fn(&BuiltInChief) -> &'static str| Some(messages.get(id_of(lines?)));
    let caption = |key| Some(messages.translate_scene_text(rules.captions.get(key)?));
    let name: Arc<str> =
        caption("chief").or_else(|| line(|chief| chief.name)).unwrap_or_else(|| {
            messages.translate_scene_text(captions::custom_name(prefab).unwrap_or(""))
        });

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
    if is_invulnerable {
        shapes.extend(hatching(bar.with_max_x(x_at(health))));
    }
    // A notch marks each level of health at which the boss changes its attacks.
    for threshold in night.phase_thresholds(rules) {
        let notch = Rect::from_center_size(pos2(x_at(threshold), bar.center().y), vec2(8.0, 32.0));
        shapes.push(FlatShape::Rect(notch, 0, LACQUER));
    }

    // The boss speaks when it arrives and when it is defeated. The scene can replace its last
    // words.
    let is_defeated = health == 0.0;
    let has_just_arrived = chief.phases_begun == 0 && chief.ticks_in_phase < GREETING_TICKS;
    let speech = if is_defeated {
        caption("last_word").or_else(|| line(|chief| chief.last_word))
    } else {
        line(|chief| chief.greeting).filter(|_| has_just_arrived)
    };
    if let Some(speech) = speech.filter(|speech| !speech.is_empty()) {
        shapes.push(frame.ui.tag(pos2(0.0, TOP + 170.0), speech, PAPER));
    }
}

/// A row of slanted teeth along `bar`, which shows without colour that the chief cannot be hurt.
fn hatching(bar: Rect) -> impl Iterator<Item = FlatShape> {
    let width = bar.height();
    (0..(bar.width() / width) as u32).map(move |index| {
        let left = bar.left() + width * index as f32;
        let corners = [
            pos2(left, bar.bottom()),
            pos2(left + width, bar.top()),
            pos2(left + width / 2.0, bar.bottom()),
        ];
        FlatShape::Triangle(corners, LACQUER)
    })
}
