//! What the renderer draws, under the Vulkan validation layer.
//!
//! A shadow is measured as the share of light that the same picture loses with `shadow = true`, so
//! the tests need no reference images and fail outright if it is missing.

use std::process::Command;

use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbImage;
use onigokko_sim::Pose;

use crate::program::{Folder, checked};

const SIDE: u32 = 400;
const FLOOR: &str =
    "{ kind = 'block', pos = [0, -0.1, 0], size = [60, 0.1, 60], color = 'white', shadow = false }";

/// A head's position, and its yaw and pitch in degrees.
#[derive(Clone, Copy)]
struct Camera(Vec3, f32, f32);

impl Camera {
    fn pose(self) -> Pose {
        Pose::new(self.0, self.1.to_radians(), self.2.to_radians())
    }

    fn pixel(self, point: Vec3) -> Vec2 {
        let seen = self.pose().inverse().transform(point);
        (vec2(seen.x, -seen.y) / -seen.z / 35_f32.to_radians().tan() + 1.0) * SIDE as f32 / 2.0
    }
}

fn draw(
    entities: &[&str],
    Camera(pos, yaw, pitch): Camera,
    seconds: f32,
    more: &[&str],
) -> RgbImage {
    let scene = format!(
        "sky = 'day'\nentity = [{{ kind = 'player', on_foot = false }}, {}]",
        entities.join(", ")
    );
    // The head moves into place only just before the picture, so that it does not affect any oni.
    let script = format!(
        "seconds = {seconds}\ninput = [{{ at = {}, head = {{ pos = {pos}, yaw = {yaw}, pitch = {pitch} }} }}]",
        seconds - 1.0 / 90.0
    );
    let folder =
        Folder::with(&[("scene.toml", scene.as_bytes()), ("script.toml", script.as_bytes())]);
    let size = format!("{}x{SIDE}", if more.contains(&"--stereo") { 2 * SIDE } else { SIDE });
    let mut command = folder.command(&[
        "sim",
        "scene.toml",
        "--script",
        "script.toml",
        "--shot",
        "it.png",
        "--size",
        &size,
    ]);
    run_validated(command.args(more));
    image::open(folder.path("it.png")).unwrap().into_rgb8()
}

pub fn run_validated(command: &mut Command) {
    command
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LOADER_DEBUG", "layer");
    command.env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");

    let output = checked(command.output().unwrap(), 0);
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        said.contains("Insert instance layer \"VK_LAYER_KHRONOS_validation\""),
        "the Vulkan validation layer is not installed"
    );
    assert!(
        !["VUID-", "SYNC-", "Validation Error"].iter().any(|sign| said.contains(sign)),
        "{said}"
    );
}

/// The linear value of the green channel, interpolated between pixels.
fn light(picture: &RgbImage, at: Vec2) -> f32 {
    let [_, green, _] = image::imageops::interpolate_bilinear(picture, at.x - 0.5, at.y - 0.5)
        .expect("the point is in view")
        .0;
    (f32::from(green) / 255.0).powf(2.2)
}

/// The darkness that `caster` casts at any point.
fn shadow(
    scenery: &[&str],
    caster: &str,
    camera: Camera,
    seconds: f32,
) -> impl Fn(Vec3) -> f32 + use<> {
    let [with, without] = [true, false].map(|casts| {
        draw(
            &[scenery, &[&format!("{{ {caster}, shadow = {casts} }}")]].concat(),
            camera,
            seconds,
            &[],
        )
    });
    move |point| {
        1.0 - light(&with, camera.pixel(point)) / light(&without, camera.pixel(point)).max(1e-4)
    }
}

fn patch(centre: Vec3, reach: f32) -> impl Iterator<Item = Vec3> {
    (-10..=10).flat_map(move |x| {
        (-10..=10).map(move |z| centre + vec3(x as f32, 0.0, z as f32) * reach / 10.0)
    })
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_table_catches_the_cars_shadow_and_the_floor_does_not() {
    let table = "{ kind = 'block', pos = [0, 0.895, -2], size = [3, 0.01, 2], color = 'white' }";
    let car = "kind = 'car', pos = [0, 0.905, -2]";
    let from_above = shadow(&[FLOOR, table], car, Camera(vec3(0.0, 1.05, -1.4), 0.0, -14.0), 0.1);
    assert!(from_above(vec3(0.0, 0.905, -1.88)) > 0.4, "{}", from_above(vec3(0.0, 0.905, -1.88)));
    assert!(from_above(vec3(0.5, 0.905, -2.3)).abs() < 0.01);
    let from_below = shadow(&[FLOOR, table], car, Camera(vec3(0.0, 0.6, -0.5), 0.0, -20.0), 0.1);
    assert!(patch(vec3(0.0, 0.0, -2.0), 0.4).all(|point| from_below(point).abs() < 0.02));
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_shadow_is_dark_and_tight_at_contact_and_wider_and_fainter_but_plain_from_two_metres() {
    let camera = Camera(vec3(0.0, 0.5, -0.8), 0.0, -22.0);
    let [low, high] = [0.002, 2.0].map(|hover| {
        let plate = format!("kind = 'block', pos = [0, 0, -2], size = [0.4, 0.001, 0.4], spirit = {{ hover = {hover}, bob = 0, acceleration = 0 }}");
        let shadow = shadow(&[FLOOR], &plate, camera, 0.1);
        [0.21, 0.33].map(|x| shadow(vec3(x, 0.0, -2.0))).into_iter().chain([shadow(vec3(0.0, 0.0, -2.0))]).collect::<Vec<_>>()
    });
    let ([low_edge, low_beside, _], [high_edge, high_beside, high_middle]) =
        (<[f32; 3]>::try_from(low).unwrap(), <[f32; 3]>::try_from(high).unwrap());
    assert!(low_edge > 0.35 && high_middle > 0.3 && high_middle < 0.6, "{low_edge} {high_middle}");
    assert!(
        high_beside > 0.05 && high_beside / high_edge > 2.0 * low_beside / low_edge,
        "{low_edge} {low_beside} {high_edge} {high_beside}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_onis_shadow_is_under_it_and_follows_its_stride() {
    // Half a stride apart, the other foot is ahead. The camera keeps pace.
    let lopsidedness = [0.9_f32, 1.5].map(|seconds| {
        let feet = vec3(0.0, 0.0, -6.0 + seconds * 0.5);
        let shadow = shadow(
            &[FLOOR],
            "kind = 'oni', pos = [0, 0, -6], yaw = 180",
            Camera(feet + vec3(0.0, 1.0, 1.6), 0.0, -32.0),
            seconds,
        );
        assert!(patch(feet, 0.3).map(&shadow).fold(0.0, f32::max) > 0.5);
        assert!(shadow(feet + vec3(1.0, 0.0, -0.5)).abs() < 0.01);
        let before = |x| patch(feet + vec3(x, 0.0, 0.3), 0.1).map(&shadow).sum::<f32>() / 441.0;
        before(-0.15) - before(0.15)
    });
    assert!((lopsidedness[0] - lopsidedness[1]).abs() > 0.05, "{lopsidedness:?}");
}

/// The darkness that a night's first oni casts at any point. It stands at z = −5.
fn shadow_of_novice(night: &str) -> impl Fn(Vec3) -> f32 + use<> {
    let camera = Camera(vec3(1.2, 1.6, -2.2), 22.0, -30.0);
    let Camera(pos, yaw, pitch) = camera;
    let script = format!(
        "seconds = 0.2\ninput = [{{ show_lessons = false, head = {{ pos = {pos}, yaw = {yaw}, pitch = {pitch} }} }}]"
    );
    let scene = String::from_utf8_lossy(onigokko_assets::SCENES.get(night).unwrap());
    let [with, without] = [true, false].map(|casts| {
        let scene =
            scene.replace("name = \"novice\"", &format!("name = 'novice'\nshadow = {casts}"));
        let folder =
            Folder::with(&[("night.toml", scene.as_bytes()), ("it.toml", script.as_bytes())]);
        let size = format!("{SIDE}x{SIDE}");
        let arguments =
            ["sim", "night.toml", "--script", "it.toml", "--shot", "it.png", "--size", &size];
        run_validated(&mut folder.command(&arguments));
        image::open(folder.path("it.png")).unwrap().into_rgb8()
    });
    move |point| {
        1.0 - light(&with, camera.pixel(point)) / light(&without, camera.pixel(point)).max(1e-4)
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn an_oni_is_plainly_grounded_even_in_mist_and_casts_a_moon_shadow_where_the_level_does() {
    let feet = vec3(0.0, 0.0, -5.0);
    for (night, has_moon_shadows) in [("shrine", false), ("terraces", true)] {
        let shadow = shadow_of_novice(night);
        let beneath = shadow(feet + Vec3::Z * 0.12);
        assert!(beneath > 0.5, "{night}: {beneath}");

        let away_from_feet =
            patch(feet + Vec3::Z * 0.6, 0.9).filter(|point| point.distance(feet) > 0.9);
        let darkest = away_from_feet.map(&shadow).fold(0.0, f32::max);
        assert_eq!(darkest > 0.2, has_moon_shadows, "{night}: {darkest}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_shadow_is_steady_while_the_head_moves() {
    // A sliver about a texel wide, whose shadow would change wholly if the texels slid under it.
    let sliver = "kind = 'block', pos = [0.002, 0, -2], size = [0.011, 0.001, 0.3], spirit = { hover = 0.03, bob = 0, acceleration = 0 }";
    // From this low, a wide floor's corners lie on one line, and a driver's rounding of them shifts it all.
    let floor = FLOOR.replace("[60, 0.1, 60]", "[1, 0.1, 4.6]");
    let [first, others @ ..] =
        [(0.0, 0.0), (0.003, 0.0), (0.006, 0.4), (0.05, 14.0)].map(|(x, yaw)| {
            let shadow = shadow(&[&floor], sliver, Camera(vec3(x, 0.12, -1.7), yaw, -25.0), 0.1);
            (-10..=10).map(|x| shadow(vec3(x as f32 * 0.004, 0.0, -1.86))).collect::<Vec<_>>()
        });
    assert!(first.iter().any(|&darkness| darkness > 0.2), "{first:?}");
    for other in others {
        assert!(
            first.iter().zip(&other).all(|(a, b)| (a - b).abs() < 0.04),
            "{first:?}\n{other:?}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn grey_is_encoded_once_edges_are_multisampled_and_the_eyes_see_with_parallax() {
    let camera = Camera(vec3(0.0, 1.6, 0.0), 0.0, 0.0);
    let card = "{ kind = 'block', pos = [0, 1.7, -1], size = [0.2, 0.2, 0], surface = 'glow', color = '#808080' }";
    let behind = "{ kind = 'block', pos = [0, 0, -3], size = [9, 9, 0], surface = 'glow', color = '#000000' }";
    let picture = draw(&[card, behind], camera, 0.1, &["--stereo"]);
    let middle = camera.pixel(vec3(0.0, 1.8, -1.0));
    for (eye, offset) in [(0, 0.0315), (1, -0.0315)] {
        let row: Vec<_> =
            (0..SIDE).map(|x| picture.get_pixel(eye * SIDE + x, middle.y as u32).0).collect();
        assert!(
            row[middle.x as usize].iter().all(|&channel| channel.abs_diff(128) <= 1),
            "{:?}",
            row[middle.x as usize]
        );
        assert!(row.iter().any(|pixel| (20..120).contains(&pixel[0])));
        let lit: Vec<_> = (0..SIDE).filter(|&x| row[x as usize][0] > 90).collect();
        let centre = lit.iter().sum::<u32>() as f32 / lit.len() as f32 + 0.5;
        assert!(
            (centre - camera.pixel(vec3(offset, 1.8, -1.0)).x).abs() < 1.0,
            "eye {eye}: {centre}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_debug_overlay_outlines_what_moves() {
    let green = |more| {
        let picture = draw(
            &[FLOOR, "{ kind = 'oni', pos = [0, 0, -3] }"],
            Camera(vec3(0.0, 1.6, 0.0), 0.0, -15.0),
            0.1,
            more,
        );
        picture
            .pixels()
            .filter(|pixel| {
                pixel[1] > pixel[0].saturating_add(60) && pixel[1] > pixel[2].saturating_add(60)
            })
            .count()
    };
    assert!(green(&[]) == 0 && green(&["--debug"]) > 100);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn passthrough_leaves_out_the_sky_and_ground_and_keeps_things_and_their_shadows() {
    let scene =
        format!("entity = [{FLOOR}, {{ kind = 'block', pos = [0, 0.5, -4], size = [1, 0.3, 1] }}]");
    let folder = Folder::with(&[("it.toml", scene.as_bytes())]);
    run_validated(&mut folder.command(&[
        "sim",
        "it.toml",
        "--seconds",
        "0.1",
        "--passthrough",
        "--shot",
        "it.png",
        "--size",
        "400x400",
    ]));
    let picture = image::open(folder.path("it.png")).unwrap().into_rgba8();
    let [sky, ground, block, shadow] =
        [vec3(0.0, 3.0, -4.0), vec3(-2.0, 0.0, -4.0), vec3(0.0, 0.65, -3.5), vec3(0.0, 0.0, -4.0)]
            .map(|point| Camera(Vec3::Y * 1.6, 0.0, 0.0).pixel(point))
            .map(|pixel| picture.get_pixel(pixel.x as u32, pixel.y as u32).0);
    assert_eq!((sky[3], ground[3], block[3]), (0, 0, 255));
    assert!((30..230).contains(&shadow[3]) && shadow[0] < 10, "{shadow:?}");
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_fog_and_mist_of_a_night_have_no_bands() {
    let scene = "sky = 'night'
        entity = [
            { kind = 'player', thrower = false, bell = false },
            { kind = 'block', pos = [0, -0.1, 0], size = [200, 0.1, 200], color = '#505050' },
        ]";
    let folder = Folder::with(&[("fog.toml", scene.as_bytes())]);
    run_validated(&mut folder.command(&["sim", "fog.toml", "--seconds", "1", "--shot", "fog.png"]));
    let picture = image::open(folder.path("fog.png")).unwrap().into_rgb8();

    // A band shows as a long run of equal pixels in a row. The ground is the picture's lower half.
    let mut run_lengths = Vec::new();
    for row in picture.rows().skip(picture.height() as usize / 2) {
        let pixels = Vec::from_iter(row);
        run_lengths.extend(pixels.chunk_by(|left, right| left == right).map(<[_]>::len));
    }
    let mean = run_lengths.iter().sum::<usize>() as f32 / run_lengths.len() as f32;
    let longest = run_lengths.into_iter().max().unwrap();
    println!("runs of equal colour: mean {mean}, longest {longest}");
    assert!(mean < 2.0 && longest < 100, "{mean} {longest}");
}

/// A level with a floor, a wall at x = 0, and a red lamp in an opaque shade at x = −1. Each of the
/// three solids is a scaled copy of the cube in `cube.bin`.
const LAMP_BESIDE_A_WALL: &str = r#"{
    "asset": { "version": "2.0" },
    "scenes": [{ "nodes": [0, 1, 2, 3] }],
    "nodes": [
        { "mesh": 0, "translation": [0, -0.1, 0], "scale": [4, 0.1, 4] },
        { "mesh": 0, "translation": [0, 1, 0], "scale": [0.01, 1, 4] },
        { "mesh": 0, "translation": [-1, 1, 1], "scale": [0.1, 0.1, 0.1] },
        { "translation": [-1, 1, 1], "extensions": { "KHR_lights_punctual": { "light": 0 } } }
    ],
    "extensions": {
        "KHR_lights_punctual": { "lights": [{ "type": "point", "color": [1, 0, 0], "intensity": 2 }] }
    },
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0 } }],
    "accessors": [{
        "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3",
        "min": [-1, -1, -1], "max": [1, 1, 1]
    }],
    "bufferViews": [{ "buffer": 0, "byteLength": 432 }],
    "buffers": [{ "uri": "cube.bin", "byteLength": 432 }]
}"#;

/// The corners of the twelve triangles of the cube from −1 to 1, as glTF stores them.
fn cube_bytes() -> Vec<u8> {
    let square = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    let mut bytes = Vec::new();
    for axis in 0..3 {
        for side in [-1.0_f32, 1.0] {
            for [u, v] in square {
                let mut corner = [side, u, v];
                corner.rotate_right(axis);
                bytes.extend(corner.map(f32::to_le_bytes).as_flattened());
            }
        }
    }
    bytes
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_files_lamp_shines_out_of_its_shade_and_stops_at_a_wall_wherever_the_level_is_placed() {
    // The level is turned round and doubled, so the lamp is at (2, 2, −7).
    let scene = "sky = 'night'
        entity = [
            { kind = 'player', pos = [0, 0, 0], on_foot = false },
            { kind = 'level', model = 'level.gltf', pos = [0, 0, -5], yaw = 180, scale = 2 },
        ]";
    let script = "seconds = 0.1\ninput = [{ at = 0, head = { pos = [0, 9, -5], pitch = -90 } }]";
    let folder = Folder::with(&[
        ("scene.toml", scene.as_bytes()),
        ("script.toml", script.as_bytes()),
        ("level.gltf", LAMP_BESIDE_A_WALL.as_bytes()),
        ("cube.bin", &cube_bytes()),
    ]);
    let size = format!("{SIDE}x{SIDE}");
    let mut command = folder.command(&["sim", "scene.toml", "--script", "script.toml"]);
    run_validated(command.args(["--shot", "it.png", "--size", &size]));
    let picture = image::open(folder.path("it.png")).unwrap().into_rgb8();

    let is_red = |x: f32| {
        let pixel = Camera(vec3(0.0, 9.0, -5.0), 0.0, -90.0).pixel(vec3(x, 0.0, -7.0));
        let [red, green, _] = picture.get_pixel(pixel.x as u32, pixel.y as u32).0;
        red > green
    };
    assert_eq!([1.0, -0.5].map(is_red), [true, false]);
}
