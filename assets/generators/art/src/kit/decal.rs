//! Flat marks in the XY plane, seen from +Z, to be laid just above a surface.

use glam::{Vec3, vec3};

use super::{Shape, chord, cos, sin, spline, steps};

/// Fills the strip between pairs of points, whichever way it runs.
pub fn decal(rungs: impl IntoIterator<Item = [Vec3; 2]>) -> Shape {
    let rungs = Vec::from_iter(rungs);
    let triangles = rungs.windows(2).flat_map(|pair| {
        let ([a, b], [c, d]) = (pair[0], pair[1]);
        [[a, b, d], [a, d, c]]
    });
    Shape::from_corners(
        triangles.map(|[a, b, c]| if (b - a).cross(c - a).z > 0.0 { [a, b, c] } else { [a, c, b] }),
    )
}

pub fn disc(sides: usize, radius: f32) -> Shape {
    decal(
        steps(0.0, 360.0, sides)
            .map(|angle| [Vec3::ZERO, vec3(cos(angle), sin(angle), 0.0) * radius]),
    )
}

/// A brush stroke with a round start, through points that hold its half width in `z`.
pub fn brush(points: &[Vec3]) -> Shape {
    let path = spline(points, 2 * (points.len() - 1));
    let rungs = path.iter().enumerate().map(|(index, point)| {
        let along = chord(&path, index);
        let across = vec3(along.y, -along.x, 0.0).normalize() * point.z;
        [point.with_z(0.0) - across, point.with_z(0.0) + across]
    });
    decal(rungs) + disc(8, points[0].z).moved(points[0].with_z(0.0))
}
