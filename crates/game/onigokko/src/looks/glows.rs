//! What shines as long as it lasts: flames, spirits, wanderers, the bell, and a car's load.

use std::f32::consts::TAU;

use glam::Vec3;
use onigokko_engine::present::palette::linear;
use onigokko_engine::present::{Frame, LineBatch, Moment, Presenter, Styles};
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::cargo::{Cargo, Lends, Offering};
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, night, ticks};

use super::palette::of_nature;

pub struct Glows;

impl Presenter for Glows {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        for (&id, flame) in world.query::<(&Id, &Flame)>().iter() {
            styles.of(id).emission = f32::from(flame.lit) * flicker(moment.clock() + id.0 as f32);
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        draw(frame.moment, &mut frame.lines);
    }
}

/// Slow and shallow, so that it never reads as a flash.
fn flicker(seconds: f32) -> f32 {
    0.94 + 0.04 * (seconds * 5.3).sin() + 0.02 * (seconds * 8.9).sin()
}

fn draw(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let (sim, world) = (moment.sim, moment.sim.world());
    let color = |id| linear(sim.prefab(id).and_then(|it| it.look.color).unwrap_or(Color::GOLD));
    let height = |id| sim.height(id);
    for (id, _) in world.all::<Spirit>() {
        lines.glow(
            moment.pose(id).pos + Vec3::Y * height(id) * 0.4,
            height(id) * 1.1,
            (color(id) * 0.35).extend(0.0),
        );
    }
    for (id, _) in world.all::<Flame>().into_iter().filter(|(_, flame)| flame.lit) {
        let Some(light) = sim.prefab(id).and_then(|it| it.look.light) else { continue };
        let flame = moment.pose(id).pos + Vec3::Y * light.height;
        let outside = flame.move_towards(moment.head.pos, height(id) * 0.25);
        lines.glow(outside, height(id) * 0.4, (linear(light.color) * 0.22).extend(0.0));
    }
    // In a night, each stands in a ring of the colour that it lends.
    for (id, Lends(nature)) in world.all().into_iter().filter(|_| night::of(sim).is_some()) {
        let (edge, radius) =
            ((linear(of_nature(Some(nature))) * 0.8).extend(0.3), height(id) * 0.65);
        lines.band(
            moment.pose(id).pos + Vec3::Y * 0.006,
            [(radius * 0.7, 0.0, edge * 0.0), (radius, 0.0, edge)],
        );
    }
    for (id, bell) in world.all::<Bell>().into_iter().filter(|(_, bell)| bell.ticks_left > 0) {
        let left = bell.ticks_left as f32 / ticks(bell.duration) as f32;
        let middle = if id == Id::PLAYER {
            moment.player_head().pos - Vec3::Y * 0.35
        } else {
            moment.pose(id).pos
        };
        for share in [1.0, 0.85] {
            lines.ring(
                middle,
                bell.reach * (1.0 - left * left * 0.6) * share,
                0.012,
                (linear(Color::GOLD) * left).extend(0.0),
            );
        }
    }
    let cars = world.all::<Cargo>();
    for &(id, cargo) in cars.iter() {
        load(moment, moment.pose(id).pos + Vec3::Y * height(id) * 1.2, cargo, lines);
    }
    if let Some(&(_, cargo)) = cars.iter().find(|(_, cargo)| cargo.spirits > 0) {
        offering_boxes(moment, cargo, lines);
    }
}

/// The spirits circle over the car.
fn load(moment: Moment<'_>, over_the_car: Vec3, cargo: Cargo, lines: &mut LineBatch<'_>) {
    let (color, time) = (linear(of_nature(Some(cargo.nature))), moment.clock());
    for spirit in 0..cargo.spirits {
        let (sin, cos) = (TAU * spirit as f32 / cargo.spirits as f32 + time * 2.0).sin_cos();
        lines.orb(over_the_car + Vec3::new(cos, 0.0, sin) * 0.05, 0.018, color);
    }
}

/// They glow in the colour of a load that could be delivered.
fn offering_boxes(moment: Moment<'_>, cargo: Cargo, lines: &mut LineBatch<'_>) {
    let (color, time) = (linear(of_nature(Some(cargo.nature))), moment.clock());
    for (id, _) in moment.sim.world().all::<Offering>() {
        let radius = moment.sim.prefab(id).map_or(0.0, |it| it.size.x * 0.8);
        let foot = (color * (0.3 + 0.1 * (time * 3.0).sin())).extend(0.0);
        lines.band(moment.pose(id).pos, [(radius, 0.0, foot), (radius, radius * 1.5, foot * 0.0)]);
    }
}
