//! The debug overlay in the world: colliders and contacts.

use glam::{Vec3, Vec4};
use onigokko_world::space::{Body, Contacts, Motion, Shape};
use onigokko_world::{Id, Pose};

use super::line_batch::LineBatch;
use super::moment::Moment;

const WIDTH: f32 = 0.003;
const FIXED: Vec4 = Vec4::new(0.3, 0.35, 0.4, 0.6);
const MOVING: Vec4 = Vec4::new(0.0, 1.0, 0.1, 1.0);
const CONTACT: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);

pub(super) fn draw_world(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let world = moment.sim.world();
    for (id, body) in world.all::<Body>().into_iter().filter(|&(id, _)| id != Id::PLAYER) {
        collider(body, moment.pose(id), lines);
    }
    for contact in world.all::<Contacts>().into_iter().flat_map(|(_, contacts)| contacts.touching) {
        lines.glow(contact.point, 0.05, CONTACT);
        lines.path(&[contact.point, contact.point + contact.normal * 0.3], WIDTH, CONTACT);
    }
}

fn collider(body: Body, pose: Pose, lines: &mut LineBatch<'_>) {
    let color = if body.motion == Motion::Fixed { FIXED } else { MOVING };
    let at = |x: f32, y: f32, z: f32| pose.transform(Vec3::new(x / 2.0, y, z / 2.0) * body.size);
    let (bottom, top) = match body.shape {
        Shape::Mesh | Shape::Hull => return,
        Shape::Box | Shape::Ramp => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
            let height = |z: f32| if body.shape == Shape::Ramp && z > 0.0 { 0.0 } else { 1.0 };
            let levels =
                (corners.map(|(x, z)| at(x, 0.0, z)), corners.map(|(x, z)| at(x, height(z), z)));
            lines.path(&closed(levels.0), WIDTH, color);
            lines.path(&closed(levels.1), WIDTH, color);
            levels
        }
        Shape::Cylinder | Shape::Capsule | Shape::Ball | Shape::Ring => {
            [0.0, 1.0]
                .into_iter()
                .for_each(|y| lines.ring(at(0.0, y, 0.0), body.size.x / 2.0, WIDTH, color));
            let sides = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
            (sides.map(|(x, z)| at(x, 0.0, z)), sides.map(|(x, z)| at(x, 1.0, z)))
        }
    };
    bottom.into_iter().zip(top).for_each(|(low, high)| lines.path(&[low, high], WIDTH, color));
}

fn closed([a, b, c, d]: [Vec3; 4]) -> [Vec3; 5] {
    [a, b, c, d, a]
}
