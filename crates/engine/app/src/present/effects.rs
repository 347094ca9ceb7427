//! Sparks, rings and rising words. They follow from events and ticks, so a run always looks the same.

use epaint::Pos2;
use glam::{IVec2, Vec3};
use onigokko_world::scene::Color;
use onigokko_world::{Id, ticks};

use super::line_batch::LineBatch;
use super::moment::Moment;
use super::palette::{ink_of, linear};
use super::styles::Styles;
use super::ui::{Sheet, Ui};
use crate::assets::surfaces::chance;
use crate::language::Messages;

const BURST_SECONDS: f32 = 0.9;
const WORDS_SECONDS: f32 = 2.0;
const FLASH_SECONDS: f32 = 0.25;
/// The oldest go first, when a horde is removed at once.
const MOST_AT_ONCE: usize = 256;
/// A chain of bursts would otherwise be a wall of numbers.
const MOST_WORDS: usize = 4;
/// Radians from the gaze beyond which words are not shown.
const WIDEST_WORDS: f32 = 0.6;

/// The effects of the last two seconds.
#[derive(Default)]
pub struct Effects {
    tick: u64,
    /// Each with the tick that it began in.
    all: Vec<(u64, Effect)>,
}

/// Something brief that an event sets off. Places are in the world, and radii in metres.
#[expect(missing_docs, reason = "the names of the fields say it")]
pub enum Effect {
    /// A burst of particles, which `flashes` at its middle or not.
    Sparks { centre: Vec3, color: Color, radius: f32, count: i32, flashes: bool },
    /// A level ring that spreads.
    Ring { centre: Vec3, color: Color, radius: f32 },
    /// Words that rise and fade.
    Words { at: Vec3, color: Color, text: String },
    /// As `Words`, of the message `id` in the viewer's language, which is given `count`.
    Message { at: Vec3, color: Color, id: &'static str, count: u32 },
    /// An entity lights up a little, and is squashed for a moment.
    Flash(Id),
    /// Nothing is drawn, but a presenter can ask whether it is [still there](Effects::has_marker).
    Marker(&'static str),
}

impl Effect {
    /// Sparks with a flash.
    pub fn sparks(centre: Vec3, color: Color, radius: f32, count: i32) -> Self {
        Self::Sparks { centre, color, radius, count, flashes: true }
    }
}

impl Effects {
    /// Starts an effect in this tick.
    pub fn add(&mut self, effect: Effect) {
        self.all.push((self.tick, effect));
    }

    /// Whether a marker of this name was added in the last two seconds.
    pub fn has_marker(&self, name: &str) -> bool {
        self.all.iter().any(|(_, effect)| matches!(effect, Effect::Marker(it) if *it == name))
    }

    pub(super) fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.all.retain(|(born, _)| tick - born <= ticks(WORDS_SECONDS).into());
    }

    pub(super) fn end_tick(&mut self) {
        self.all.drain(..self.all.len().saturating_sub(MOST_AT_ONCE));
    }

    fn aged(&self, moment: Moment<'_>) -> impl Iterator<Item = (f32, u64, &Effect)> {
        self.all.iter().map(move |(born, effect)| {
            (moment.seconds((moment.sim.tick() - born) as u32 + 1), *born, effect)
        })
    }

    pub(super) fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (age, _, effect) in self.aged(moment).filter(|it| it.0 < FLASH_SECONDS) {
            if let Effect::Flash(id) = *effect {
                let (style, left) = (styles.of(id), 1.0 - age / FLASH_SECONDS);
                // It springs back past its own shape once.
                (style.glow, style.squash) = (0.1 * left * left, 0.16 * left * (age * 26.0).cos());
            }
        }
    }

    /// With no `ui` there are no words.
    pub(super) fn draw(
        &self,
        moment: Moment<'_>,
        lines: &mut LineBatch<'_>,
        mut ui: Option<&mut Ui>,
        messages: &Messages,
    ) {
        let mut words_left = self
            .all
            .iter()
            .filter(|it| matches!(it.1, Effect::Words { .. } | Effect::Message { .. }))
            .count();
        for (seconds, born, effect) in self.aged(moment) {
            let (age, left) = (seconds / BURST_SECONDS, 1.0 - seconds / BURST_SECONDS);
            match *effect {
                Effect::Sparks { centre, color, radius, count, flashes } if left > 0.0 => {
                    let flash = f32::from(flashes);
                    let color = linear(color).lerp(Vec3::ONE, left.powi(4) * 0.6 * flash);
                    lines.glow(centre, radius * 0.6 * flash, (color * left.powi(6)).extend(0.0));
                    let seed = (born as i32) ^ centre.x.to_bits() as i32;
                    for spark in 0..count {
                        let luck = |draw| chance(IVec2::new(spark * 2 + draw, seed), IVec2::MAX);
                        let flight = (luck(0) - 0.5).normalize_or(Vec3::Y)
                            * (0.4 + 0.6 * luck(1).x)
                            * (1.0 - left.powi(3));
                        let place = centre + (flight - Vec3::Y * age * age * 0.4) * radius;
                        let size = radius * (0.03 + 0.04 * luck(1).y) * left.sqrt();
                        lines.glow(place, size, (color * 1.5 * left).extend(0.5 * left));
                    }
                }
                Effect::Ring { centre, color, radius } if left > 0.0 => {
                    let (reach, edge) =
                        (radius * (1.0 - left.powi(4)), (linear(color) * left * left).extend(0.0));
                    lines.band(centre, [(reach * 0.6, 0.0, edge * 0.0), (reach, 0.0, edge)]);
                }
                Effect::Words { at, color, .. } | Effect::Message { at, color, .. } => {
                    words_left -= 1;
                    let Some(ui) = ui.as_mut().filter(|_| words_left < MOST_WORDS) else {
                        continue;
                    };
                    // At the edge of the view they would be cut off.
                    let aside = moment.head.forward().angle_between(at - moment.head.pos);
                    let shown =
                        ((WORDS_SECONDS - seconds) * 3.0).min((WIDEST_WORDS - aside) * 12.0);
                    let (place, color) = (
                        Pos2::new(0.0, -50.0 - 60.0 * seconds),
                        ink_of(color).gamma_multiply(shown.clamp(0.0, 1.0)),
                    );
                    let words = match *effect {
                        Effect::Message { id, count, .. } => {
                            ui.tag(place, messages.with(id, &[("count", count.into())]), color)
                        }
                        Effect::Words { ref text, .. } => ui.tag(place, text, color),
                        _ => continue,
                    };
                    ui.add(Sheet::facing(moment, at), &[words]);
                }
                _ => {}
            }
        }
    }
}
