//! The sparks, rings and rising words that events set off.

use glam::Vec3;
use onigokko_engine::present::{Effect, Effects, Presenter};
use onigokko_sim::Sim;
use onigokko_sim::behaviour::ball::Hit;
use onigokko_sim::behaviour::blows::{Blows, Smashed};
use onigokko_sim::behaviour::burst::Burst;
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Spilled};
use onigokko_sim::behaviour::flame::{LanternLit, LanternOut};
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::Blast;
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::night::{self, Arrived, Stolen};
use onigokko_sim::scene::Color;

use super::palette::{DANGER, name_of_nature, of_nature};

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
        let (sparks, words) = (Effect::sparks, |at, color, text| Effect::Words { at, color, text });
        let up = |id, share: f32| world.pose(id).pos + Vec3::Y * share * sim.height(id);
        let spirit = of_nature(Some(Nature::Plain));

        for Hit { id, pos } in events.of() {
            show(sparks(pos, Color::GOLD, 0.35, 16));
            show(Effect::Flash(id));
        }
        events.of().for_each(|it: Blocked| show(sparks(it.pos, IRON, 0.25, 10)));
        events.of().for_each(|it: Shattered| show(sparks(it.pos, IRON, 0.9, 48)));
        for Defeated { id } in events.of().filter(|_| night::of(sim).is_some()) {
            let worth = world.get::<Blows>(id).map(|blows| format!("+{}", blows.worth));
            worth.into_iter().for_each(|worth| show(words(up(id, 1.0), Color::GOLD, worth)));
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
            let ahead = world.player().world_from_head().transform(Vec3::new(0.0, -0.4, -1.3));
            show(words(ahead, DANGER, format!("{balls} stolen")));
        }
        for LanternOut { id } in events.of() {
            show(sparks(up(id, 0.7), DANGER, 1.0, 40));
            show(words(up(id, 1.0), DANGER, "Out".into()));
            show(Effect::Marker(LANTERN_LOST));
        }
        events.of().for_each(|LanternLit { id }| show(sparks(up(id, 0.7), Color::GOLD, 1.0, 40)));
        events.of().for_each(|it: Caught| show(sparks(it.pos, spirit, 0.16, 20)));
        for Lent { id, nature } in events.of() {
            let gift = match nature {
                Nature::Plain => "No nature",
                Nature::Tanuki => "Tanuki: bowls through a line",
                Nature::Crow => "Crow: flies straight",
                Nature::Ghost => "Ghost: passes shields",
            };
            show(sparks(up(id, 0.5), of_nature(Some(nature)), 0.2, 24));
            show(words(up(id, 1.5), of_nature(Some(nature)), gift.into()));
        }
        for Delivered { id, balls, nature, .. } in events.of() {
            let color = of_nature(Some(nature));
            show(sparks(up(id, 1.0), color, 0.4, 48));
            show(words(up(id, 1.5), color, format!("+{balls} {} balls", name_of_nature(nature))));
        }
        for Spilled { pos, .. } in events.of() {
            show(sparks(pos, spirit, 0.4, 32));
            show(words(pos, DANGER, "They escaped".into()));
        }
        for (id, prefab) in events.of().filter_map(|Arrived { id }| Some((id, sim.prefab(id)?))) {
            show(sparks(up(id, 0.5), prefab.look.color.unwrap_or(DANGER), prefab.size.y, 24));
        }
    }
}
