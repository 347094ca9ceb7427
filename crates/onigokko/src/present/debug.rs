//! The debug overlay in the world: colliders, contacts and steering goals.

use glam::{Vec2, Vec3, Vec4};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::wander::Wander;
use onigokko_sim::math::{heading, lift};
use onigokko_sim::space::{Body, Contacts, Motion, Outline, Shape};
use onigokko_sim::{Id, Pose};

use super::Moment;
use super::ink::Ink;

const WIDTH: f32 = 0.003;
const FIXED: Vec4 = Vec4::new(0.3, 0.35, 0.4, 0.6);
const MOVING: Vec4 = Vec4::new(0.0, 1.0, 0.1, 1.0);
const CONTACT: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);
const WANDERING: Vec4 = Vec4::new(1.0, 1.0, 1.0, 1.0);
const PURSUING: Vec4 = Vec4::new(1.0, 0.3, 0.0, 1.0);
const PATH: Vec4 = Vec4::new(0.0, 0.7, 1.0, 1.0);

pub(super) fn draw_world(moment: Moment<'_>, ink: &mut Ink<'_>) {
    let world = moment.sim.world();
    for (id, body) in world.all::<Body>().into_iter().filter(|&(id, _)| id != Id::PLAYER) {
        collider(body, moment.pose(id), ink);
    }
    for contact in world.all::<Contacts>().into_iter().flat_map(|(_, contacts)| contacts.touching) {
        ink.glow(contact.point, 0.05, CONTACT);
        ink.path(&[contact.point, contact.point + contact.normal * 0.3], WIDTH, CONTACT);
    }

    let mut goal = |id, toward: Vec2, color| {
        let from = moment.pose(id).pos;
        ink.path(&[from, from + lift(toward, 0.0)], WIDTH * 1.5, color);
    };
    for (id, follow) in world.all::<Follow>() {
        follow
            .waypoint
            .into_iter()
            .for_each(|waypoint| goal(id, waypoint - moment.pose(id).spot(), PURSUING));
    }
    for (id, wander) in world.all::<Wander>() {
        goal(id, heading(wander.course) * 0.5, WANDERING);
    }
    let spirits = world.all::<Spirit>();
    for &(id, Spirit { goals, .. }) in spirits.iter() {
        goal(id, goals.wander, WANDERING);
        goal(id, goals.react, PURSUING);
        goal(id, goals.keep_to_path, PATH);
    }
    for (id, spirit) in spirits {
        let y = moment.sim.blueprint(id).map_or(0.0, |blueprint| blueprint.pose.pos.y);
        let mut square = |outline: Outline, color| {
            ink.path(&closed(outline.corners(0.0).map(|corner| lift(corner, y))), WIDTH, color)
        };
        square(spirit.pen(), WANDERING);
        square(spirit.path(), PATH);
    }
}

fn collider(body: Body, pose: Pose, ink: &mut Ink<'_>) {
    let color = if body.motion == Motion::Fixed { FIXED } else { MOVING };
    let at = |x: f32, y: f32, z: f32| pose.transform(Vec3::new(x / 2.0, y, z / 2.0) * body.size);
    let (bottom, top) = match body.shape {
        Shape::Box | Shape::Ramp => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
            let height = |z: f32| if body.shape == Shape::Ramp && z > 0.0 { 0.0 } else { 1.0 };
            let levels =
                (corners.map(|(x, z)| at(x, 0.0, z)), corners.map(|(x, z)| at(x, height(z), z)));
            ink.path(&closed(levels.0), WIDTH, color);
            ink.path(&closed(levels.1), WIDTH, color);
            levels
        }
        Shape::Cylinder | Shape::Capsule | Shape::Ball => {
            [0.0, 1.0]
                .into_iter()
                .for_each(|y| ink.ring(at(0.0, y, 0.0), body.size.x / 2.0, WIDTH, color));
            let sides = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
            (sides.map(|(x, z)| at(x, 0.0, z)), sides.map(|(x, z)| at(x, 1.0, z)))
        }
    };
    bottom.into_iter().zip(top).for_each(|(low, high)| ink.path(&[low, high], WIDTH, color));
}

fn closed([a, b, c, d]: [Vec3; 4]) -> [Vec3; 5] {
    [a, b, c, d, a]
}
