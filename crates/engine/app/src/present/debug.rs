//! The debug overlay in the world: colliders, contacts, zones, sockets and joints.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec4};
use onigokko_world::joint::{Hinge, Slider};
use onigokko_world::player::hands::Socket;
use onigokko_world::rules::zone::Zone;
use onigokko_world::space::{Body, Contacts, Motion, Shape};
use onigokko_world::{Id, Pose, Start};

use super::line_batch::LineBatch;
use super::moment::Moment;

const LINE_RADIANS: f32 = 0.003;
const FIXED_COLOR: Vec4 = Vec4::new(0.3, 0.35, 0.4, 0.6);
const MOVING_COLOR: Vec4 = Vec4::new(0.0, 1.0, 0.1, 1.0);
const CONTACT_COLOR: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);
const ZONE_COLOR: Vec4 = Vec4::new(1.0, 1.0, 0.0, 1.0);
const SOCKET_COLOR: Vec4 = Vec4::new(0.0, 1.0, 1.0, 1.0);
const JOINT_COLOR: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
/// The number of straight lines that make an arc of a whole turn.
const SEGMENTS_PER_TURN: f32 = 32.0;
/// The radius of the dot at a socket's position and at each end of a slider's travel, in metres.
const DOT_RADIUS: f32 = 0.02;
/// The least radius of the arc that shows a hinge's limits, in metres.
const MIN_ARC_RADIUS: f32 = 0.05;

/// Draws the physics debug lines: every collider but the player's, the zones, sockets and joints,
/// and each contact point with its normal.
pub(super) fn draw_world(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let world = moment.sim.world();
    for (id, body) in world.all::<Body>().into_iter().filter(|&(id, _)| id != Id::PLAYER) {
        let color = if body.motion == Motion::Fixed { FIXED_COLOR } else { MOVING_COLOR };
        draw_shape(body.shape, body.size, moment.pose(id), color, lines);
    }
    draw_zones(moment, lines);
    draw_sockets(moment, lines);
    draw_hinges(moment, lines);
    draw_sliders(moment, lines);
    for contact in world.all::<Contacts>().into_iter().flat_map(|(_, contacts)| contacts.touching) {
        lines.glow(contact.point, 0.05, CONTACT_COLOR);
        lines.path(
            &[contact.point, contact.point + contact.normal * 0.3],
            LINE_RADIANS,
            CONTACT_COLOR,
        );
    }
}

/// Draws the outline of each zone, which is a volume that detects the entities inside it.
fn draw_zones(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    for id in moment.sim.world().ids_where::<&Zone>(|_| true) {
        let Some(prefab) = moment.sim.prefab(id) else { continue };
        let pose = moment.pose(id);
        if prefab.shape == Shape::Ball {
            let centre = pose.transform(Vec3::Y * prefab.size.y / 2.0);
            draw_sphere(centre, prefab.size.x / 2.0, ZONE_COLOR, lines);
        } else {
            draw_shape(prefab.shape, prefab.size, pose, ZONE_COLOR, lines);
        }
    }
}

/// Draws each socket's position, and the sphere within which a released object snaps in.
fn draw_sockets(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    for (id, socket) in moment.sim.world().all::<Socket>() {
        let centre = moment.pose(id).pos;
        lines.glow(centre, DOT_RADIUS, SOCKET_COLOR);
        draw_sphere(centre, socket.within(), SOCKET_COLOR, lines);
    }
}

/// Draws each hinge's axis, and the arc that the middle of its body can swing through.
fn draw_hinges(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    let world = moment.sim.world();
    for (id, hinge) in world.all::<Hinge>() {
        let (Some(body), Some(Start(start))) = (world.get::<Body>(id), world.get(id)) else {
            continue;
        };
        // A hinge's axis and anchor are given relative to the body's starting pose.
        let axis = start.rot * hinge.axis();
        let anchor = start.transform(hinge.anchor());
        let middle = start.transform(Vec3::Y * body.size.y / 2.0);
        // The point on the axis that is nearest to the middle of the body.
        let pivot = anchor + (middle - anchor).project_onto_normalized(axis);
        // The axis is drawn along the whole body, and sticks out a little at each end.
        let half_length = body.size.dot(hinge.axis().abs()) / 2.0 + MIN_ARC_RADIUS;
        let ends = [pivot - axis * half_length, pivot + axis * half_length];
        lines.path(&ends, LINE_RADIANS, JOINT_COLOR);

        // `arm` goes from the pivot to the point that traces the arc. That is normally the middle
        // of the body. But a wheel's middle is on its axis, so it gets a short arm in an arbitrary
        // direction.
        let (direction, radius) = (middle - pivot).normalize_and_length();
        let arm = if radius < MIN_ARC_RADIUS {
            axis.any_orthonormal_vector() * MIN_ARC_RADIUS
        } else {
            direction * radius
        };
        let limits = hinge.limits().map(|limits| limits.map(f32::to_radians));
        draw_arc(pivot, axis, arm, limits.unwrap_or([0.0, TAU]), JOINT_COLOR, lines);
        for limit in limits.into_iter().flatten() {
            let stop = pivot + Quat::from_axis_angle(axis, limit) * arm;
            lines.path(&[pivot, stop], LINE_RADIANS, JOINT_COLOR);
        }
    }
}

/// Draws the line along which the middle of each slider's body moves, with a dot at each limit.
fn draw_sliders(moment: Moment<'_>, lines: &mut LineBatch<'_>) {
    /// The line of a slider with no limits reaches this many metres each way from its body.
    const FREE_REACH: f32 = 1.0;

    let world = moment.sim.world();
    for (id, slider) in world.all::<Slider>() {
        let (Some(body), Some(Start(start))) = (world.get::<Body>(id), world.get(id)) else {
            continue;
        };
        let point_at =
            |position| start.transform(Vec3::Y * body.size.y / 2.0 + slider.axis() * position);
        let around_body = [slider.position - FREE_REACH, slider.position + FREE_REACH];
        let ends = slider.limits().unwrap_or(around_body).map(point_at);
        lines.path(&ends, LINE_RADIANS, JOINT_COLOR);
        for limit in slider.limits().into_iter().flatten() {
            lines.glow(point_at(limit), DOT_RADIUS, JOINT_COLOR);
        }
    }
}

/// Draws a sphere as three circles.
fn draw_sphere(centre: Vec3, radius: f32, color: Vec4, lines: &mut LineBatch<'_>) {
    for axis in Vec3::AXES {
        draw_arc(centre, axis, axis.any_orthonormal_vector() * radius, [0.0, TAU], color, lines);
    }
}

/// Draws the path of `centre + arm` as it turns about `axis` between two angles, in radians. At
/// most one whole turn is drawn.
fn draw_arc(
    centre: Vec3,
    axis: Vec3,
    arm: Vec3,
    [from, to]: [f32; 2],
    color: Vec4,
    lines: &mut LineBatch<'_>,
) {
    let sweep = (to - from).min(TAU);
    let segments = (sweep / TAU * SEGMENTS_PER_TURN).ceil();
    let point = |index: u32| {
        centre + Quat::from_axis_angle(axis, from + sweep * index as f32 / segments) * arm
    };
    for index in 0..segments as u32 {
        lines.path(&[point(index), point(index + 1)], LINE_RADIANS, color);
    }
}

/// Draws a wireframe of a primitive shape: its bottom and top outlines, joined by four lines. Every
/// round shape is drawn as a cylinder. Meshes and convex hulls are skipped.
fn draw_shape(shape: Shape, size: Vec3, pose: Pose, color: Vec4, lines: &mut LineBatch<'_>) {
    // Maps x and z from -1 to 1, and y from 0 to 1, onto the shape's box in the world.
    let at = |x: f32, y: f32, z: f32| pose.transform(Vec3::new(x / 2.0, y, z / 2.0) * size);
    let (bottom, top) = match shape {
        Shape::Mesh | Shape::Hull => return,
        Shape::Box | Shape::Ramp => {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
            // A ramp is a box whose top corners at +Z are lowered to the floor.
            let height = |z: f32| if shape == Shape::Ramp && z > 0.0 { 0.0 } else { 1.0 };
            let bottom = corners.map(|(x, z)| at(x, 0.0, z));
            let top = corners.map(|(x, z)| at(x, height(z), z));
            lines.path(&closed_loop(bottom), LINE_RADIANS, color);
            lines.path(&closed_loop(top), LINE_RADIANS, color);
            (bottom, top)
        }
        Shape::Cylinder | Shape::Capsule | Shape::Ball | Shape::Ring => {
            for y in [0.0, 1.0] {
                lines.ring(at(0.0, y, 0.0), size.x / 2.0, LINE_RADIANS, color);
            }
            let sides = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
            (sides.map(|(x, z)| at(x, 0.0, z)), sides.map(|(x, z)| at(x, 1.0, z)))
        }
    };

    for (low, high) in bottom.into_iter().zip(top) {
        lines.path(&[low, high], LINE_RADIANS, color);
    }
}

/// Repeats the first corner at the end, so that a path through the corners is closed.
fn closed_loop([a, b, c, d]: [Vec3; 4]) -> [Vec3; 5] {
    [a, b, c, d, a]
}
