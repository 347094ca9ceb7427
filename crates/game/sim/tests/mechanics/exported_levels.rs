//! Levels as people export them: away from the origin, furnished, roofed, or under a sky dome.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use onigokko_sim::routes;
use onigokko_sim::space::Geometry;
use onigokko_sim::{Scene, Sim};

use crate::run::*;
use crate::trials::scene;

type Triangles = Vec<[Vec3; 3]>;

/// The radius of a sky dome, in metres.
const SKY: f32 = 4250.0;

fn quad([a, b, c, d]: [Vec3; 4]) -> Triangles {
    vec![[a, b, c], [a, c, d]]
}

/// The corners of a level rectangle, in the order that makes it face up.
fn corners([x, z]: [f32; 2], [far_x, far_z]: [f32; 2], y: f32) -> [Vec3; 4] {
    [vec3(x, y, z), vec3(x, y, far_z), vec3(far_x, y, far_z), vec3(far_x, y, z)]
}

fn floor(min: [f32; 2], max: [f32; 2], y: f32) -> Triangles {
    quad(corners(min, max, y))
}

fn inside_out(triangles: Triangles) -> Triangles {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

/// A closed box whose faces point outwards.
fn block(min: [f32; 2], max: [f32; 2], [bottom, top]: [f32; 2]) -> Triangles {
    let low = corners(min, max, bottom);
    let high = corners(min, max, top);
    let mut triangles = [quad(high), inside_out(quad(low))].concat();
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        triangles.extend(quad([low[this], low[next], high[next], high[this]]));
    }
    triangles
}

/// A floor at y = 0 with four walls, 3 m high, around it.
fn room([x, z]: [f32; 2], [far_x, far_z]: [f32; 2], thickness: f32) -> Triangles {
    let heights = [0.0, 3.0];
    [
        floor([x, z], [far_x, far_z], 0.0),
        block([x - thickness, z - thickness], [far_x + thickness, z], heights),
        block([x - thickness, far_z], [far_x + thickness, far_z + thickness], heights),
        block([x - thickness, z], [x, far_z], heights),
        block([far_x, z], [far_x + thickness, far_z], heights),
    ]
    .concat()
}

/// A sphere that faces inwards, from the ring `first_ring` up. Ring 0 is its equator, and ring -8
/// its lowest point.
fn dome(radius: f32, first_ring: i32) -> Triangles {
    let point = |segment: i32, ring: i32| {
        let around = Vec2::from_angle(TAU * (segment % 32) as f32 / 32.0);
        let up = Vec2::from_angle(PI * ring as f32 / 16.0);
        // As in many files, rounding keeps the corners at a pole apart, which leaves long slivers.
        let spot = around * up.x;
        vec3(spot.x, up.y, spot.y) * radius
    };
    let mut triangles = Vec::new();
    for ring in first_ring..8 {
        for segment in 0..32 {
            let steps = [(0, 0), (1, 0), (1, 1), (0, 1)];
            triangles.extend(quad(steps.map(|(along, up)| point(segment + along, ring + up))));
        }
    }
    triangles
}

fn moved(triangles: &[[Vec3; 3]], offset: Vec3) -> Triangles {
    triangles.iter().map(|triangle| triangle.map(|corner| corner + offset)).collect()
}

fn scene_with(parts: &[Triangles], others: &str) -> Arc<Scene> {
    scene(&Geometry::new(parts.concat()).into(), others).unwrap()
}

fn start(parts: &[Triangles]) -> Vec3 {
    scene_with(parts, "").prefabs[0].pose.pos
}

#[test]
fn the_start_is_on_the_main_floor_wherever_the_origin_is() {
    let hall = || room([-4.0; 2], [4.0; 2], 1.0);
    let table = || block([-1.5; 2], [1.5; 2], [0.7, 0.8]);
    let roof = || block([-7.0; 2], [7.0; 2], [3.0, 3.2]);
    let closet = || room([7.0, -0.7], [8.4, 0.7], 0.2);
    let levels = [
        ("thick walls", vec![hall()]),
        ("a table", vec![hall(), table()]),
        ("a wide roof", vec![hall(), table(), roof()]),
        ("a roof of one sheet", vec![hall(), floor([-7.0; 2], [7.0; 2], 3.1)]),
        ("a closet", vec![hall(), closet()]),
        ("a hemisphere", vec![hall(), table(), dome(SKY, 0)]),
        ("a sphere", vec![hall(), table(), dome(SKY, -8)]),
        ("a small sphere", vec![hall(), dome(60.0, -8)]),
        ("a sphere that faces out", vec![hall(), inside_out(dome(SKY, -8))]),
        ("a sky box", vec![hall(), inside_out(block([-50.0; 2], [50.0; 2], [-50.0, 50.0]))]),
    ];
    // The origin is in the middle, in a wall, in the closet, beside the level, and far above it.
    let offsets = [[0.0; 3], [4.5, 0.0, 0.0], [-7.7, 0.0, 0.0], [20.0, 1.0, 9.0], [0.0, -9.0, 0.0]];
    for (name, parts) in levels {
        for offset in offsets.map(Vec3::from) {
            let found = start(&[moved(&parts.concat(), offset)]) - offset;
            let is_in_hall = found.y.abs() < 0.01 && found.xz().abs().max_element() < 4.0;
            assert!(is_in_hall, "{name}, moved by {offset}: {found}");
        }
    }
}

#[test]
fn a_floor_at_the_origin_stays_the_start_beside_a_larger_one() {
    let larger = || room([10.0, -20.0], [50.0, 20.0], 0.2);
    let lobby = room([-1.5; 2], [1.5; 2], 0.2);
    let platform = block([-2.0; 2], [2.0; 2], [-1.0, 0.0]);
    for near in [lobby, platform] {
        assert_eq!(start(&[near.clone(), larger()]), Vec3::ZERO);
        assert_eq!(start(&[near, larger(), inside_out(dome(SKY, -8))]), Vec3::ZERO);
    }

    let upstairs = moved(&room([-4.0; 2], [4.0; 2], 0.2), Vec3::Y * 5.0);
    assert_eq!(start(&[upstairs, larger()]), Vec3::Y * 5.0);
}

fn rectangles(sim: &Sim) -> Vec<[Vec3; 4]> {
    routes(sim.world()).unwrap().rectangles(Vec2::ZERO, f32::MAX).collect()
}

#[test]
fn a_sky_dome_adds_little_to_the_navmesh_even_over_a_wide_ground_or_under_its_steep_side() {
    let ground = || floor([-SKY; 2], [SKY; 2], -0.02);
    for x in [0.0, 3600.0] {
        let yard = [floor([-9.0; 2], [9.0; 2], 0.0), block([-3.0, -3.2], [3.0, -3.0], [0.0, 2.0])];
        let yard = moved(&yard.concat(), Vec3::X * x);
        let others = format!(
            "{{ kind = 'player', pos = [{x}, 0, 0] }}, {{ kind = 'oni', pos = [{x}, 0, -6], speed = 2 }}"
        );
        for sky in [dome(SKY, 0), dome(SKY, -8)] {
            for ground in [Vec::new(), ground()] {
                let mut run =
                    Run::new(scene_with(&[yard.clone(), sky.clone(), ground], &others), 0);
                let count = rectangles(&run.sim).len();
                assert!(count < 5000, "{count} rectangles at x = {x}");
                run.until(10.0, |run| run.distance("oni") < 1.1);
            }
        }
    }
}

#[test]
fn in_a_wide_level_the_navmesh_follows_the_player_and_a_run_saved_meanwhile_goes_on_the_same() {
    let posts = (0..12).map(|index| {
        let z = -100.0 * index as f32;
        block([5.0, z], [6.0, z + 1.0], [0.0, 2.0])
    });
    let parts = [floor([-SKY; 2], [SKY; 2], 0.0), posts.flatten().collect()];
    let with_player_at = |z: f32| {
        let player = format!("{{ kind = 'player', pos = [0, 0, {z}], speed = 90 }}");
        scene_with(&parts, &format!("{player}, {{ kind = 'oni', pos = [0, 0, 9] }}"))
    };
    let mut run = Run::new(with_player_at(0.0), 0);
    assert!(rectangles(&run.sim).iter().flatten().all(|corner| corner.z > -400.0));

    run.input.controls.walk = Vec2::Y;
    let mut copy = run.sim.fork();
    let mut mesh_changes = 0;
    while run.pos("player").z > -700.0 {
        let before = rectangles(&run.sim);
        copy.step(&run.input);
        run.tick();
        assert_eq!(copy.hash(), run.sim.hash(), "tick {}", run.sim.tick());
        assert!(rectangles(&copy) == rectangles(&run.sim), "tick {}", run.sim.tick());
        mesh_changes += u32::from(rectangles(&run.sim) != before);
        if run.sim.tick().is_multiple_of(5) {
            copy = Sim::restore(run.sim.scene().clone(), &run.sim.save()).unwrap();
        }
        assert!(run.sim.tick() < 5000, "{}", run.pos("player"));
    }
    assert_eq!(mesh_changes, 5);

    let starting_there = Sim::new(with_player_at(-640.0), 0);
    assert!(rectangles(&run.sim) == rectangles(&starting_there));
}
