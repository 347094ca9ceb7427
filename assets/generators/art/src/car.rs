//! A festival toy car, 0.3 m long: a lacquered roadster that carries a taiko drum.

use crate::kit::{
    Colour, Shape, Vec3, ball, cos, ellipsoid, even_steps, hoop, lathe, loft, rounded_box, sin,
    spline, tangent_at, tube, vec3, vec4,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{CHARCOAL, DARK_WOOD, GOLD, INDIGO, INK, IVORY, PALE_WOOD, VERMILION};

const PAINT: Material = Material::new("tint_paint", 0.3).coloured(VERMILION);
const HEADLAMP: Material =
    Material::new("headlamp", 0.3).finished(Finish::Glowing(Colour(0xffe2a0), 3.0));
const WHEEL_RADIUS: f32 = 0.034;
const HUB: Vec3 = vec3(0.066, WHEEL_RADIUS, 0.088);

/// The toy car. Each wheel is a separate part that pivots at its hub, so that the game can turn it.
pub fn model() -> Model {
    let lens = lathe(12, &[(0.0135, 0.006), (0.009, 0.011), (0.0, 0.013)]);
    let mut car = Model::new("car")
        .with(PAINT, body())
        .with(Material::LACQUER, mudguards() + cockpit() + drum())
        .with(Material::METAL, brightwork())
        .with(HEADLAMP, as_headlamps(lens));
    let wheels = [
        ("wheel_front_left", 1.0, 1.0),
        ("wheel_front_right", -1.0, 1.0),
        ("wheel_rear_left", 1.0, -1.0),
        ("wheel_rear_right", -1.0, -1.0),
    ];
    for (name, x_sign, z_sign) in wheels {
        let hub = HUB * vec3(x_sign, 1.0, z_sign);
        car =
            car.part(name, hub).with(Material::LACQUER, wheel().rolled(-90.0 * x_sign).moved(hub));
    }
    car.with_baked_occlusion(0.025)
}

/// The car's outline in pale, clear blue, which replays the best lap of a time trial.
pub fn ghost() -> Model {
    const MIST: Material = Material::new("mist", 1.0).finished(Finish::Wisp);
    let wheel_at = |z| ellipsoid(10, 0.012, WHEEL_RADIUS, WHEEL_RADIUS).moved(HUB.with_z(z));
    let wheels = (wheel_at(HUB.z) + wheel_at(-HUB.z)).plus_mirror_x();
    let outline = (body() + mudguards() + drum() + wheels).coloured(Colour(0xa8e0ff));
    Model::new("ghost_car").with(MIST, outline.each_vertex(|vertex| vertex.colour.w = 0.3))
}

/// The car's painted shell: a tub, and a bonnet that tapers towards the front.
fn body() -> Shape {
    let tub = rounded_box(vec3(0.104, 0.056, 0.17), 0.022, 3).at(0.0, 0.052, -0.055);
    let bonnet = rounded_box(vec3(0.082, 0.068, 0.145), 0.026, 3)
        .warped(|point| point * vec3(1.0 - point.z * 1.3, 1.0 - point.z * 0.7, 1.0))
        .at(0.0, 0.06, 0.063);
    tub + bonnet
}

/// The car's two mudguards. Each arches over both wheels of its side, and dips between them to form
/// a running board.
fn mudguards() -> Shape {
    let arch = |z: f32, from: f32, to: f32| {
        even_steps(from, to, 6)
            .map(move |angle| vec3(0.0, HUB.y + 0.042 * sin(angle), z - 0.042 * cos(angle)))
    };
    let board = [
        vec3(0.0, 0.032, -0.036),
        vec3(0.0, 0.03, -0.02),
        vec3(0.0, 0.03, 0.016),
        vec3(0.0, 0.034, 0.033),
    ];
    let path: Vec<_> =
        arch(-HUB.z, 10.0, 160.0).chain(board).chain(arch(HUB.z, 25.0, 155.0)).collect();
    // This `(x, height)` cross-section is swept along the path.
    let section =
        [(0.018, -0.003), (0.016, 0.003), (0.003, 0.006), (-0.022, 0.003), (-0.022, -0.003)];
    let rings = (0..path.len()).map(|index| {
        let along = tangent_at(&path, index);
        let (centre, up) = (path[index], along.cross(Vec3::X).normalize());
        section.map(|(x, height)| centre + Vec3::X * (HUB.x + x) + up * height)
    });
    loft(rings).with_crease_angle(65.0).coloured(INDIGO).plus_mirror_x()
}

/// The car's seat, steering wheel and windscreen, and the blossom that is painted on each door.
fn cockpit() -> Shape {
    let well =
        rounded_box(vec3(0.076, 0.012, 0.056), 0.005, 1).coloured(INK).at(0.0, 0.076, -0.032);
    let seat = rounded_box(vec3(0.076, 0.042, 0.016), 0.007, 2)
        .coloured(IVORY)
        .pitched(-12.0)
        .at(0.0, 0.09, -0.058);
    let column = tube(5, &[vec4(0.0, -0.025, 0.0, 0.002), vec4(0.0, 0.001, 0.0, 0.003)]);
    let spoke = tube(4, &[vec4(0.0, 0.0, 0.0, 0.002), vec4(0.0, 0.0, 0.015, 0.002)]);
    let steering = (hoop(10, 0.015, 0.003) + column + spoke.repeated_around_y(3))
        .coloured(DARK_WOOD)
        .pitched(-55.0)
        .at(0.0, 0.1, -0.018);
    let glass = rounded_box(vec3(0.066, 0.03, 0.003), 0.001, 1).coloured(Colour(0x9fd8e8));
    let petal = lathe(7, &[(0.0055, 0.0), (0.0, 0.0015)]).at(0.0, 0.0, 0.008);
    let blossom = petal.repeated_around_y(5).coloured(IVORY)
        + lathe(6, &[(0.0035, 0.001), (0.0, 0.003)]).coloured(GOLD);
    well + seat
        + steering
        + as_windscreen(glass)
        + blossom.rolled(-90.0).at(0.0522, 0.056, -0.014).plus_mirror_x()
}

/// The small taiko drum that lies across the back of the car.
fn drum() -> Shape {
    let barrel = lathe(12, &[(0.024, -0.02), (0.028, -0.008), (0.028, 0.008), (0.024, 0.02)])
        .coloured(PALE_WOOD);
    let skin = lathe(12, &[(0.0255, 0.018), (0.025, 0.026), (0.022, 0.028), (0.01, 0.028)])
        .coloured(IVORY)
        + lathe(12, &[(0.01, 0.028), (0.0, 0.028)]).coloured(VERMILION);
    let tacks = lathe(4, &[(0.002, 0.0), (0.0, 0.002)])
        .pitched(90.0)
        .at(0.0, 0.022, 0.025)
        .repeated_around_y(12)
        .coloured(INK);
    (barrel.rolled(90.0) + (skin + tacks).rolled(90.0).plus_mirror_x()).at(0.0, 0.102, -0.102)
}

/// The car's metal trim: bumpers, radiator grille, lamps, windscreen frame and bonnet mascot.
fn brightwork() -> Shape {
    let bumper = tube(
        6,
        &spline(
            &[
                vec4(-0.06, 0.03, 0.134, 0.005),
                vec4(-0.035, 0.03, 0.143, 0.006),
                vec4(0.035, 0.03, 0.143, 0.006),
                vec4(0.06, 0.03, 0.134, 0.005),
            ],
            5,
        ),
    );
    let bracket = tube(4, &[vec4(0.022, 0.03, 0.143, 0.003), vec4(0.022, 0.04, 0.115, 0.003)]);
    let bumper = bumper + bracket.plus_mirror_x();
    let surround = hoop(14, 0.022, 0.004).pitched(90.0).at(0.0, 0.06, 0.135);
    let bar = |x: f32| {
        let half = (0.022 * 0.022 - x * x).sqrt();
        tube(4, &[vec4(x, 0.06 - half, 0.1375, 0.002), vec4(x, 0.06 + half, 0.1375, 0.002)])
    };
    let cowl = lathe(12, &[(0.0, -0.016), (0.012, -0.009), (0.017, 0.006), (0.0135, 0.008)]);
    let frame = [
        vec4(0.035, -0.02, 0.0, 0.003),
        vec4(0.035, 0.01, 0.0, 0.003),
        vec4(0.029, 0.016, 0.0, 0.003),
        vec4(0.0, 0.017, 0.0, 0.003),
    ];
    let mascot = ball(7, 0.006).at(0.0, 0.097, 0.112);
    let spine = tube(4, &[vec4(0.0, 0.095, 0.016, 0.003), vec4(0.0, 0.0925, 0.112, 0.003)]);
    let gilt = bumper.clone()
        + bumper.yawed(180.0)
        + surround
        + even_steps(-0.014, 0.014, 4).map(bar).sum()
        + as_headlamps(cowl)
        + as_windscreen(tube(5, &frame).plus_mirror_x())
        + mascot
        + spine;
    let grille =
        lathe(14, &[(0.022, 0.0), (0.0, 0.002)]).coloured(INK).pitched(90.0).at(0.0, 0.06, 0.136);
    let tail_lamps = ellipsoid(6, 0.007, 0.007, 0.005)
        .coloured(Colour(0xff9a30))
        .at(0.028, 0.055, -0.14)
        .plus_mirror_x();
    gilt.coloured(GOLD) + grille + tail_lamps
}

/// Turns an upright shape to face forward, and puts a copy at each headlamp.
fn as_headlamps(shape: Shape) -> Shape {
    shape.pitched(90.0).at(0.046, 0.086, 0.118).plus_mirror_x()
}

/// Tilts a shape back, and moves it to the windscreen's position.
fn as_windscreen(shape: Shape) -> Shape {
    shape.pitched(-18.0).at(0.0, 0.106, 0.008)
}

/// One wheel of the car, lying flat with its outer face up.
fn wheel() -> Shape {
    let tyre = lathe(
        16,
        &[
            (0.0, -0.011),
            (0.029, -0.011),
            (WHEEL_RADIUS, -0.005),
            (WHEEL_RADIUS, 0.005),
            (0.03, 0.011),
            (0.023, 0.011),
        ],
    );
    let dish = lathe(16, &[(0.023, 0.011), (0.021, 0.005), (0.0, 0.005)]).coloured(VERMILION);
    let spokes = tube(4, &[vec4(0.0, 0.008, 0.004, 0.003), vec4(0.0, 0.007, 0.023, 0.0042)])
        .repeated_around_y(5);
    let cap = lathe(8, &[(0.008, 0.005), (0.007, 0.013), (0.0, 0.016)]);
    tyre.coloured(CHARCOAL) + dish + spokes.coloured(IVORY) + cap.coloured(GOLD)
}
