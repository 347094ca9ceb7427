//! The debug overlay in the world: colliders and contacts.

use glam::{Vec3, Vec4};
use onigokko_world::space::{Body, Contacts, Motion, Shape};
use onigokko_world::{Id, Pose};

use super::line_batch::LineBatch;
use super::moment::Moment;

const LINE_RADIANS: f32 = 0.003;
const FIXED_COLOR: Vec4 = Vec4::new(0.3, 0.35, 0.4, 0.6);
const MOVING_COLOR: Vec4 = Vec4::new(0.0, 1.0, 0.1, 1.0);
const CONTACT_COLOR: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);

pub(super) fn draw_world(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let world = moment.sim.world();
    for (id, body) in world.all::<Body>().into_iter().filter(|&(id, _)| id != Id::PLAYER) {
        draw_collider(body, moment.pose(id), lines);
    }
    for contact in world.all::<Contacts>().into_iter().flat_map(|(_, contacts)| contacts.touching) {
        lines.glow(contact.point, 0.05, CONTACT_COLOR);
        lines.path(
            &[contact.point, contact.point + contact.normal * 0.3],
            LINE_RADIANS,
            CONTACT_COLOR,
        );
    }
}

/// Draws a wireframe of a primitive collider. Meshes and convex hulls are skipped.
fn draw_collider(body: Body, pose: Pose, lines: &mut LineBatch<'_>) {
    let color = if body.motion == Motion::Fixed { FIXED_COLOR } else { MOVING_COLOR };
    // Maps x and z from -1 to 1, and y from 0 to 1, onto the body's box in the world.
    let at = |x: f32, y: f32, z: f32| pose.transform(Vec3::new(x / 2.0, y, z / 2.0) * body.size);
    let (bottom, top) = match body.shape {
        Shape::Mesh | Shape::Hull => return,
        Shape::Box | Shape::Ramp => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
            let height = |z: f32| if body.shape == Shape::Ramp && z > 0.0 { 0.0 } else { 1.0 };
            let bottom = corners.map(|(x, z)| at(x, 0.0, z));
            let top = corners.map(|(x, z)| at(x, height(z), z));
            lines.path(&closed_loop(bottom), LINE_RADIANS, color);
            lines.path(&closed_loop(top), LINE_RADIANS, color);
            (bottom, top)
        }
        Shape::Cylinder | Shape::Capsule | Shape::Ball | Shape::Ring => {
            for y in [0.0, 1.0] {
                lines.ring(at(0.0, y, 0.0), body.size.x / 2.0, LINE_RADIANS, color);
            }
            let sides = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
            (sides.map(|(x, z)| at(x, 0.0, z)), sides.map(|(x, z)| at(x, 1.0, z)))
        }
    };

    for (low, high) in bottom.into_iter().zip(top) {
        lines.path(&[low, high], LINE_RADIANS, color);
    }
}

fn closed_loop([a, b, c, d]: [Vec3; 4]) -> [Vec3; 5] {
    [a, b, c, d, a]
}
