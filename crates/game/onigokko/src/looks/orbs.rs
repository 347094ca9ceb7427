//! Draws balls and fireballs as spinning globes, each with a halo and a trail along its arc.

use glam::{Quat, Vec3};
use onigokko_engine::present::palette::linear;
use onigokko_engine::present::{Frame, Moment, Presenter, Styles};
use onigokko_engine::render::{Instance, Light};
use onigokko_sim::behaviour::ball::{self, Ball, Throw};
use onigokko_sim::behaviour::hurl::{self, FIREBALL_COLOR, Fireball, Hurl};
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::math::smoothstep;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose, Sim, state};

use super::palette::nature_color;

const TRAIL_SEGMENTS: u8 = 12;
const MAX_TRAIL_SECONDS: f32 = 0.4;
const MAX_TRAIL_METRES: f32 = 2.4;
/// A globe is this much larger than its projectile, so that it hides the entity's own plain shape.
const GLOBE_SCALE: f32 = 1.25;
/// The time that a fireball takes to grow above the oni that is about to hurl it.
const FIREBALL_GROWTH_SECONDS: f32 = 0.7;

/// A ball or a fireball in flight.
struct Projectile {
    id: Id,
    radius: f32,
    color: Color,
    velocity: Vec3,
    /// The downward acceleration, in metres per second squared.
    gravity: f32,
    /// It is a fireball, whether an oni or the player threw it.
    is_fire: bool,
}

pub struct Orbs;

impl Presenter for Orbs {
    /// Gives each ball its colour, and makes a charged ball brighter.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (&id, ball) in moment.sim.world().query::<(&Id, &Ball)>().iter() {
            let style = styles.of(id);
            style.color = Some(ball_color(moment.sim, id, ball));
            style.emission = if ball.charge.nature.is_some() { 2.5 } else { 1.0 };
        }
    }

    /// Draws the balls and fireballs in flight, and the fireballs that oni are about to throw.
    fn draw(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let world = sim.world();
        for (id, ball) in frame.moment.all_shown::<Ball>() {
            let projectile = Projectile {
                id,
                radius: ball::RADIUS,
                color: ball_color(sim, id, &ball),
                velocity: ball.velocity,
                gravity: ball.charge.gravity(),
                is_fire: ball.throw == Throw::Returned,
            };
            draw_projectile(frame, projectile);
        }
        for (id, fireball) in frame.moment.all_shown::<Fireball>() {
            let projectile = Projectile {
                id,
                radius: hurl::RADIUS,
                color: FIREBALL_COLOR,
                velocity: fireball.velocity,
                gravity: hurl::FIREBALL_GRAVITY,
                is_fire: true,
            };
            draw_projectile(frame, projectile);
        }
        for (id, _) in frame.moment.all_shown::<Hurl>() {
            if world.activity(id).state == state::HEAVE {
                draw_growing_fireball(frame, id);
            }
        }
    }
}

/// The colour of a ball in flight. A returned fireball keeps the colour of fire. Any other ball
/// shows its type if the player has a quiver, and otherwise has the colour that the scene gives.
fn ball_color(sim: &Sim, id: Id, ball: &Ball) -> Color {
    if ball.throw == Throw::Returned {
        FIREBALL_COLOR
    } else if sim.world().read::<Quiver>(Id::PLAYER).is_some() {
        nature_color(ball.charge.nature)
    } else {
        sim.prefab(id).and_then(|prefab| prefab.look.color).unwrap_or(Color::GOLD)
    }
}

/// Draws a spinning globe with a halo.
pub(super) fn draw_orb(frame: &mut Frame<'_>, centre: Vec3, radius: f32, color: Color) {
    // A ball that is still growing from nothing is too small to see.
    if radius > 1e-3 {
        let pose = Pose { pos: centre, rot: Quat::from_rotation_y(frame.moment.clock() * 7.0) };
        let globe = Instance { tint: Some(linear(color)), ..frame.prop("orb").at(pose, radius) };
        frame.list.instances.push(globe);
        frame.lines.glow(centre, radius * 2.6, (linear(color) * 0.5).extend(0.0));
    }
}

/// Draws a fireball: a tumbling black cinder with red spikes. Its shape and its dark core tell it from
/// any of the player's balls.
pub(super) fn draw_fireball(frame: &mut Frame<'_>, centre: Vec3, radius: f32) {
    if radius > 1e-3 {
        let angle = frame.moment.clock() * 5.0;
        let pose = Pose::new(centre, angle, angle * 0.7);
        let cinder = frame.prop("fireball").at(pose, radius);
        frame.list.instances.push(cinder);
        // The halo is behind the cinder, so that it does not light up the dark core.
        let behind = centre + (centre - frame.moment.head.pos).normalize_or_zero() * radius;
        frame.lines.glow(behind, radius * 3.2, (linear(FIREBALL_COLOR) * 0.7).extend(0.0));
    }
}

/// Draws the fireball that an oni holds over its head during the wind-up.
fn draw_growing_fireball(frame: &mut Frame<'_>, oni: Id) {
    let moment = frame.moment;
    let position = hurl::launch_point(moment.pose(oni), moment.sim.height(oni));
    let seconds = moment.seconds(moment.sim.world().activity(oni).age);
    let growth = smoothstep(0.0, FIREBALL_GROWTH_SECONDS, seconds);

    draw_fireball(frame, position, hurl::RADIUS * 1.6 * growth);
    let color = linear(FIREBALL_COLOR) * 2.0 * growth;
    frame.list.lights.push(Light::point(position, color, 3.5));
}

/// Draws a ball or a fireball as a globe, with a trail that narrows and fades behind it.
fn draw_projectile(frame: &mut Frame<'_>, projectile: Projectile) {
    let Projectile { id, radius, color, velocity, gravity, is_fire } = projectile;
    let moment = frame.moment;
    let centre = moment.pose(id).pos + Vec3::Y * radius;
    if is_fire {
        draw_fireball(frame, centre, radius * GLOBE_SCALE);
    } else {
        draw_orb(frame, centre, radius * GLOBE_SCALE, color);
    }

    // The trail is found by following the projectile's parabola backward in time.
    let flight_seconds = moment.seconds(moment.sim.world().activity(id).age);
    let trail_seconds =
        flight_seconds.min(MAX_TRAIL_SECONDS).min(MAX_TRAIL_METRES / velocity.length().max(0.1));
    // Point 0 is at the projectile, and the last point is at the trail's tail. The strength falls
    // from 1 to 0 along the trail, and scales both its width and its brightness.
    let position_and_strength = |point: u8| {
        let fraction = f32::from(point) / f32::from(TRAIL_SEGMENTS);
        let seconds = trail_seconds * f32::from(point) / f32::from(TRAIL_SEGMENTS);
        let position = centre - velocity * seconds - Vec3::Y * gravity * seconds * seconds / 2.0;
        // The trail fades near the eyes, where it would fill the view.
        let near_fade = smoothstep(0.4, 1.5, position.distance(moment.head.pos));
        (position, (1.0 - fraction) * near_fade)
    };

    // Each segment is a whitish line, with a wider glow in the projectile's own colour.
    let core_color = linear(color).lerp(Vec3::ONE, 0.35);
    for segment in 0..TRAIL_SEGMENTS {
        let (from, from_strength) = position_and_strength(segment);
        let (to, to_strength) = position_and_strength(segment + 1);
        let width_radians = 0.7 * radius * from_strength / from.distance(moment.head.pos).max(0.1);
        let colors =
            [from_strength, to_strength].map(|strength| (core_color * strength).extend(0.0));
        frame.lines.line([from, to], width_radians, colors);

        let halo_color = (linear(color) * 0.35 * from_strength).extend(0.0);
        frame.lines.glow(from, radius * 3.0 * from_strength, halo_color);
    }
}
