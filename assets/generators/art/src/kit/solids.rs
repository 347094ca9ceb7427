//! The solids that every model starts from.

use glam::{Quat, Vec3, Vec4, vec3};

use super::{Shape, cos, even_steps, from_bearing, sin, tangent_at};

/// A smooth surface through a grid of points. Seen from its front, each row runs from left to
/// right, and the rows are listed from the bottom up.
pub fn sheet<Row>(rows: impl IntoIterator<Item = Row>) -> Shape
where
    Row: IntoIterator<Item = Vec3>,
{
    let rows: Vec<Vec<Vec3>> = rows.into_iter().map(Vec::from_iter).collect();
    let mut triangles = Vec::new();
    for row_pair in rows.windows(2) {
        let lower_edges = row_pair[0].windows(2);
        let upper_edges = row_pair[1].windows(2);
        for (lower, upper) in lower_edges.zip(upper_edges) {
            triangles.push([lower[0], lower[1], upper[1]]);
            triangles.push([lower[0], upper[1], upper[0]]);
        }
    }
    Shape::from_corners(triangles).smoothed()
}

/// A closed solid through a series of convex cross-sections, with a flat cap at each end. The
/// points of each ring run counter-clockwise, as seen from the last ring.
pub fn loft<Ring>(rings: impl IntoIterator<Item = Ring>) -> Shape
where
    Ring: IntoIterator<Item = Vec3>,
{
    let rings: Vec<Vec<Vec3>> = rings.into_iter().map(Vec::from_iter).collect();
    let cap = |ring: &[Vec3]| {
        Shape::from_corners(ring[1..].windows(2).map(|edge| [ring[0], edge[0], edge[1]]))
    };
    // Repeating each ring's first point closes the seam.
    let sides = sheet(rings.iter().map(|ring| ring.iter().chain(&ring[..1]).copied()));
    sides + cap(&rings[0]).inside_out() + cap(&rings[rings.len() - 1])
}

/// Revolves a profile about the Y axis. The profile lists `(radius, height)` from the bottom up.
pub fn lathe(sides: usize, profile: &[(f32, f32)]) -> Shape {
    sheet(profile.iter().map(|&(radius, height)| {
        even_steps(0.0, 360.0, sides)
            .map(move |angle| from_bearing(angle) * radius + Vec3::Y * height)
    }))
}

/// A torus around the Y axis. Its cross-section has only four corners, but is shaded as if round.
pub fn hoop(sides: usize, radius: f32, thickness: f32) -> Shape {
    let profile = [(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
    lathe(sides, &profile.map(|(out, up)| (radius + out * thickness, up * thickness)))
}

/// A UV sphere, centred on the origin, with `sides` segments around its equator.
pub fn ball(sides: usize, radius: f32) -> Shape {
    let latitude_bands = (sides * 3).div_ceil(5);
    let profile: Vec<_> = even_steps(0.0, 180.0, latitude_bands)
        .map(|angle| (sin(angle) * radius, -cos(angle) * radius))
        .collect();
    lathe(sides, &profile)
}

/// An ellipsoid, centred on the origin, with the radii `x`, `y` and `z`.
pub fn ellipsoid(sides: usize, x: f32, y: f32, z: f32) -> Shape {
    ball(sides, 1.0).scaled(x, y, z)
}

/// A round bar along `path`. Each point of the path is `(x, y, z, radius)`.
pub fn tube(sides: usize, path: &[Vec4]) -> Shape {
    let mut frame = Quat::IDENTITY;
    loft(path.iter().enumerate().map(|(index, point)| {
        let along = tangent_at(path, index).truncate();
        // Carrying the frame along, rather than finding it afresh, keeps the bar from twisting.
        let bend = Quat::from_rotation_arc((frame * Vec3::Y).normalize(), along.normalize());
        frame = (bend * frame).normalize();
        even_steps(0.0, 360.0, sides)
            .take(sides)
            .map(move |angle| point.truncate() + frame * from_bearing(angle) * point.w)
    }))
}

/// A straight round bar with flat ends.
pub fn rod(sides: usize, from: Vec3, to: Vec3, radius: f32) -> Shape {
    tube(sides, &[from.extend(radius), to.extend(radius)])
}

/// A box, centred on the origin. Each edge is rounded to `radius`, using `facets` strips.
pub fn rounded_box(size: Vec3, radius: f32, facets: usize) -> Shape {
    // The surface is `radius` away from an inner box, whose half extents are `core`.
    let core = size / 2.0 - radius;
    // Each corner is (the bearing at which its arc starts, the sign of x, the sign of z).
    let corners = [(0.0, 1.0, 1.0), (90.0, 1.0, -1.0), (180.0, -1.0, -1.0), (270.0, -1.0, 1.0)];
    // `side` is −1 for a ring of the bottom edges, and 1 for the top edges.
    let ring = |side: f32, latitude: f32| {
        corners.into_iter().flat_map(move |(start, x, z)| {
            even_steps(start, start + 90.0, facets).map(move |angle| {
                let outward = from_bearing(angle) * cos(latitude) + Vec3::Y * sin(latitude);
                core * vec3(x, side, z) + outward * radius
            })
        })
    };
    let lower = even_steps(-90.0, 0.0, facets).map(|latitude| ring(-1.0, latitude));
    let upper = even_steps(0.0, 90.0, facets).map(|latitude| ring(1.0, latitude));
    loft(lower.chain(upper)).each_vertex(|vertex| {
        vertex.normal = (vertex.position - vertex.position.clamp(-core, core)).normalize();
    })
}

/// A metaball surface: the `(centre, radii)` ellipsoids in `lumps`, blended over about `blend`
/// metres.
///
/// The mesh is a sphere around the first centre, with each vertex moved in to the surface. So the
/// whole surface must be visible from that centre.
pub fn blob(sides: usize, blend: f32, lumps: &[(Vec3, Vec3)]) -> Shape {
    let is_inside = |point: Vec3| density(blend, lumps, point) > 1.0;
    let heart = lumps[0].0;
    let reach = lumps
        .iter()
        .map(|(centre, radii)| centre.distance(heart) + radii.max_element() + 2.0 * blend)
        .fold(0.0, f32::max);
    ball(sides, reach)
        .each_vertex(|vertex| {
            let outside = heart + vertex.position;
            vertex.position = heart.lerp(outside, find_boundary(heart, outside, is_inside));
        })
        .smoothed()
}

/// The metaball field of a [`blob`] at `point`. It is above 1 inside the surface, and decays
/// exponentially outside.
pub fn density(blend: f32, lumps: &[(Vec3, Vec3)], point: Vec3) -> f32 {
    let each = lumps.iter().map(|&(centre, radii)| {
        let distance = (((point - centre) / radii).length() - 1.0) * radii.min_element();
        libm::expf(-distance / blend)
    });
    each.sum()
}

/// Finds a region's boundary by bisection. Returns the fraction of the way from `inside` to
/// `outside`.
pub fn find_boundary(inside: Vec3, outside: Vec3, is_inside: impl Fn(Vec3) -> bool) -> f32 {
    let (mut fraction, mut step) = (0.5, 0.25);
    for _ in 0..12 {
        fraction += if is_inside(inside.lerp(outside, fraction)) { step } else { -step };
        step /= 2.0;
    }
    fraction
}

/// A sharp-edged box, with the centre of its base at the origin.
pub fn block(width: f32, height: f32, depth: f32) -> Shape {
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
    loft([0.0, height].map(|y| corners.map(|(x, z)| vec3(x * width / 2.0, y, z * depth / 2.0))))
        .with_crease_angle(30.0)
}

/// A sharp-edged box between two opposite corners.
pub fn slab(from: [f32; 3], to: [f32; 3]) -> Shape {
    let (low, high) = (Vec3::from(from).min(to.into()), Vec3::from(from).max(to.into()));
    block(high.x - low.x, high.y - low.y, high.z - low.z).moved(low.midpoint(high).with_y(low.y))
}

/// Extrudes a convex outline along Z. The `(x, y)` points run counter-clockwise, as seen from +Z.
pub fn plank(outline: &[(f32, f32)], thickness: f32) -> Shape {
    loft([-0.5, 0.5].map(|side| outline.iter().map(move |&(x, y)| vec3(x, y, side * thickness))))
        .with_crease_angle(30.0)
}

/// A one-sided rectangle, centred on the origin and facing +Z.
pub fn panel(width: f32, height: f32) -> Shape {
    sheet([-0.5, 0.5].map(|y| [-0.5, 0.5].map(|x| vec3(x * width, y * height, 0.0))))
}
