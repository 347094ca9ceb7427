//! What shines as long as it lasts: flames, spirits, balls, the bell, and a car's load.

use std::f32::consts::TAU;

use glam::Vec3;
use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{ink_of, linear};
use onigokko_engine::present::{Frame, LineBatch, Moment, Presenter, Sheet, Styles, Ui, Viewer};
use onigokko_sim::behaviour::ball::{self, Ball};
use onigokko_sim::behaviour::bell::Bell;
use onigokko_sim::behaviour::cargo::{Cargo, Offering};
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::thrower::Thrower;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose, Sim, ticks};

use super::palette::{name_of_nature, of_nature};

const TRAIL_BEADS: u8 = 14;
const TRAIL_SECONDS: f32 = 0.08;
/// Where a player with no hands carries the ball, from the head and along its heading.
const CARRIED: Vec3 = Vec3::new(0.3, -0.36, -0.75);

pub struct Glows;

impl Presenter for Glows {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let world = moment.sim.world();
        for (&id, flame) in world.query::<(&Id, &Flame)>().iter() {
            styles.of(id).emission = f32::from(flame.lit) * flicker(moment.clock() + id.0 as f32);
        }
        for (&id, _) in world.query::<(&Id, &Ball)>().iter() {
            styles.of(id).color = color_of(moment.sim, id);
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        draw(frame.moment, &mut frame.lines);
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        draw_ball(frame.moment, frame.viewer, &mut frame.lines, frame.ui);
    }
}

/// Slow and shallow, so that it never reads as a flash.
fn flicker(seconds: f32) -> f32 {
    0.94 + 0.04 * (seconds * 5.3).sin() + 0.02 * (seconds * 8.9).sin()
}

/// A ball has the colour of its nature, where there is more than one kind of ball.
fn color_of(sim: &Sim, id: Id) -> Option<Color> {
    let ball =
        sim.world().get::<Ball>(id).filter(|_| sim.world().read::<Quiver>(Id::PLAYER).is_some());
    ball.map(|ball| of_nature(ball.charge.nature)).or_else(|| sim.prefab(id)?.look.color)
}

fn draw(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let (sim, world) = (moment.sim, moment.sim.world());
    let color = |id| linear(color_of(sim, id).unwrap_or(Color::GOLD));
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
    for (id, Ball { velocity, charge, .. }) in world.all::<Ball>() {
        let (centre, flown) =
            (moment.pose(id).pos + Vec3::Y * ball::RADIUS, moment.seconds(world.activity(id).age));
        let girth = ball::RADIUS * if charge.nature.is_some() { 3.6 } else { 2.6 };
        for bead in 0..TRAIL_BEADS {
            let along = f32::from(bead) / f32::from(TRAIL_BEADS);
            let behind = velocity * (along * TRAIL_SECONDS).min(flown);
            // Just after a throw it would fill the view.
            let presence = (1.0 - along) * (flown / 0.06).min(1.0);
            lines.glow(centre - behind, girth * presence, (color(id) * 0.4 * presence).extend(0.0));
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
            lines.ring(
                middle,
                bell.reach * (1.0 - left * left * 0.6) * share,
                0.012,
                (linear(Color::GOLD) * left).extend(0.0),
            );
        }
    }
    for (id, cargo) in world.all::<Cargo>() {
        load(moment, moment.pose(id).pos + Vec3::Y * height(id) * 1.2, cargo, lines);
    }
}

/// The spirits circle over the car, and the offering box beckons them.
fn load(moment: Moment<'_>, over_the_car: Vec3, cargo: Cargo, lines: &mut LineBatch<'_>) {
    let (color, time) = (linear(of_nature(Some(cargo.nature))), moment.clock());
    for spirit in 0..cargo.spirits {
        let (sin, cos) = (TAU * spirit as f32 / cargo.spirits as f32 + time * 2.0).sin_cos();
        lines.orb(over_the_car + Vec3::new(cos, 0.0, sin) * 0.05, 0.018, color);
    }
    for (id, _) in moment.sim.world().all::<Offering>().into_iter().filter(|_| cargo.spirits > 0) {
        let radius = moment.sim.prefab(id).map_or(0.0, |it| it.size.x * 0.8);
        let foot = (color * (0.3 + 0.1 * (time * 3.0).sin())).extend(0.0);
        lines.band(moment.pose(id).pos, [(radius, 0.0, foot), (radius, radius * 1.5, foot * 0.0)]);
    }
}

/// The next ball, and beside it how many charged ones there are.
fn draw_ball(moment: Moment<'_>, viewer: &Viewer, lines: &mut LineBatch<'_>, ui: &mut Ui) {
    let (world, head) = (moment.sim.world(), moment.head);
    let is_holding = world.get::<Thrower>(Id::PLAYER).is_some_and(|thrower| thrower.holding);
    let carried = CARRIED * Vec3::new(if viewer.is_left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
    let body = if viewer.immersed { Pose::new(head.pos, head.yaw(), 0.0) } else { head };
    let hand =
        viewer.hands[1].or(viewer.hands[0]).map(|hand| (moment.world_from_play * hand.aim).pos);
    let (place, swell) =
        (hand.unwrap_or(body.transform(carried)), if is_holding { 0.04 } else { 0.022 });
    let Some(quiver) = world.read::<Quiver>(Id::PLAYER) else {
        if is_holding {
            lines.orb(place, swell, linear(Color::GOLD));
        }
        return;
    };
    let next = quiver.charged.front().copied();
    lines.orb(place, swell * quiver.readiness().powi(3), linear(of_nature(next)));
    if let Some(nature) = next {
        let above = pos2(0.0, -70.0 / place.distance(head.pos).max(0.2));
        let count = format_args!("{} {}", quiver.charged.len(), name_of_nature(nature));
        ui.add(Sheet::facing(moment, place), &[ui.tag(above, count, ink_of(of_nature(next)))]);
    }
}
