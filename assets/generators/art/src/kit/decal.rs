//! Flat marks in the XY plane, seen from +Z, to be laid just above a surface.

use glam::{Vec3, vec3};

use super::{Shape, cos, even_steps, sin, spline, tangent_at};

/// A flat triangle strip that faces +Z. Each of the `rungs` is a pair of points across the strip.
pub fn decal(rungs: impl IntoIterator<Item = [Vec3; 2]>) -> Shape {
    let rungs = Vec::from_iter(rungs);
    let triangles = rungs.windows(2).flat_map(|pair| {
        let [a, b] = pair[0];
        let [c, d] = pair[1];
        [[a, b, d], [a, d, c]]
    });
    let wound_to_face_z = |[a, b, c]: [Vec3; 3]| {
        let faces_z = (b - a).cross(c - a).z > 0.0;
        if faces_z { [a, b, c] } else { [a, c, b] }
    };
    Shape::from_corners(triangles.map(wound_to_face_z))
}

/// A filled regular polygon, centred on the origin and facing +Z.
pub fn disc(sides: usize, radius: f32) -> Shape {
    decal(
        even_steps(0.0, 360.0, sides)
            .map(|angle| [Vec3::ZERO, vec3(cos(angle), sin(angle), 0.0) * radius]),
    )
}

/// A flat brush stroke with a round start. Each point is `(x, y, half of the stroke's width)`.
pub fn brush(points: &[Vec3]) -> Shape {
    let path = spline(points, 2 * (points.len() - 1));
    let rungs = path.iter().enumerate().map(|(index, point)| {
        let along = tangent_at(&path, index);
        let across = vec3(along.y, -along.x, 0.0).normalize() * point.z;
        [point.with_z(0.0) - across, point.with_z(0.0) + across]
    });
    decal(rungs) + disc(8, points[0].z).moved(points[0].with_z(0.0))
}
