//! Sparks, rings and rising words. They follow from events and ticks, so a run always looks the same.

use epaint::Pos2;
use glam::{IVec2, Vec3};
use onigokko_sim::behaviour::ball::Nature;
use onigokko_sim::behaviour::blows::Blows;
use onigokko_sim::scene::Color;
use onigokko_sim::{Event, Id, Scratch, Sim, ticks};

use super::Moment;
use super::ink::Ink;
use super::palette::{DANGER, ink_of, linear, name_of_nature, of_nature};
use super::surfaces::chance;
use super::ui::{Sheet, Ui};

const BURST_SECONDS: f32 = 0.9;
const WORDS_SECONDS: f32 = 2.0;
const STRUCK_SECONDS: f32 = 0.25;
/// The oldest go first, when a horde is dismissed at once.
const MOST_AT_ONCE: usize = 256;
/// A chain of bursts would otherwise be a wall of numbers.
const MOST_WORDS: usize = 6;
/// When more than this burst in one tick, each is modest, or together they would flash the view.
const MOST_BRIGHT_BURSTS: usize = 2;
const DUST: Color = Color([150, 132, 112]);
const IRON: Color = Color([210, 220, 236]);

#[derive(Default)]
pub struct Effects(Vec<(u64, Effect)>);

enum Effect {
    Sparks { centre: Vec3, color: Color, radius: f32, count: i32, flashes: bool },
    Ring { centre: Vec3, color: Color, radius: f32 },
    Words { at: Vec3, color: Color, text: String },
    Struck(Id),
    LanternLost,
}

impl Effects {
    /// Call it after each tick.
    pub fn observe(&mut self, sim: &Sim) {
        let tick = sim.tick();
        self.0.retain(|(born, _)| tick - born <= ticks(WORDS_SECONDS).into());
        let bursts = sim.events().iter().filter(|it| matches!(it, Event::Burst { .. })).count();
        for &event in sim.events() {
            answer(event, sim, bursts > MOST_BRIGHT_BURSTS, &mut |effect| {
                self.0.push((tick, effect))
            });
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_AT_ONCE));
    }

    fn aged(&self, moment: Moment<'_>) -> impl DoubleEndedIterator<Item = (f32, u64, &Effect)> {
        self.0.iter().map(move |(born, effect)| {
            (moment.seconds((moment.sim.tick() - born) as u32 + 1), *born, effect)
        })
    }

    /// Whatever a ball has just struck, the latest first, each with a glow that dies from 1 to 0.
    pub(super) fn struck(&self, moment: Moment<'_>) -> Scratch<(Id, f32)> {
        let struck = |(age, _, effect): (f32, u64, &Effect)| match *effect {
            Effect::Struck(id) if age < STRUCK_SECONDS => Some((id, 1.0 - age / STRUCK_SECONDS)),
            _ => None,
        };
        self.aged(moment).rev().filter_map(struck).collect()
    }

    pub(super) fn has_just_lost_a_lantern(&self) -> bool {
        self.0.iter().any(|(_, effect)| matches!(effect, Effect::LanternLost))
    }

    /// With no `ui` there are no words.
    pub(super) fn draw(&self, moment: Moment<'_>, ink: &mut Ink<'_>, mut ui: Option<&mut Ui>) {
        let mut words_left =
            self.0.iter().filter(|it| matches!(it.1, Effect::Words { .. })).count();
        for (seconds, born, effect) in self.aged(moment) {
            let (age, left) = (seconds / BURST_SECONDS, 1.0 - seconds / BURST_SECONDS);
            match *effect {
                Effect::Sparks { centre, color, radius, count, flashes } if left > 0.0 => {
                    let flash = f32::from(flashes);
                    let color = linear(color).lerp(Vec3::ONE, left.powi(4) * 0.6 * flash);
                    ink.glow(centre, radius * 0.6 * flash, (color * left.powi(6)).extend(0.0));
                    let seed = (born as i32) ^ centre.x.to_bits() as i32;
                    for spark in 0..count {
                        let luck = |draw| chance(IVec2::new(spark * 2 + draw, seed), IVec2::MAX);
                        let flight = (luck(0) - 0.5).normalize_or(Vec3::Y)
                            * (0.4 + 0.6 * luck(1).x)
                            * (1.0 - left.powi(3));
                        let place = centre + (flight - Vec3::Y * age * age * 0.4) * radius;
                        let size = radius * (0.03 + 0.04 * luck(1).y) * left.sqrt();
                        ink.glow(place, size, (color * 1.5 * left).extend(0.5 * left));
                    }
                }
                Effect::Ring { centre, color, radius } if left > 0.0 => {
                    let (reach, edge) =
                        (radius * (1.0 - left.powi(4)), (linear(color) * left * left).extend(0.0));
                    ink.band(centre, [(reach * 0.6, 0.0, edge * 0.0), (reach, 0.0, edge)]);
                }
                Effect::Words { at, color, ref text } => {
                    words_left -= 1;
                    let Some(ui) = ui.as_mut().filter(|_| words_left < MOST_WORDS) else {
                        continue;
                    };
                    let color = ink_of(color)
                        .gamma_multiply(((WORDS_SECONDS - seconds) * 3.0).clamp(0.0, 1.0));
                    let words = ui.tag(Pos2::new(0.0, -50.0 - 60.0 * seconds), text, color);
                    ui.add(Sheet::facing(moment, at), &[words]);
                }
                _ => {}
            }
        }
    }
}

fn answer(event: Event, sim: &Sim, many_burst: bool, show: &mut impl FnMut(Effect)) {
    let world = sim.world();
    let sparks = |centre, color, radius, count| Effect::Sparks {
        centre,
        color,
        radius,
        count,
        flashes: true,
    };
    let words = |at, color, text| Effect::Words { at, color, text };
    let up = |id, share: f32| world.pose(id).pos + Vec3::Y * share * sim.height(id);
    let spirit = of_nature(Some(Nature::Plain));
    match event {
        Event::Hit { id, pos } => {
            [sparks(pos, Color::GOLD, 0.35, 16), Effect::Struck(id)].into_iter().for_each(show)
        }
        Event::Blocked { pos, .. } => show(sparks(pos, IRON, 0.25, 10)),
        Event::Shattered { pos, .. } => show(sparks(pos, IRON, 0.9, 48)),
        Event::Defeated { id } if sim.night().is_some() => {
            let worth = world.get::<Blows>(id).map(|blows| format!("+{}", blows.worth));
            worth.into_iter().for_each(|worth| show(words(up(id, 1.0), Color::GOLD, worth)));
        }
        Event::Burst { pos, blueprint, .. } => {
            let blueprint = &sim.scene().blueprints[blueprint];
            let radius = (0.5 + blueprint.size.y / 2.0).min(blueprint.size.y * 2.5);
            let color = blueprint.look.color.unwrap_or(Color::GOLD);
            let count = if many_burst { 8 } else { 64 };
            show(Effect::Sparks { centre: pos, color, radius, count, flashes: !many_burst });
        }
        Event::Blast { pos, radius } => {
            show(Effect::Ring { centre: pos, color: Color::GOLD, radius })
        }
        Event::Smashed { pos, .. } | Event::Stomped { pos, .. } => {
            show(sparks(pos, DUST, 0.7, 28));
            show(Effect::Ring { centre: pos + Vec3::Y * 0.06, color: DANGER, radius: 0.9 });
        }
        Event::Stolen { balls: balls @ 1.., .. } => {
            let ahead = world.player().world_from_head().transform(Vec3::new(0.0, -0.4, -1.3));
            show(words(ahead, DANGER, format!("{balls} stolen")));
        }
        Event::LanternOut { id } => [
            sparks(up(id, 0.7), DANGER, 1.0, 40),
            words(up(id, 1.0), DANGER, "Out".into()),
            Effect::LanternLost,
        ]
        .into_iter()
        .for_each(show),
        Event::LanternLit { id } => show(sparks(up(id, 0.7), Color::GOLD, 1.0, 40)),
        Event::Caught { pos, .. } => show(sparks(pos, spirit, 0.16, 20)),
        Event::Lent { id, nature } => {
            let gift = match nature {
                Nature::Plain => "No nature",
                Nature::Tanuki => "Tanuki: bowls through a line",
                Nature::Crow => "Crow: flies straight",
                Nature::Ghost => "Ghost: passes shields",
            };
            show(sparks(up(id, 0.5), of_nature(Some(nature)), 0.2, 24));
            show(words(up(id, 1.5), of_nature(Some(nature)), gift.into()));
        }
        Event::Delivered { id, balls, nature, .. } => {
            show(sparks(up(id, 1.0), of_nature(Some(nature)), 0.4, 48));
            show(words(
                up(id, 1.5),
                of_nature(Some(nature)),
                format!("+{balls} {} balls", name_of_nature(nature)),
            ));
        }
        Event::Spilled { pos, .. } => {
            [sparks(pos, spirit, 0.4, 32), words(pos, DANGER, "They escaped".into())]
                .into_iter()
                .for_each(show)
        }
        Event::Arrived { id } => {
            let Some(blueprint) = sim.blueprint(id) else { return };
            show(sparks(up(id, 0.5), blueprint.look.color.unwrap_or(DANGER), blueprint.size.y, 24));
        }
        _ => {}
    }
}
