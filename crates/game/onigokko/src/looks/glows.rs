//! Continuous glows around flames, spirits, wandering creatures, the ringing bell and the car's cargo.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};
use onigokko_engine::present::palette::linear;
use onigokko_engine::present::{Frame, LineBatch, Moment, Presenter, Styles};
use onigokko_sim::behaviour::altar::Altar;
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::cargo::{Cargo, Lends, Offering};
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::behaviour::spirit::{Reaction, Spirit};
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, night, ticks};

use super::palette::nature_color;

pub struct Glows;

impl Presenter for Glows {
    /// Makes each lit lantern flicker, and darkens each one that is out.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        for (&id, flame) in world.query::<(&Id, &Flame)>().iter() {
            // Offsetting the time by the id keeps the flames out of step with each other.
            let seconds = moment.clock() + id.0 as f32;
            styles.of(id).emission = if flame.lit { flicker(seconds) } else { 0.0 };
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let moment = frame.moment;
        let lines = &mut frame.lines;
        draw_spirit_halos(moment, lines);
        draw_flame_halos(moment, lines);
        if night::progress_and_rules(moment.sim).is_some() {
            draw_nature_rings(moment, lines);
        }
        draw_bell_rings(moment, lines);
        draw_cargo(moment, lines);
    }
}

/// A flame's brightness. It varies slowly and only slightly, so that it never looks like a flash.
fn flicker(seconds: f32) -> f32 {
    0.94 + 0.04 * (seconds * 5.3).sin() + 0.02 * (seconds * 8.9).sin()
}

/// Draws a soft, additive glow around each spirit, in the spirit's own colour.
fn draw_spirit_halos(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let sim = moment.sim;
    for (id, spirit) in moment.all_shown::<Spirit>() {
        let color = sim.prefab(id).and_then(|prefab| prefab.look.color).unwrap_or(Color::GOLD);
        let height = sim.height(id);
        let centre = moment.pose(id).pos + Vec3::Y * height * 0.4;
        // An alpha of 0 makes the glow additive.
        lines.glow(centre, height * 1.1, (linear(color) * 0.35).extend(0.0));
        if spirit.reaction == Reaction::Chase && spirit.is_alive() {
            draw_barbs(moment, centre, height, linear(color).extend(0.8), lines);
        }
    }
}

/// Draws a slowly turning ring of barbs that faces the viewer. It tells a hostile spirit from a
/// harmless one, whatever colours the player can see.
fn draw_barbs(moment: Moment<'_>, centre: Vec3, size: f32, color: Vec4, lines: &mut LineBatch<'_>) {
    const BARBS: u8 = 8;
    let (across, up) = (centre - moment.head.pos).normalize_or(Vec3::Z).any_orthonormal_pair();
    let point = |barb: f32, reach: f32| {
        let (sin, cos) = (TAU * barb / f32::from(BARBS) + moment.clock()).sin_cos();
        centre + (across * cos + up * sin) * size * reach
    };
    for barb in (0..BARBS).map(f32::from) {
        lines.triangle([point(barb - 0.2, 0.6), point(barb, 0.95), point(barb + 0.2, 0.6)], color);
    }
}

/// Draws a soft, additive glow around the light of each lit lantern.
fn draw_flame_halos(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let sim = moment.sim;
    for (id, _) in moment.all_shown::<Flame>().into_iter().filter(|(_, flame)| flame.lit) {
        let Some(light) = sim.prefab(id).and_then(|prefab| prefab.look.light) else { continue };
        let height = sim.height(id);
        let flame_pos = moment.pose(id).pos + Vec3::Y * light.height;
        // The halo moves toward the viewer so that the lantern's own model does not hide it.
        let centre = flame_pos.move_towards(moment.head.pos, height * 0.25);
        lines.glow(centre, height * 0.4, (linear(light.color) * 0.22).extend(0.0));
    }
}

/// Draws a ring on the ground around each creature that can change the type of the car's load. The
/// ring has the colour of that type of ball.
fn draw_nature_rings(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    for (id, Lends(nature)) in moment.all_shown() {
        let color = (linear(nature_color(Some(nature))) * 0.8).extend(0.3);
        let radius = moment.sim.height(id) * 0.65;
        let centre = moment.pose(id).pos + Vec3::Y * 0.006;
        // Each edge of the band is (radius, height, colour). It fades towards the middle.
        lines.band(centre, [(radius * 0.7, 0.0, color * 0.0), (radius, 0.0, color)]);
    }
}

/// Draws two rings that expand and fade around each ringing bell.
fn draw_bell_rings(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let bells = moment.all_shown::<Bell>();
    for (id, bell) in bells.into_iter().filter(|(_, bell)| bell.ring_ticks_left > 0) {
        let fraction_left = bell.ring_ticks_left as f32 / ticks(bell.duration) as f32;
        // The player's rings are at chest height, below the eyes.
        let centre = if id == Id::PLAYER {
            moment.player_head().pos - Vec3::Y * 0.35
        } else {
            moment.pose(id).pos
        };
        // The rings grow from 40% of the bell's reach to all of it, slowing as they go.
        let radius = bell.reach * (1.0 - fraction_left * fraction_left * 0.6);
        let color = (linear(Color::GOLD) * fraction_left).extend(0.0);
        for scale in [1.0, 0.85] {
            lines.ring(centre, radius * scale, 0.012, color);
        }
    }
}

/// Draws the spirits that each car carries. While any car has a load, the offering boxes light up.
/// The altars light up too once the load is full.
fn draw_cargo(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let cars = moment.all_shown::<Cargo>();
    for &(id, cargo) in cars.iter() {
        let above_car = moment.pose(id).pos + Vec3::Y * (moment.sim.height(id) + 0.06);
        draw_carried_spirits(moment, above_car, cargo, lines);
    }
    if let Some(&(_, cargo)) = cars.iter().find(|(_, cargo)| cargo.spirits > 0) {
        for (id, _) in moment.all_shown::<Offering>() {
            highlight_destination(moment, id, nature_color(Some(cargo.nature)), lines);
        }
    }
    if cars.iter().any(|(_, cargo)| cargo.is_full()) {
        for (id, _) in moment.all_shown::<Altar>() {
            highlight_destination(moment, id, Color::GOLD, lines);
        }
    }
}

/// Draws a car's spirits as small beads that circle `centre`, and a gold ring for each trick that the
/// load has been through. They have no halo, which would wash the car out.
fn draw_carried_spirits(moment: Moment<'_>, centre: Vec3, cargo: Cargo, lines: &mut LineBatch<'_>) {
    const ORBIT_RADIUS: f32 = 0.045;
    let color = linear(nature_color(Some(cargo.nature)));
    for spirit in 0..cargo.spirits {
        let angle = TAU * spirit as f32 / cargo.spirits as f32 + moment.clock() * 2.0;
        let (sin, cos) = angle.sin_cos();
        let bead = centre + Vec3::new(cos, 0.0, sin) * ORBIT_RADIUS;
        lines.glow(bead, 0.022, (color * 1.3).extend(1.0));
        lines.glow(bead, 0.009, Vec3::splat(0.7).extend(0.0));
    }
    for trick in 1..=cargo.trick_count() {
        let radius = ORBIT_RADIUS + 0.022 * trick as f32;
        lines.ring(centre, radius, 0.003, linear(Color::GOLD).extend(1.0));
    }
}

/// Draws a pulsing column of light around `id`, which is a place that would take a car's load.
fn highlight_destination(moment: Moment<'_>, id: Id, color: Color, lines: &mut LineBatch<'_>) {
    let brightness = 0.3 + 0.1 * (moment.clock() * 3.0).sin();
    let color = (linear(color) * brightness).extend(0.0);
    let radius = moment.sim.prefab(id).map_or(0.0, |prefab| prefab.size.x * 0.8);
    // Each edge of the band is (radius, height, colour). It fades out towards the top.
    let bottom = (radius, 0.0, color);
    let top = (radius, radius * 1.5, color * 0.0);
    lines.band(moment.pose(id).pos, [bottom, top]);
}
