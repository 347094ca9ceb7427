//! Draws a barrage: the jagged marks that warn of it, and the rock or ice that then strikes them.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_engine::present::palette::linear;
use onigokko_engine::present::{Effect, Effects, Frame, LineBatch, Presenter, Soundscape};
use onigokko_engine::render::Instance;
use onigokko_sim::behaviour::barrage::{Barrage, Erupted, Mark, Pattern};
use onigokko_sim::math::lift;
use onigokko_sim::scene::Color;
use onigokko_sim::{DT, Pose, Sim};

use super::cues;
use super::warnings::{ABOVE_GROUND, danger_color};

const ROCK: Color = Color([214, 120, 70]);
const ICE: Color = Color([176, 226, 255]);
/// An icicle hangs this many metres above its mark, and falls for this long.
const ICICLE_HEIGHT: f32 = 2.4;
const FALLING_SECONDS: f32 = 0.3;
/// A spike of rock rises for this long before its mark erupts.
const RISING_SECONDS: f32 = 0.25;
/// The height of the `spike` model's tallest point, in multiples of a mark's radius.
const SPIKE_SCALE: f32 = 1.7;
const TEETH: u8 = 10;

pub struct Barrages;

impl Presenter for Barrages {
    fn draw(&self, frame: &mut Frame<'_>) {
        for (_, barrage) in frame.moment.all_shown::<Barrage>() {
            for mark in barrage.marks() {
                let seconds_left = (mark.ticks_to_eruption as f32 + 1.0 - frame.moment.blend) * DT;
                let progress = (1.0 - seconds_left / barrage.wind_up.max(DT)).clamp(0.0, 1.0);
                draw_mark(&mut frame.lines, mark, barrage.radius, progress);
                if frame.moment.head.pos.xz().distance(mark.pos.xz()) <= barrage.radius {
                    draw_rising_teeth(&mut frame.lines, mark, barrage.radius, progress);
                }
                draw_spike(frame, &barrage, mark, seconds_left, progress);
            }
        }
    }

    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        for Erupted { pos, pattern, .. } in sim.events().of() {
            let color = color_of(pattern);
            let centre = pos + Vec3::Y * 0.4;
            effects.add(Effect::Sparks { centre, color, radius: 1.0, count: 24, flashes: false });
        }
    }

    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Erupted { pos, pattern, .. } in sim.events().of() {
            match pattern {
                Pattern::Fissure => sound.play(cues::SMASH, Some(pos), 0.8),
                Pattern::Icefall => sound.play(cues::SHATTER, Some(pos), 1.5),
            }
        }
    }
}

fn color_of(pattern: Pattern) -> Color {
    match pattern {
        Pattern::Fissure => ROCK,
        Pattern::Icefall => ICE,
    }
}

/// Draws a ring of teeth, which fills from its centre as `progress` runs from 0 to 1. The teeth tell
/// it from the smooth ring of a club's blow.
fn draw_mark(lines: &mut LineBatch<'_>, mark: Mark, radius: f32, progress: f32) {
    let centre = mark.pos + Vec3::Y * ABOVE_GROUND;
    let fill = danger_color(0.4);
    lines.band(centre, [(0.0, 0.0, fill), (radius * 0.7 * progress, 0.0, fill)]);

    let point = |tooth: f32, reach: f32| {
        centre + lift(Vec2::from_angle(TAU * tooth / f32::from(TEETH)) * radius * reach, 0.0)
    };
    for tooth in (0..TEETH).map(f32::from) {
        let corners = [point(tooth, 0.7), point(tooth + 0.5, 1.0), point(tooth + 1.0, 0.7)];
        lines.triangle(corners, danger_color(1.0));
    }
}

/// Draws a wall with a toothed top, which rises from a mark as `progress` runs from 0 to 1. A player
/// who stands on the mark cannot see the ground there, but sees this.
fn draw_rising_teeth(lines: &mut LineBatch<'_>, mark: Mark, radius: f32, progress: f32) {
    const TOOTH_HEIGHT: f32 = 0.1;
    const WALL_TEETH: u8 = 3 * TEETH;
    let height = 1.05 + 0.3 * progress;
    lines.band(mark.pos, [(radius, 0.0, danger_color(0.05)), (radius, height, danger_color(0.3))]);

    let point = |tooth: f32, y: f32| {
        mark.pos + lift(Vec2::from_angle(TAU * tooth / f32::from(WALL_TEETH)) * radius, y)
    };
    for tooth in (0..WALL_TEETH).map(f32::from) {
        let tip = point(tooth + 0.5, height + TOOTH_HEIGHT);
        lines.triangle([point(tooth, height), tip, point(tooth + 1.0, height)], danger_color(0.9));
    }
}

/// Draws the icicle that grows above a mark and falls on it, or the rock that bursts up through it.
fn draw_spike(
    frame: &mut Frame<'_>,
    barrage: &Barrage,
    mark: Mark,
    seconds_left: f32,
    progress: f32,
) {
    let full_size = barrage.radius * SPIKE_SCALE;
    // Each mark turns its spike differently.
    let yaw = mark.pos.x * 7.0 + mark.pos.z * 3.0;
    let (pose, size) = match barrage.pattern {
        Pattern::Fissure => {
            (Pose::new(mark.pos, yaw, 0.0), full_size * (1.0 - seconds_left / RISING_SECONDS))
        }
        Pattern::Icefall => {
            let fallen = (1.0 - seconds_left / FALLING_SECONDS).max(0.0);
            let height = full_size + ICICLE_HEIGHT * (1.0 - fallen * fallen);
            (Pose::new(mark.pos + Vec3::Y * height, yaw, PI), full_size * progress.sqrt())
        }
    };
    if size > 0.0 {
        let tint = Some(linear(color_of(barrage.pattern)));
        let spike = Instance { tint, glow: 0.05, ..frame.prop("spike").at(pose, size) };
        frame.list.instances.push(spike);
    }
}
