//! Sparks, rings and floating text. They depend only on events and ticks, so a run always looks the
//! same.

use epaint::Pos2;
use glam::{IVec2, Vec3, Vec4};
use onigokko_world::math::smoothstep;
use onigokko_world::scene::Color;
use onigokko_world::{Id, ticks};

use super::line_batch::LineBatch;
use super::moment::Moment;
use super::palette::{linear, to_color32};
use super::styles::Styles;
use super::ui::{Sheet, Ui};
use crate::assets::surfaces::cell_random;
use crate::language::Messages;

/// The lifetime of sparks and rings.
const BURST_SECONDS: f32 = 0.9;
/// The lifetime of floating text, which is the longest of any effect.
const TEXT_SECONDS: f32 = 2.0;
const FLASH_SECONDS: f32 = 0.25;
const WINCE_SECONDS: f32 = 0.7;
const TAUNT_SECONDS: f32 = 1.5;
/// Above this count the oldest effects are dropped, as when a whole horde is removed at once.
const MAX_EFFECTS: usize = 256;
/// Only this many of the newest texts are shown, or a chain of bursts would be a wall of numbers.
const MAX_TEXTS: usize = 4;
/// Text that is farther than this from the gaze is hidden, because the view's edge would cut it
/// off.
const MAX_TEXT_RADIANS: f32 = 0.6;

/// The effects of the last two seconds.
pub struct Effects {
    tick: u64,
    /// Each effect with the tick that it started in, oldest first.
    active: Vec<(u64, Effect)>,
}

impl Default for Effects {
    /// Starts with room for the most that are kept, so that a frame does not allocate.
    fn default() -> Self {
        Self { tick: 0, active: Vec::with_capacity(MAX_EFFECTS) }
    }
}

/// A short visual effect that an event triggers. Positions are in the world, and radii in metres.
#[expect(missing_docs, reason = "the names of the fields say it")]
pub enum Effect {
    /// A burst of `count` particles, with a flash at the centre if `flashes` is set.
    Sparks { centre: Vec3, color: Color, radius: f32, count: i32, flashes: bool },
    /// A horizontal ring that expands.
    Ring { centre: Vec3, color: Color, radius: f32 },
    /// Floating text that rises and fades.
    Words { at: Vec3, color: Color, text: String },
    /// Like `Words`, but shows the message `id` in the viewer's language, with `count` as its
    /// argument.
    Message { at: Vec3, color: Color, id: &'static str, count: u32 },
    /// Briefly brightens and squashes an entity.
    Flash(Id),
    /// Makes a character duck its head and shut its eyes for a moment.
    Wince(Id),
    /// Makes a character bounce, and wag its head at the player.
    Taunt(Id),
    /// A dark mark on a surface, such as a tyre leaves, which fades.
    Streak { from: Vec3, to: Vec3, width: f32 },
    /// An invisible effect that a presenter can test for with [`Effects::has_marker`].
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
        self.active.push((self.tick, effect));
    }

    /// Whether a marker of this name was added in the last two seconds.
    pub fn has_marker(&self, name: &str) -> bool {
        self.active
            .iter()
            .any(|(_, effect)| matches!(effect, Effect::Marker(marker) if *marker == name))
    }

    /// Sets the tick that new effects start in, and drops the effects that have outlived the
    /// longest lifetime.
    pub(super) fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.active.retain(|(start_tick, _)| tick - start_tick <= ticks(TEXT_SECONDS).into());
    }

    /// Drops the oldest effects if there are more than [`MAX_EFFECTS`].
    pub(super) fn end_tick(&mut self) {
        self.active.drain(..self.active.len().saturating_sub(MAX_EFFECTS));
    }

    /// Yields `(age in seconds, start tick, effect)` for each active effect, oldest first.
    fn with_ages(&self, moment: Moment<'_>) -> impl Iterator<Item = (f32, u64, &Effect)> {
        self.active.iter().map(move |(start_tick, effect)| {
            // The tick in which the effect started counts too.
            let age_ticks = (moment.sim.tick() - start_tick) as u32 + 1;
            (moment.seconds(age_ticks), *start_tick, effect)
        })
    }

    /// Writes the effects that change how an entity looks to `styles`.
    pub(super) fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (age, _, effect) in self.with_ages(moment) {
            match *effect {
                Effect::Flash(id) if age < FLASH_SECONDS => {
                    let remaining = 1.0 - age / FLASH_SECONDS;
                    let style = styles.of(id);
                    style.glow = 0.1 * remaining * remaining;
                    // The cosine makes the entity spring back past its rest shape once.
                    style.squash = 0.16 * remaining * (age * 26.0).cos();
                }
                Effect::Wince(id) if age < WINCE_SECONDS => {
                    let style = styles.of(id);
                    style.wince = style.wince.max(swell(age, 0.06, WINCE_SECONDS));
                    style.squash = 0.11 * style.wince;
                }
                Effect::Taunt(id) if age < TAUNT_SECONDS => {
                    let style = styles.of(id);
                    style.taunt = swell(age, 0.2, TAUNT_SECONDS);
                    style.squash += 0.035 * style.taunt * (age * 32.0).sin();
                }
                _ => {}
            }
        }
    }

    /// Draws the sparks, rings and floating text. The text is skipped if `ui` is `None`.
    pub(super) fn draw(
        &self,
        moment: Moment<'_>,
        lines: &mut LineBatch<'_>,
        mut ui: Option<&mut Ui>,
        messages: &Messages,
    ) {
        let is_text =
            |effect: &Effect| matches!(effect, Effect::Words { .. } | Effect::Message { .. });
        let mut newer_texts = self.active.iter().filter(|(_, effect)| is_text(effect)).count();

        for (age, start_tick, effect) in self.with_ages(moment) {
            let progress = age / BURST_SECONDS;
            match *effect {
                Effect::Sparks { centre, color, radius, count, flashes } if progress < 1.0 => {
                    // The seed must be the same in every frame. Mixing in the position makes bursts
                    // that start in the same tick look different.
                    let seed = (start_tick as i32) ^ centre.x.to_bits() as i32;
                    SparkBurst { centre, color, radius, count, flashes, seed }
                        .draw(progress, lines);
                }
                Effect::Ring { centre, color, radius } if progress < 1.0 => {
                    draw_ring(centre, color, radius, progress, lines);
                }
                Effect::Streak { from, to, width } => {
                    let opacity = 0.5 * (1.0 - age / TEXT_SECONDS).max(0.0);
                    lines.flat_strip([from, to], width, Vec4::W * opacity);
                }
                Effect::Words { at, color, .. } | Effect::Message { at, color, .. } => {
                    // Effects come oldest first, so this leaves the number of texts newer than this
                    // one. Only the newest `MAX_TEXTS` are drawn.
                    newer_texts -= 1;
                    let Some(ui) = ui.as_mut().filter(|_| newer_texts < MAX_TEXTS) else {
                        continue;
                    };
                    // The text starts 50 points above `at`, and rises by 60 points a second.
                    let rising_position = Pos2::new(0.0, -50.0 - 60.0 * age);
                    let color = to_color32(color).gamma_multiply(text_opacity(moment, at, age));
                    let tag = match *effect {
                        Effect::Message { id, count, .. } => {
                            let text = messages.with(id, &[("count", count.into())]);
                            ui.tag(rising_position, text, color)
                        }
                        Effect::Words { ref text, .. } => ui.tag(rising_position, text, color),
                        _ => continue,
                    };
                    ui.add(Sheet::facing(moment, at), &[tag]);
                }
                _ => {}
            }
        }
    }
}

/// Rises from 0 to 1 in `rise` seconds, and falls back to 0 over the second half of `lifetime`.
fn swell(age: f32, rise: f32, lifetime: f32) -> f32 {
    smoothstep(0.0, rise, age) * smoothstep(lifetime, lifetime / 2.0, age)
}

/// An [`Effect::Sparks`], with the seed of its particles' directions and sizes.
struct SparkBurst {
    centre: Vec3,
    color: Color,
    radius: f32,
    count: i32,
    flashes: bool,
    seed: i32,
}

impl SparkBurst {
    /// Draws the burst's sparks, which fly outwards, slow down, fall and fade. `progress` runs from
    /// 0 to 1 over the burst's lifetime.
    fn draw(self, progress: f32, lines: &mut LineBatch<'_>) {
        let Self { centre, color, radius, count, flashes, seed } = self;
        let remaining = 1.0 - progress;

        // A burst that flashes starts close to white, with a large glow at its centre.
        let flash = if flashes { 1.0 } else { 0.0 };
        let color = linear(color).lerp(Vec3::ONE, remaining.powi(4) * 0.6 * flash);
        lines.glow(centre, radius * 0.6 * flash, (color * remaining.powi(6)).extend(0.0));

        for spark in 0..count {
            // Each spark takes two repeatable random vectors: one for its direction, and one for
            // its range and size.
            let random = |draw| cell_random(IVec2::new(spark * 2 + draw, seed), IVec2::MAX);
            let direction = (random(0) - 0.5).normalize_or(Vec3::Y);
            let variation = random(1);
            // Distances here are fractions of the burst's radius. A spark slows as it flies
            // outwards, and falls ever faster.
            let range = 0.4 + 0.6 * variation.x;
            let eased_progress = 1.0 - remaining.powi(3);
            let flight = direction * range * eased_progress;
            let fall = Vec3::Y * progress * progress * 0.4;
            let position = centre + (flight - fall) * radius;
            let size = radius * (0.03 + 0.04 * variation.y) * remaining.sqrt();
            lines.glow(position, size, (color * 1.5 * remaining).extend(0.5 * remaining));
        }
    }
}

/// Draws a band that is brightest at its outer edge. `progress` runs from 0 to 1 over its lifetime.
fn draw_ring(centre: Vec3, color: Color, radius: f32, progress: f32, lines: &mut LineBatch<'_>) {
    let remaining = 1.0 - progress;
    // The ring expands quickly at first and then slows, while it fades. An alpha of 0 makes its
    // colour additive.
    let outer_radius = radius * (1.0 - remaining.powi(4));
    let outer_color = (linear(color) * remaining * remaining).extend(0.0);
    // Each edge is a radius, a height and a colour. The inner edge is transparent.
    let inner_edge = (outer_radius * 0.6, 0.0, outer_color * 0.0);
    let outer_edge = (outer_radius, 0.0, outer_color);
    lines.band(centre, [inner_edge, outer_edge]);
}

/// The opacity of floating text, from 0 to 1. It fades out in the last third of a second of its
/// life, and in the last twelfth of a radian before [`MAX_TEXT_RADIANS`] from the gaze.
fn text_opacity(moment: Moment<'_>, position: Vec3, age_seconds: f32) -> f32 {
    let radians_from_gaze = moment.head.forward().angle_between(position - moment.head.pos);
    // Each factor falls through 1 as its fade begins, and reaches 0 at the limit.
    let by_age = (TEXT_SECONDS - age_seconds) * 3.0;
    let by_angle = (MAX_TEXT_RADIANS - radians_from_gaze) * 12.0;
    by_age.min(by_angle).clamp(0.0, 1.0)
}
