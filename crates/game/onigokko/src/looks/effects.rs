//! The sparks, rings and rising words that events set off.

use glam::Vec3;
use onigokko_engine::present::{Effect, Effects, Presenter};
use onigokko_sim::Sim;
use onigokko_sim::behaviour::ball::Hit;
use onigokko_sim::behaviour::bell::Muffled;
use onigokko_sim::behaviour::blows::{Blows, Parried, Smashed};
use onigokko_sim::behaviour::burst::Burst;
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Spilled};
use onigokko_sim::behaviour::flame::{LanternLit, LanternOut};
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::hurl::{FIRE, FireballBurst};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::Blast;
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::night::{self, Arrived, Bonus, Enraged, Readied, Source, Stolen};
use onigokko_sim::scene::Color;

use super::palette::{DANGER, of_nature};

pub const LANTERN_LOST: &str = "lantern lost";
/// When more than this burst in one tick, each is modest, or together they would flash the view.
const MOST_BRIGHT_BURSTS: usize = 2;
const DUST: Color = Color([150, 132, 112]);
const IRON: Color = Color([210, 220, 236]);

pub struct Sparks;

impl Presenter for Sparks {
    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        let (world, events) = (sim.world(), sim.events());
        let mut show = |effect| effects.add(effect);
        let (sparks, words) =
            (Effect::sparks, |at, color, id, count| Effect::Message { at, color, id, count });
        let ahead = world.player().world_from_head().transform(Vec3::new(0.0, -0.2, -1.3));
        let up = |id, share: f32| world.pose(id).pos + Vec3::Y * share * sim.height(id);
        let spirit = of_nature(Some(Nature::Plain));

        for Hit { id, pos, head, nature, .. } in events.of() {
            // A flash at the middle would hide what was hit.
            let (color, radius) = if head { (Color::GOLD, 0.9) } else { (of_nature(nature), 0.6) };
            show(Effect::Sparks {
                centre: pos,
                color,
                radius,
                count: if head { 40 } else { 20 },
                flashes: false,
            });
            show(sparks(pos, color, 0.2, 0));
            show(Effect::Flash(id));
        }
        for Bonus { source, points, pos } in events.of() {
            let id = match source {
                Source::HeadShot => "bonus-head",
                Source::Combo => "bonus-combo",
                Source::Timing => "bonus-timing",
                Source::Return => "bonus-return",
                _ => continue,
            };
            // One after another, they take three places in turn, or each would cover the last.
            let (head, turn) =
                (world.player().world_from_head(), night::of(sim).map_or(0, |it| it.0.streak % 3));
            let aside = head.rot * Vec3::X * (turn as f32 - 1.0) * 0.27 * pos.distance(head.pos);
            show(words(pos + Vec3::Y * 0.2 + aside, Color::GOLD, id, points));
        }
        for Parried { id } in events.of() {
            show(sparks(up(id, 0.8).midpoint(ahead), IRON, 0.5, 40));
            show(Effect::Flash(id));
        }
        for Enraged { id, .. } in events.of() {
            show(Effect::Ring { centre: up(id, 0.03), color: Color::GOLD, radius: 6.0 });
            show(sparks(up(id, 0.6), DANGER, 2.2, 80));
        }
        events.of().for_each(|FireballBurst { pos }| {
            show(Effect::Sparks {
                centre: pos,
                color: FIRE,
                radius: 0.5,
                count: 24,
                flashes: false,
            })
        });
        events.of().for_each(|_: Muffled| show(words(ahead, IRON, "too-soon", 0)));
        events.of().for_each(|Readied { id }| show(sparks(up(id, 0.6), Color::GOLD, 0.8, 32)));
        events.of().for_each(|it: Blocked| show(sparks(it.pos, IRON, 0.25, 10)));
        events.of().for_each(|it: Shattered| show(sparks(it.pos, IRON, 0.9, 48)));
        for Defeated { id } in events.of() {
            let Some((worth, (night, rules))) =
                world.get::<Blows>(id).map(|it| it.worth).zip(night::of(sim))
            else {
                continue;
            };
            // A bonus says more, and both would stand in one place.
            if !events.of().any(|it: Bonus| it.source != Source::Swing) {
                let text = format!("+{}", (worth * night.multiplier(rules)).round());
                show(Effect::Words { at: up(id, 0.3), color: Color::GOLD, text });
            }
        }
        let is_bright = events.of::<Burst>().len() <= MOST_BRIGHT_BURSTS;
        for Burst { pos, prefab, .. } in events.of() {
            let prefab = &sim.scene().prefabs[prefab.0];
            let radius = (0.5 + prefab.size.y / 2.0).min(prefab.size.y * 2.5);
            let (color, count) =
                (prefab.look.color.unwrap_or(Color::GOLD), if is_bright { 64 } else { 8 });
            show(Effect::Sparks { centre: pos, color, radius, count, flashes: is_bright });
        }
        for Blast { pos, radius } in events.of() {
            show(Effect::Ring { centre: pos, color: Color::GOLD, radius });
        }
        for pos in
            events.of().map(|it: Smashed| it.pos).chain(events.of().map(|it: Stomped| it.pos))
        {
            show(sparks(pos, DUST, 0.7, 28));
            show(Effect::Ring { centre: pos + Vec3::Y * 0.06, color: DANGER, radius: 0.9 });
        }
        for Stolen { balls, .. } in events.of::<Stolen>().filter(|it| it.balls > 0) {
            show(words(ahead, DANGER, "stolen", balls));
        }
        for LanternOut { id } in events.of() {
            show(sparks(up(id, 0.7), DANGER, 1.0, 40));
            show(words(up(id, 1.0), DANGER, "out", 0));
            show(Effect::Marker(LANTERN_LOST));
        }
        events.of().for_each(|LanternLit { id }| show(sparks(up(id, 0.7), Color::GOLD, 1.0, 40)));
        events.of().for_each(|it: Caught| show(sparks(it.pos, spirit, 0.16, 20)));
        for Lent { id, nature } in events.of() {
            let gift = ["lent-plain", "lent-tanuki", "lent-crow", "lent-ghost"][nature as usize];
            show(sparks(up(id, 0.5), of_nature(Some(nature)), 0.2, 24));
            show(words(up(id, 1.5), of_nature(Some(nature)), gift, 0));
        }
        for Delivered { id, balls, nature, .. } in events.of() {
            let color = of_nature(Some(nature));
            show(sparks(up(id, 1.0), color, 0.4, 48));
            show(words(
                up(id, 1.5),
                color,
                ["delivered-plain", "delivered-tanuki", "delivered-crow", "delivered-ghost"]
                    [nature as usize],
                balls,
            ));
        }
        for Spilled { pos, .. } in events.of() {
            show(sparks(pos, spirit, 0.4, 32));
            show(words(pos, DANGER, "escaped", 0));
        }
        for (id, prefab) in events.of().filter_map(|Arrived { id }| Some((id, sim.prefab(id)?))) {
            show(sparks(up(id, 0.5), prefab.look.color.unwrap_or(DANGER), prefab.size.y, 24));
        }
    }
}
