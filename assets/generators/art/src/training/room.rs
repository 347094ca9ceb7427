//! The plant room. It is a level, so all of it is solid, and its origin is the scene's.

use crate::kit::{Colour, Shape, even_steps, hoop, lathe, rod, slab, vec3};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, IRON, SAFETY_GREEN, SAFETY_RED, SAFETY_YELLOW, STEEL};

/// The x of each side wall's face.
const LEFT: f32 = -3.4;
const RIGHT: f32 = 4.4;
/// The z of the face of the wall that has the equipment, of the wall behind the trainee, and of the far
/// end of the mezzanine.
const PLANT: f32 = -1.25;
const REAR: f32 = 2.6;
const FAR: f32 = -3.4;
const HEIGHT: f32 = 3.4;
const THICKNESS: f32 = 0.15;
/// The x of each side of the cart's tunnel, and its height.
const TUNNEL: [f32; 2] = [1.1, 1.9];
const TUNNEL_HEIGHT: f32 = 1.15;
/// The x at which the mezzanine begins, and the height of its floor.
const MEZZANINE_EDGE: f32 = 2.8;
const MEZZANINE: f32 = 2.0;

const CONCRETE: Colour = Colour(0x8d9296);
const PAINT: Colour = Colour(0xd9dfe0);
const DADO: Colour = Colour(0x4c7488);

pub fn model() -> Model {
    Model::new("plant_room")
        .with(Material::MATT, floor() + walls() + mezzanine())
        .with(Material::METAL, trusses() + pipes() + railing() + waste_bin())
}

fn floor() -> Shape {
    let line = |z: f32| slab([LEFT, 0.0, z], [RIGHT, 0.002, z + 0.07]);
    slab([LEFT, -THICKNESS, FAR], [RIGHT, 0.0, REAR]).coloured(CONCRETE)
        + (line(-0.05) + line(1.3)).coloured(SAFETY_YELLOW)
}

/// A wall between two opposite corners of its plan, with a darker band along its foot.
fn wall([left, far]: [f32; 2], [right, near]: [f32; 2], height: f32) -> Shape {
    const BAND: f32 = 0.9;
    slab([left, 0.0, far], [right, BAND, near]).coloured(DADO)
        + slab([left, BAND, far], [right, height, near]).coloured(PAINT)
}

fn walls() -> Shape {
    let [tunnel_left, tunnel_right] = TUNNEL;
    let outer = wall([LEFT - THICKNESS, FAR], [LEFT, REAR], HEIGHT)
        + wall([RIGHT, FAR], [RIGHT + THICKNESS, REAR], HEIGHT + 0.8)
        + wall([LEFT, REAR], [RIGHT, REAR + THICKNESS], HEIGHT)
        + wall([LEFT, FAR - THICKNESS], [RIGHT, FAR], HEIGHT + 0.8);
    let plant = wall([LEFT, FAR], [tunnel_left, PLANT], HEIGHT)
        + wall([tunnel_right, FAR], [MEZZANINE_EDGE, PLANT], HEIGHT)
        + slab([tunnel_left, TUNNEL_HEIGHT, FAR], [tunnel_right, HEIGHT, PLANT]).coloured(PAINT);

    let stripes = even_steps(tunnel_left, tunnel_right - 0.1, 7).enumerate().map(|(index, x)| {
        slab([x, TUNNEL_HEIGHT, PLANT], [x + 0.1, TUNNEL_HEIGHT + 0.1, PLANT + 0.01])
            .coloured([SAFETY_YELLOW, CHARCOAL][index % 2])
    });
    outer + plant + stripes.sum::<Shape>()
}

fn mezzanine() -> Shape {
    let muster_point = slab([3.0, MEZZANINE, -3.1], [4.2, MEZZANINE + 0.002, -2.2]);
    wall([MEZZANINE_EDGE, FAR], [RIGHT, PLANT], MEZZANINE) + muster_point.coloured(SAFETY_GREEN)
}

/// The rails along the mezzanine's edge, with a gap for the ladder.
fn railing() -> Shape {
    let bar = |[x, y]: [f32; 2], [to_x, to_y]: [f32; 2]| {
        rod(8, vec3(x, y, 0.0), vec3(to_x, to_y, 0.0), 0.02).at(0.0, MEZZANINE, PLANT - 0.05)
    };
    let section = |from: f32, to: f32| bar([from, 0.5], [to, 0.5]) + bar([from, 1.0], [to, 1.0]);
    let posts = bar([3.2, 0.0], [3.2, 1.0]) + bar([4.0, 0.0], [4.0, 1.0]);
    (section(MEZZANINE_EDGE, 3.2) + section(4.0, RIGHT) + posts).coloured(SAFETY_YELLOW)
}

/// The roof's beams. The roof itself is left off, so that daylight fills the room.
fn trusses() -> Shape {
    let beam = |x: f32| slab([x - 0.05, HEIGHT, PLANT - 0.2], [x + 0.05, HEIGHT + 0.2, REAR]);
    even_steps(-2.8, 2.4, 4).map(beam).sum::<Shape>().coloured(IRON)
}

/// The main that the valve closes, and the conduit that feeds the breaker.
fn pipes() -> Shape {
    const VALVE_X: f32 = -1.7;
    const OVERHEAD: f32 = 2.95;
    let z = PLANT + 0.07;
    let main = rod(12, vec3(VALVE_X, 0.0, z), vec3(VALVE_X, OVERHEAD + 0.05, z), 0.05)
        + rod(12, vec3(LEFT, OVERHEAD, z), vec3(MEZZANINE_EDGE, OVERHEAD, z), 0.05);
    let flanges = [0.3, 1.02, 1.38, 2.7].map(|y| hoop(12, 0.055, 0.014).at(VALVE_X, y, z));
    let conduit = rod(8, vec3(-2.6, 1.5, PLANT + 0.03), vec3(-2.6, HEIGHT, PLANT + 0.03), 0.018);
    main.coloured(SAFETY_RED) + (flanges.into_iter().sum::<Shape>() + conduit).coloured(STEEL)
}

/// The drum in which the fire starts.
fn waste_bin() -> Shape {
    let drum = lathe(16, &[(0.22, 0.0), (0.22, 0.5), (0.2, 0.5), (0.2, 0.42), (0.0, 0.42)]);
    let ribs = hoop(16, 0.22, 0.012).at(0.0, 0.17, 0.0) + hoop(16, 0.22, 0.012).at(0.0, 0.34, 0.0);
    (drum + ribs).coloured(IRON).at(2.4, 0.0, -0.98)
}
