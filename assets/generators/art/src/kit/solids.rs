//! The solids that every model starts from.

use glam::{Quat, Vec3, Vec4, vec3};

use super::{Shape, around, chord, cos, sin, steps};

/// A smooth surface through a grid. From the front, rows run left to right and stack upward.
pub fn sheet<Row>(rows: impl IntoIterator<Item = Row>) -> Shape
where
    Row: IntoIterator<Item = Vec3>,
{
    let rows: Vec<Vec<Vec3>> = rows.into_iter().map(Vec::from_iter).collect();
    let quads = rows.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    Shape::from_corners(
        quads.flat_map(|(low, high)| [[low[0], low[1], high[1]], [low[0], high[1], high[0]]]),
    )
    .smoothed()
}

/// A skin over convex rings, with flat ends. Rings run counter-clockwise, seen from the last one.
pub fn loft<Ring>(rings: impl IntoIterator<Item = Ring>) -> Shape
where
    Ring: IntoIterator<Item = Vec3>,
{
    let rings: Vec<Vec<Vec3>> = rings.into_iter().map(Vec::from_iter).collect();
    let cap = |ring: &[Vec3]| {
        Shape::from_corners(ring[1..].windows(2).map(|edge| [ring[0], edge[0], edge[1]]))
    };
    let sides = sheet(rings.iter().map(|ring| ring.iter().chain(&ring[..1]).copied()));
    sides + cap(&rings[0]).inside_out() + cap(&rings[rings.len() - 1])
}

/// Turns a profile of `(radius, height)`, listed from the bottom up, about the Y axis.
pub fn lathe(sides: usize, profile: &[(f32, f32)]) -> Shape {
    sheet(profile.iter().map(|&(radius, height)| {
        steps(0.0, 360.0, sides).map(move |angle| around(angle) * radius + Vec3::Y * height)
    }))
}

/// A level ring whose cross-section is a diamond that shades as if round.
pub fn hoop(sides: usize, radius: f32, thickness: f32) -> Shape {
    let profile = [(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
    lathe(sides, &profile.map(|(out, up)| (radius + out * thickness, up * thickness)))
}

pub fn ball(sides: usize, radius: f32) -> Shape {
    let profile: Vec<_> = steps(0.0, 180.0, (sides * 3).div_ceil(5))
        .map(|angle| (sin(angle) * radius, -cos(angle) * radius))
        .collect();
    lathe(sides, &profile)
}

pub fn ellipsoid(sides: usize, x: f32, y: f32, z: f32) -> Shape {
    ball(sides, 1.0).scaled(x, y, z)
}

/// A round bar along `path`, whose points hold the radius in `w`.
pub fn tube(sides: usize, path: &[Vec4]) -> Shape {
    let mut frame = Quat::IDENTITY;
    loft(path.iter().enumerate().map(|(index, point)| {
        let along = chord(path, index).truncate();
        // Carrying the frame along, rather than finding it afresh, keeps the bar from twisting.
        let bend = Quat::from_rotation_arc((frame * Vec3::Y).normalize(), along.normalize());
        frame = (bend * frame).normalize();
        steps(0.0, 360.0, sides)
            .take(sides)
            .map(move |angle| point.truncate() + frame * around(angle) * point.w)
    }))
}

/// A straight round bar with flat ends.
pub fn rod(sides: usize, from: Vec3, to: Vec3, radius: f32) -> Shape {
    tube(sides, &[from.extend(radius), to.extend(radius)])
}

/// A box about the origin, its edges rounded to `radius` in `facets` strips.
pub fn rounded_box(size: Vec3, radius: f32, facets: usize) -> Shape {
    let core = size / 2.0 - radius;
    let corners = [(0.0, 1.0, 1.0), (90.0, 1.0, -1.0), (180.0, -1.0, -1.0), (270.0, -1.0, 1.0)];
    let ring = |side: f32, latitude: f32| {
        corners.into_iter().flat_map(move |(start, x, z)| {
            steps(start, start + 90.0, facets).map(move |angle| {
                let outward = around(angle) * cos(latitude) + Vec3::Y * sin(latitude);
                core * vec3(x, side, z) + outward * radius
            })
        })
    };
    let lower = steps(-90.0, 0.0, facets).map(|latitude| ring(-1.0, latitude));
    let upper = steps(0.0, 90.0, facets).map(|latitude| ring(1.0, latitude));
    loft(lower.chain(upper)).each_vertex(|vertex| {
        vertex.normal = (vertex.position - vertex.position.clamp(-core, core)).normalize();
    })
}

/// Ellipsoids, each a `(centre, radii)`, melted together over about `blend` metres.
///
/// A ball is blown up from the first centre until it meets the surface, so all of the surface must
/// be in sight from there.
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
            vertex.position = heart.lerp(outside, border(heart, outside, is_inside));
        })
        .smoothed()
}

/// Above 1 inside the lumps of a `blob`, and fading away outside them.
pub fn density(blend: f32, lumps: &[(Vec3, Vec3)], point: Vec3) -> f32 {
    let each = lumps.iter().map(|&(centre, radii)| {
        let distance = (((point - centre) / radii).length() - 1.0) * radii.min_element();
        libm::expf(-distance / blend)
    });
    each.sum()
}

/// The fraction of the way from `inside` to `outside` at which a region ends.
pub fn border(inside: Vec3, outside: Vec3, is_inside: impl Fn(Vec3) -> bool) -> f32 {
    let (mut fraction, mut step) = (0.5, 0.25);
    for _ in 0..12 {
        fraction += if is_inside(inside.lerp(outside, fraction)) { step } else { -step };
        step /= 2.0;
    }
    fraction
}

/// A sharp-edged box that stands on the origin.
pub fn block(width: f32, height: f32, depth: f32) -> Shape {
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
    loft([0.0, height].map(|y| corners.map(|(x, z)| vec3(x * width / 2.0, y, z * depth / 2.0))))
        .creased(30.0)
}

/// A sharp-edged box between two opposite corners.
pub fn slab(from: [f32; 3], to: [f32; 3]) -> Shape {
    let (low, high) = (Vec3::from(from).min(to.into()), Vec3::from(from).max(to.into()));
    block(high.x - low.x, high.y - low.y, high.z - low.z).moved(low.midpoint(high).with_y(low.y))
}

/// A convex outline of `(x, y)`, counter-clockwise from the front, given some thickness along Z.
pub fn plank(outline: &[(f32, f32)], thickness: f32) -> Shape {
    loft([-0.5, 0.5].map(|side| outline.iter().map(move |&(x, y)| vec3(x, y, side * thickness))))
        .creased(30.0)
}

/// A rectangle about the origin, seen only from +Z.
pub fn panel(width: f32, height: f32) -> Shape {
    sheet([-0.5, 0.5].map(|y| [-0.5, 0.5].map(|x| vec3(x * width, y * height, 0.0))))
}
