//! The sparks, rings and floating text that events trigger.

use glam::Vec3;
use onigokko_engine::present::{Effect, Effects, Presenter};
use onigokko_sim::behaviour::altar::Dedicated;
use onigokko_sim::behaviour::ball::Hit;
use onigokko_sim::behaviour::bell::Muffled;
use onigokko_sim::behaviour::blows::{Blows, Parried, Smashed};
use onigokko_sim::behaviour::burst::Burst;
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Refilled, Spilled};
use onigokko_sim::behaviour::flame::{LanternLit, LanternOut};
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::hurl::{FIREBALL_COLOR, FireballBurst};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::Blast;
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::night::{self, Arrived, Bonus, Enraged, Readied, Source, Stolen};
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Sim};

use super::palette::{DANGER, nature_color};

/// A burst wider than this many metres, such as a chief's, has no flash, which would fill the view.
const LARGEST_FLASH_RADIUS: f32 = 1.6;

/// The marker that is active for a moment after a lantern goes out.
pub const LANTERN_LOST: &str = "lantern lost";
/// If more bursts than this happen in one tick, they are all dimmed so that they do not flash the view.
const MAX_BRIGHT_BURSTS: usize = 2;
const DUST: Color = Color([150, 132, 112]);
const IRON: Color = Color([210, 220, 236]);

pub struct Sparks;

impl Presenter for Sparks {
    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        add_hits(sim, effects);
        add_bonuses(sim, effects);
        add_combat(sim, effects);
        add_points_for_defeats(sim, effects);
        add_explosions(sim, effects);
        add_losses_and_relights(sim, effects);
        add_cargo(sim, effects);
        add_arrivals(sim, effects);
    }
}

/// Floating text. `id` names a message, and `count` is its argument.
fn message(at: Vec3, color: Color, id: &'static str, count: u32) -> Effect {
    Effect::Message { at, color, id, count }
}

/// The point at `fraction` of an entity's height above its origin.
fn at_height(sim: &Sim, id: Id, fraction: f32) -> Vec3 {
    sim.world().pose(id).pos + Vec3::Y * fraction * sim.height(id)
}

/// A point 1.3 m ahead of the player's eyes and a little below them, where an effect is sure to be
/// seen.
fn in_front_of_player(sim: &Sim) -> Vec3 {
    sim.world().player().world_from_head().transform(Vec3::new(0.0, -0.2, -1.3))
}

/// Adds sparks where each ball hits, and flashes its victim. A head shot gets larger, golden
/// sparks.
fn add_hits(sim: &Sim, effects: &mut Effects) {
    for Hit { id, pos, head: is_head_shot, nature, .. } in sim.events().of() {
        let color = if is_head_shot { Color::GOLD } else { nature_color(nature) };
        let radius = if is_head_shot { 0.9 } else { 0.6 };
        let count = if is_head_shot { 40 } else { 20 };
        // A flash as large as the sparks would hide the target. So the sparks have no flash, and a
        // second, small effect with zero sparks supplies one.
        effects.add(Effect::Sparks { centre: pos, color, radius, count, flashes: false });
        effects.add(Effect::sparks(pos, color, 0.2, 0));
        effects.add(Effect::Flash(id));
    }
}

/// Adds floating text that names each bonus for skill, and its points.
fn add_bonuses(sim: &Sim, effects: &mut Effects) {
    // Bonuses that are earned in one tick are stacked in rows.
    let mut row = 0.0;
    for Bonus { source, points, pos } in sim.events().of() {
        let id = match source {
            Source::HeadShot => "bonus-head",
            Source::Combo => "bonus-combo",
            Source::Timing => "bonus-timing",
            Source::Return => "bonus-return",
            Source::Spirits => "bonus-altar",
            Source::Stunts => "bonus-stunt",
            _ => continue,
        };
        // Successive bonuses cycle through three columns (left, centre and right), so that each
        // does not cover the previous one. The streak, which counts consecutive hits, picks the
        // column. The spacing grows with distance, so it always looks the same.
        let head = sim.world().player().world_from_head();
        let column = night::progress_and_rules(sim).map_or(0, |(night, _)| night.score.streak % 3);
        let columns_from_centre = column as f32 - 1.0;
        let sideways = head.rot * Vec3::X * columns_from_centre * 0.27 * pos.distance(head.pos);
        let up = Vec3::Y * (0.2 + row * 0.06 * pos.distance(head.pos));
        effects.add(message(pos + up + sideways, Color::GOLD, id, points));
        row += 1.0;
    }
}

/// Adds the effects of parries, the chief's phases, fireballs, the bell, the gong and shields.
fn add_combat(sim: &Sim, effects: &mut Effects) {
    let events = sim.events();
    for Parried { id } in events.of() {
        let contact = at_height(sim, id, 0.8).midpoint(in_front_of_player(sim));
        effects.add(Effect::sparks(contact, IRON, 0.5, 40));
        effects.add(Effect::Flash(id));
    }
    // The boss has begun a new phase.
    for Enraged { id, .. } in events.of() {
        let feet = at_height(sim, id, 0.03);
        effects.add(Effect::Ring { centre: feet, color: Color::GOLD, radius: 6.0 });
        effects.add(Effect::sparks(at_height(sim, id, 0.6), DANGER, 2.2, 80));
    }
    for FireballBurst { pos: centre } in events.of() {
        effects.add(Effect::Sparks {
            centre,
            color: FIREBALL_COLOR,
            radius: 0.5,
            count: 24,
            flashes: false,
        });
    }
    // The player rang the bell during its cooldown.
    for _ in events.of::<Muffled>() {
        effects.add(message(in_front_of_player(sim), IRON, "too-soon", 0));
    }
    // The player struck the gong.
    for Readied { id } in events.of() {
        effects.add(Effect::sparks(at_height(sim, id, 0.6), Color::GOLD, 0.8, 32));
    }
    for Blocked { pos, .. } in events.of() {
        effects.add(Effect::sparks(pos, IRON, 0.25, 10));
    }
    for Shattered { pos, .. } in events.of() {
        effects.add(Effect::sparks(pos, IRON, 0.9, 48));
    }
}

/// Adds floating text with the points that each defeated foe was worth.
fn add_points_for_defeats(sim: &Sim, effects: &mut Effects) {
    let events = sim.events();
    for Defeated { id } in events.of() {
        let Some(blows) = sim.world().get::<Blows>(id) else { continue };
        let Some((night, rules)) = night::progress_and_rules(sim) else { continue };
        // A bonus message would appear in the same place, and is more informative. The bonus for a
        // swing does not count, because it shows no message.
        let has_bonus = events.of::<Bonus>().any(|bonus| bonus.source != Source::Swing);
        if !has_bonus {
            let points = (blows.worth * night.score.streak_multiplier(rules)).round();
            let text = format!("+{points}");
            effects.add(Effect::Words { at: at_height(sim, id, 0.3), color: Color::GOLD, text });
        }
    }
}

/// Adds sparks and rings for entities that vanish (`Burst`), spirits that explode (`Blast`), and
/// clubs or feet that strike the ground.
fn add_explosions(sim: &Sim, effects: &mut Effects) {
    let events = sim.events();
    // When many entities vanish at once, their effects are dimmed so that the view does not flash.
    let is_bright = events.of::<Burst>().len() <= MAX_BRIGHT_BURSTS;
    for Burst { pos, prefab, .. } in events.of() {
        let prefab = &sim.scene().prefabs[prefab.0];
        // The sparks' radius grows with the entity's height, and is capped so that a tiny entity
        // gets a tiny burst.
        let radius = (0.5 + prefab.size.y / 2.0).min(prefab.size.y * 2.5);
        let color = prefab.look.color.unwrap_or(Color::GOLD);
        let count = if is_bright { 64 } else { 8 };
        let flashes = is_bright && radius <= LARGEST_FLASH_RADIUS;
        effects.add(Effect::Sparks { centre: pos, color, radius, count, flashes });
    }
    for Blast { pos, radius } in events.of() {
        effects.add(Effect::Ring { centre: pos, color: Color::GOLD, radius });
    }

    let smashes = events.of::<Smashed>().map(|smash| smash.pos);
    let stomps = events.of::<Stomped>().map(|stomp| stomp.pos);
    for pos in smashes.chain(stomps) {
        effects.add(Effect::sparks(pos, DUST, 0.7, 28));
        effects.add(Effect::Ring { centre: pos + Vec3::Y * 0.06, color: DANGER, radius: 0.9 });
    }
}

/// Adds the effects of stolen balls, and of lanterns that go out or are lit again.
fn add_losses_and_relights(sim: &Sim, effects: &mut Effects) {
    let events = sim.events();
    for Stolen { balls, .. } in events.of() {
        if balls > 0 {
            effects.add(message(in_front_of_player(sim), DANGER, "stolen", balls));
        }
    }
    for LanternOut { id } in events.of() {
        effects.add(Effect::sparks(at_height(sim, id, 0.7), DANGER, 1.0, 40));
        effects.add(message(at_height(sim, id, 1.0), DANGER, "out", 0));
        effects.add(Effect::Marker(LANTERN_LOST));
    }
    for LanternLit { id } in events.of() {
        effects.add(Effect::sparks(at_height(sim, id, 0.7), Color::GOLD, 1.0, 40));
    }
}

/// Adds sparks and floating text for the toy car's load of spirits: catching one, changing the type
/// of ball that the load will become (`Lent`), delivering the load, and spilling it.
fn add_cargo(sim: &Sim, effects: &mut Effects) {
    let events = sim.events();
    let spirit_color = nature_color(Some(Nature::Plain));
    for Caught { pos, .. } in events.of() {
        let color = spirit_color;
        effects.add(Effect::Sparks { centre: pos, color, radius: 0.16, count: 20, flashes: false });
    }
    for Lent { id, nature } in events.of() {
        let message_id = match nature {
            Nature::Plain => "lent-plain",
            Nature::Tanuki => "lent-tanuki",
            Nature::Crow => "lent-crow",
            Nature::Ghost => "lent-ghost",
        };
        let color = nature_color(Some(nature));
        effects.add(Effect::sparks(at_height(sim, id, 0.5), color, 0.2, 24));
        effects.add(message(at_height(sim, id, 1.5), color, message_id, 0));
    }
    for Delivered { id, balls, nature, .. } in events.of() {
        let message_id = match nature {
            Nature::Plain => "delivered-plain",
            Nature::Tanuki => "delivered-tanuki",
            Nature::Crow => "delivered-crow",
            Nature::Ghost => "delivered-ghost",
        };
        let color = nature_color(Some(nature));
        effects.add(Effect::sparks(at_height(sim, id, 1.0), color, 0.4, 48));
        effects.add(message(at_height(sim, id, 1.5), color, message_id, balls));
    }
    for Dedicated { id, .. } in events.of() {
        effects.add(Effect::sparks(at_height(sim, id, 1.0), Color::GOLD, 0.4, 48));
    }
    for Refilled { balls, .. } in events.of() {
        effects.add(message(in_front_of_player(sim), spirit_color, "delivered-plain", balls));
    }
    for Spilled { pos, .. } in events.of() {
        effects.add(Effect::sparks(pos, spirit_color, 0.4, 32));
        effects.add(message(pos, DANGER, "escaped", 0));
    }
}

/// Adds sparks around each entity that the level has just spawned.
fn add_arrivals(sim: &Sim, effects: &mut Effects) {
    for Arrived { id } in sim.events().of() {
        let Some(prefab) = sim.prefab(id) else { continue };
        let color = prefab.look.color.unwrap_or(DANGER);
        effects.add(Effect::sparks(at_height(sim, id, 0.5), color, prefab.size.y, 24));
    }
}
