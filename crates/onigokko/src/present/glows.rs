//! What shines as long as it lasts: spirits, balls, the bell, and a car's load.

use std::f32::consts::TAU;

use glam::Vec3;
use onigokko_sim::behaviour::ball::{self, Ball};
use onigokko_sim::behaviour::cargo::{Cargo, Offering};
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::player::bell::Bell;
use onigokko_sim::player::quiver::Quiver;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Sim, ticks};

use super::Moment;
use super::ink::Ink;
use super::palette::{linear, of_nature};

const TRAIL_BEADS: u8 = 14;
const TRAIL_SECONDS: f32 = 0.08;

/// A ball has the colour of its nature, where there is more than one kind of ball.
pub(super) fn color_of(sim: &Sim, id: Id) -> Option<Color> {
    let ball =
        sim.world().get::<Ball>(id).filter(|_| sim.world().read::<Quiver>(Id::PLAYER).is_some());
    ball.map(|ball| of_nature(ball.charge.nature)).or_else(|| sim.blueprint(id)?.look.color)
}

pub(super) fn draw(moment: Moment<'_>, ink: &mut Ink<'_>) {
    let (sim, world) = (moment.sim, moment.sim.world());
    let color = |id| linear(color_of(sim, id).unwrap_or(Color::GOLD));
    let height = |id| sim.height(id);
    for (id, _) in world.all::<Spirit>() {
        ink.glow(
            moment.pose(id).pos + Vec3::Y * height(id) * 0.4,
            height(id) * 1.1,
            (color(id) * 0.35).extend(0.0),
        );
    }
    for (id, _) in world.all::<Flame>().into_iter().filter(|(_, flame)| flame.lit) {
        let Some(light) = sim.blueprint(id).and_then(|it| it.look.light) else { continue };
        let flame = moment.pose(id).pos + Vec3::Y * light.height;
        let outside = flame.move_towards(moment.head.pos, height(id) * 0.25);
        ink.glow(outside, height(id) * 0.4, (linear(light.color) * 0.22).extend(0.0));
    }
    for (id, Ball { velocity, charge, .. }) in world.all::<Ball>() {
        let (centre, flown) =
            (moment.pose(id).pos + Vec3::Y * ball::RADIUS, moment.seconds(world.activity(id).age));
        let girth = ball::RADIUS * if charge.nature.is_some() { 3.6 } else { 2.6 };
        for bead in 0..TRAIL_BEADS {
            let along = f32::from(bead) / f32::from(TRAIL_BEADS);
            let behind = velocity * (along * TRAIL_SECONDS).min(flown);
            // Just after a throw it would fill the view.
            let presence = (1.0 - along) * (flown / 0.06).min(1.0);
            ink.glow(centre - behind, girth * presence, (color(id) * 0.4 * presence).extend(0.0));
        }
    }
    for (id, bell) in world.all::<Bell>().into_iter().filter(|(_, bell)| bell.ticks_left > 0) {
        let left = bell.ticks_left as f32 / ticks(bell.duration) as f32;
        let middle = if id == Id::PLAYER {
            moment.player_head().pos - Vec3::Y * 0.35
        } else {
            moment.pose(id).pos
        };
        for share in [1.0, 0.85] {
            ink.ring(
                middle,
                bell.reach * (1.0 - left * left * 0.6) * share,
                0.012,
                (linear(Color::GOLD) * left).extend(0.0),
            );
        }
    }
    for (id, cargo) in world.all::<Cargo>() {
        load(moment, moment.pose(id).pos + Vec3::Y * height(id) * 1.2, cargo, ink);
    }
}

/// The spirits circle over the car, and the offering box beckons them.
fn load(moment: Moment<'_>, over_the_car: Vec3, cargo: Cargo, ink: &mut Ink<'_>) {
    let (color, time) = (linear(of_nature(Some(cargo.nature))), moment.clock());
    for spirit in 0..cargo.spirits {
        let (sin, cos) = (TAU * spirit as f32 / cargo.spirits as f32 + time * 2.0).sin_cos();
        ink.orb(over_the_car + Vec3::new(cos, 0.0, sin) * 0.05, 0.018, color);
    }
    for (id, _) in moment.sim.world().all::<Offering>().into_iter().filter(|_| cargo.spirits > 0) {
        let radius = moment.sim.blueprint(id).map_or(0.0, |it| it.size.x * 0.8);
        let foot = (color * (0.3 + 0.1 * (time * 3.0).sin())).extend(0.0);
        ink.band(moment.pose(id).pos, [(radius, 0.0, foot), (radius, radius * 1.5, foot * 0.0)]);
    }
}
