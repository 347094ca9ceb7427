//! A ring of snowy mountains, and the slope that the temple stands on.

use super::SNOW;
use crate::kit::{Colour, Shape, from_bearing, lathe, random_vec3, vec3};
use crate::model::{Material, Model};

const ROCK: Colour = Colour(0x2c3648);
const PEAKS: usize = 13;

/// Thirteen mountains in a ring, and the snowy hill under the temple.
pub fn model() -> Model {
    let peak = |index: usize| {
        let jitter = random_vec3(index + 40);
        // The highest stand behind the pagoda.
        let way = from_bearing(360.0 * index as f32 / PEAKS as f32 + 8.0 * jitter.x);
        mountain(index, 30.0, 40.0 + 8.0 * jitter.y - 10.0 * way.z)
            .moved(way * (68.0 + 8.0 * jitter.z))
    };
    let slope = lathe(14, &[(44.0, 0.0), (30.0, 11.0), (22.0, 15.0), (0.0, 16.0)])
        .coloured(SNOW)
        .at(-3.0, 0.0, -7.0);
    Model::new("peaks").with(Material::MATT, (0..PEAKS).map(peak).sum::<Shape>() + slope)
}

/// A rough, faceted cone. Its upper faces are snow, and its lower faces are rock.
fn mountain(seed: usize, radius: f32, height: f32) -> Shape {
    let cone =
        lathe(11, &[(1.0, 0.0), (0.72, 0.25), (0.5, 0.48), (0.32, 0.68), (0.15, 0.86), (0.0, 1.0)]);
    let rough = cone.each_vertex(|vertex| {
        // The seed comes from the position, so the copies of a vertex all move together.
        let cell = (vertex.position * 40.0).round() + 50.0;
        let jitter = random_vec3(seed + cell.dot(vec3(1.0, 7.0, 13.0)) as usize);
        vertex.position += jitter * vec3(0.08, 0.05 * vertex.position.y.min(0.5), 0.08);
    });
    let mut shape = rough.scaled(radius, height, radius).with_crease_angle(5.0);
    for (index, triangle) in shape.triangles.iter_mut().enumerate() {
        let is_snowy = triangle[0].position.y / height + 0.2 * random_vec3(seed + index).x > 0.45;
        let colour = if is_snowy { SNOW } else { ROCK };
        for corner in triangle {
            corner.colour = colour.linear();
        }
    }
    shape
}
