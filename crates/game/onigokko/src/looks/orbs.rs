//! Balls and fireballs: each a spinning globe, with a halo, a light and a trail along its arc.

use glam::{Quat, Vec3};
use onigokko_engine::present::palette::linear;
use onigokko_engine::present::{Frame, Moment, Presenter, Styles};
use onigokko_engine::render::{Instance, Light};
use onigokko_sim::behaviour::ball::{self, Ball, Throw};
use onigokko_sim::behaviour::hurl::{self, FIRE, Fireball, Hurl};
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::math::smoothstep;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose, Sim, state};

use super::palette::of_nature;

const TRAIL_PIECES: u8 = 12;
/// In seconds and in metres.
const LONGEST_TRAIL: [f32; 2] = [0.4, 2.4];
/// The globe must hide the plain shape that the simulation gives.
const SWELL: f32 = 1.25;

pub struct Orbs;

impl Presenter for Orbs {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (&id, ball) in moment.sim.world().query::<(&Id, &Ball)>().iter() {
            let style = styles.of(id);
            (style.color, style.emission) = (
                Some(color_of(moment.sim, id, ball)),
                if ball.charge.nature.is_some() { 2.5 } else { 1.0 },
            );
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let (sim, world) = (frame.moment.sim, frame.moment.sim.world());
        for (id, it) in world.all::<Ball>() {
            fly(frame, id, ball::RADIUS, color_of(sim, id, &it), it.velocity, it.charge.gravity());
        }
        for (id, it) in world.all::<Fireball>() {
            fly(frame, id, hurl::RADIUS, FIRE, it.velocity, hurl::SINKING);
        }
        for (id, _) in
            world.all::<Hurl>().into_iter().filter(|it| world.activity(it.0).state == state::HEAVE)
        {
            let (position, grown) = (
                hurl::over_the_head(frame.moment.pose(id), sim.height(id)),
                smoothstep(0.0, 0.7, frame.moment.seconds(world.activity(id).age)),
            );
            orb(frame, position, hurl::RADIUS * 1.6 * grown, FIRE);
            frame.list.lights.push(Light {
                position,
                color: linear(FIRE) * 2.0 * grown,
                range: 3.5,
                cone: None,
            });
        }
    }
}

/// A ball has the colour of its nature, where there is more than one kind of ball.
fn color_of(sim: &Sim, id: Id, ball: &Ball) -> Color {
    match sim.world().read::<Quiver>(Id::PLAYER) {
        _ if ball.throw == Throw::Returned => FIRE,
        Some(_) => of_nature(ball.charge.nature),
        None => sim.prefab(id).and_then(|it| it.look.color).unwrap_or(Color::GOLD),
    }
}

pub(super) fn orb(frame: &mut Frame<'_>, centre: Vec3, radius: f32, color: Color) {
    let pose = Pose { pos: centre, rot: Quat::from_rotation_y(frame.moment.clock() * 7.0) };
    if radius > 1e-3 {
        frame
            .list
            .instances
            .push(Instance { tint: Some(linear(color)), ..frame.prop("orb").at(pose, radius) });
        frame.lines.glow(centre, radius * 2.6, (linear(color) * 0.5).extend(0.0));
    }
}

fn fly(frame: &mut Frame<'_>, id: Id, radius: f32, color: Color, velocity: Vec3, gravity: f32) {
    let moment = frame.moment;
    let (centre, flown) = (
        moment.pose(id).pos + Vec3::Y * radius,
        moment.seconds(moment.sim.world().activity(id).age),
    );
    orb(frame, centre, radius * SWELL, color);
    let length = flown.min(LONGEST_TRAIL[0]).min(LONGEST_TRAIL[1] / velocity.length().max(0.1));
    let at = |piece: u8| {
        let (share, seconds) = (
            f32::from(piece) / f32::from(TRAIL_PIECES),
            length * f32::from(piece) / f32::from(TRAIL_PIECES),
        );
        let place = centre - velocity * seconds - Vec3::Y * gravity * seconds * seconds / 2.0;
        // Near the eyes it would fill the view.
        (place, (1.0 - share) * smoothstep(0.4, 1.5, place.distance(moment.head.pos)))
    };
    for piece in 0..TRAIL_PIECES {
        let [(from, strength), (to, weaker)] = [piece, piece + 1].map(at);
        let width = 0.7 * radius * strength / from.distance(moment.head.pos).max(0.1);
        let core = linear(color).lerp(Vec3::ONE, 0.35);
        frame.lines.line([from, to], width, [strength, weaker].map(|it| (core * it).extend(0.0)));
        frame.lines.glow(
            from,
            radius * 3.0 * strength,
            (linear(color) * 0.35 * strength).extend(0.0),
        );
    }
}
