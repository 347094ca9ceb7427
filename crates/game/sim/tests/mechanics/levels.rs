//! Levels: walking on triangles, and finding routes across them.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, vec3};
use onigokko_sim::space::Geometry;
use onigokko_sim::{Command, Sim, routes};

use crate::run::*;
use crate::trials::{route, scene, soak};

type Triangles = Vec<[Vec3; 3]>;

/// A parallelogram with no thickness.
fn sheet(corner: [f32; 3], along: [f32; 3], across: [f32; 3]) -> Triangles {
    let [corner, along, across] = [corner, along, across].map(Vec3::from);
    vec![
        [corner, corner + across, corner + along],
        [corner + along, corner + across, corner + along + across],
    ]
}

fn floor([x, z]: [f32; 2], [far_x, far_z]: [f32; 2], y: f32) -> Triangles {
    sheet([x, y, z], [far_x - x, 0.0, 0.0], [0.0, 0.0, far_z - z])
}

fn wall([x, z]: [f32; 2], [far_x, far_z]: [f32; 2], [low, high]: [f32; 2]) -> Triangles {
    sheet([x, low, z], [far_x - x, 0.0, far_z - z], [0.0, high - low, 0.0])
}

/// A staircase that rises by 3 m along +X from x = 0, between z = 3 and z = 4.2.
fn stairs(count: u32, tread: f32) -> Triangles {
    let step = |index| {
        let x = index as f32 * tread;
        let y = (index + 1) as f32 * 3.0 / count as f32;
        [
            floor([x, 3.0], [x + tread, 4.2], y),
            wall([x, 3.0], [x, 4.2], [y - 3.0 / count as f32, y]),
        ]
        .concat()
    };
    (0..count).flat_map(step).collect()
}

/// A house with two storeys. The stairs are behind a door 0.8 m wide, in a wall along z = 2.
fn house(count: u32, tread: f32, ground: f32) -> Triangles {
    let top = count as f32 * tread;
    [
        floor([-ground; 2], [ground; 2], 0.0),
        stairs(count, tread),
        floor([top, 3.0], [8.0, 4.2], 3.0),
        floor([-4.0, -4.0], [8.0, 3.0], 3.0),
        wall([-4.0, 2.0], [-2.4, 2.0], [0.0, 3.0]),
        wall([-1.6, 2.0], [8.0, 2.0], [0.0, 3.0]),
        wall([-4.0, 2.0], [-4.0, 4.2], [0.0, 3.0]),
        wall([-4.0, 4.2], [8.0, 4.2], [0.0, 4.0]),
        wall([8.0, 2.0], [8.0, 4.2], [0.0, 4.0]),
    ]
    .concat()
}

fn level(triangles: Triangles) -> Arc<Geometry> {
    Geometry::new(triangles).into()
}

#[test]
fn an_oni_and_a_player_go_through_a_narrow_door_and_up_and_down_stairs_however_the_house_lies() {
    for (count, tread, yaw, offset) in [
        (17, 0.28, 0.0, 0.0),
        (15, 0.25, 0.6, 0.03),
        (12, 0.4, 2.2, 0.07),
        (17, 0.28, 0.785, 900.0),
        (20, 0.3, 4.0, -3.3),
    ] {
        let place =
            |point: Vec3| Quat::from_rotation_y(yaw) * point + vec3(offset, offset / 10.0, offset);
        let level = level(
            house(count, tread, 1000.0).into_iter().map(|triangle| triangle.map(place)).collect(),
        );
        let [below, above] = [vec3(4.0, 0.0, -1.0), vec3(4.0, 3.0, -1.0)].map(place);
        for [from, to] in [[below, above], [above, below]] {
            let [oni, _] = route(&level, from, to).unwrap_or_else(|cause| panic!("{yaw}: {cause}"));
            assert!((8.0..13.0).contains(&oni), "{yaw}: {oni} s");
        }
    }
}

#[test]
fn stairs_lift_the_view_smoothly() {
    let start = "{ kind = 'player', pos = [-1, 0, 3.6], yaw = -90 }";
    let mut run = Run::new(scene(&level(house(17, 0.28, 20.0)), start).unwrap(), 0);
    run.input.controls.walk = Vec2::Y;
    let mut last = 0.0;
    run.watch(3.5, |run| {
        let rise = run.pos("player").y - std::mem::replace(&mut last, run.pos("player").y);
        assert!((0.0..0.025).contains(&rise), "{rise} at {}", run.pos("player"));
    });
    near(last, 3.0, 1e-3);
}

#[test]
fn nothing_creeps_on_a_slope_or_snags_on_a_seam() {
    let slope = level(sheet([-5.0, -4.5, -5.0], [10.0, 9.0, 0.0], [0.0, 0.0, 10.0]));
    let mut run = Run::new(scene(&slope, "").unwrap(), 0);
    let start = run.wait(0.5).pos("player");
    assert_eq!(run.wait(3.0).pos("player"), start);

    let strip = |z: i32| {
        [
            floor([-1.0, z as f32 / 4.0], [1.0, (z + 1) as f32 / 4.0], 0.0),
            wall([0.3, z as f32 / 4.0], [0.3, (z + 1) as f32 / 4.0], [0.0, 2.0]),
        ]
    };
    let mut run = Run::new(
        scene(
            &level((-60..8).flat_map(strip).flatten().collect()),
            "{ kind = 'car', pos = [-0.6, 0, 0], speed = 1 }",
        )
        .unwrap(),
        0,
    );
    run.input.controls.walk = Vec2::new(0.6, 0.8);
    run.input.controls.game_stick = Vec2::Y;
    let start = [run.wait(1.0).pos("player"), run.pos("car")];
    at(run.wait(4.0).pos("player"), [0.1, 0.0, start[0].z - 6.4], 0.1);
    at(run.pos("car"), [-0.6, 0.0, start[1].z - 4.0], 0.05);
}

#[test]
fn random_walking_jumping_and_throwing_puts_nothing_through_a_surface() {
    let corners = [[-6.0, -6.0], [9.0, -6.0], [9.0, 6.0], [-6.0, 6.0], [-6.0, -6.0]];
    let fence = corners.windows(2).flat_map(|ends| wall(ends[0], ends[1], [0.0, 8.0]));
    let ramps = [
        sheet([1.0, 0.0, -3.0], [3.0, 2.0, 0.0], [0.0, 0.0, 2.0]),
        sheet([-2.0, 0.0, -3.0], [-1.0, 2.5, 0.0], [0.0, 0.0, 3.0]),
    ];
    let level = level([house(17, 0.28, 10.0), fence.collect(), ramps.concat()].concat());
    for seed in 0..4 {
        let start = [None, Some(vec3(-1.0, 0.0, 3.6))][seed as usize % 2];
        assert!(soak(&level, start, seed, 60.0).unwrap() > 20.0);
    }
}

#[test]
fn a_start_is_found_and_a_level_with_none_or_too_large_is_refused_and_degenerate_triangles_are_harmless()
 {
    let rubbish = vec![[Vec3::ONE; 3], [Vec3::ZERO, Vec3::Y, Vec3::Y * 2.0], [Vec3::NAN; 3]];
    let far_below = level([floor([20.0; 2], [30.0; 2], -40.0), rubbish.clone()].concat());
    let mut run = Run::new(scene(&far_below, "").unwrap(), 0);
    assert_eq!((run.wait(1.0).pos("player").y, run.count("respawned")), (-40.0, 0));
    for (triangles, cause) in [
        (wall([0.0; 2], [5.0; 2], [0.0, 3.0]), "stand"),
        (floor([0.0; 2], [1e6; 2], 0.0), "1000000 m from its origin"),
        (rubbish, "none of its triangles is solid"),
    ] {
        let error = scene(&level(triangles), "").err().unwrap();
        assert!(error.contains(cause) && error.contains("it.toml"), "{error}");
    }
}

#[test]
fn a_reload_keeps_the_player_and_a_restored_run_agrees() {
    let oni = "{ kind = 'player', pos = [0, 0, 0] }, { kind = 'oni', pos = [4, 3, -1], size = [0.5, 1.5, 0.5], speed = 2 }";
    let mut run = Run::new(scene(&level(house(17, 0.28, 20.0)), oni).unwrap(), 0);
    run.input.controls.walk = Vec2::Y;
    let mut again = Sim::restore(run.wait(1.0).sim.scene().clone(), &run.sim.save()).unwrap();
    run.input.controls.walk = Vec2::ZERO;
    run.watch(12.0, |run| again.step(&run.input));
    assert_eq!(again.hash(), run.sim.hash());
    assert!(run.pos("oni").y < 0.1, "{}", run.pos("oni"));

    let stood = run.pos("player");
    run.input.commands.push(Command::Load(scene(&level(house(12, 0.4, 30.0)), oni).unwrap()));
    at(run.wait(0.5).pos("player"), stood.into(), 1e-3);
}

#[test]
fn routes_follow_a_door_that_opens_and_go_round_any_number_of_trees() {
    let others = "{ kind = 'wall', pos = [-2, 0, 1.9], size = [1, 2, 0.04], grab = true, slider = { axis = [1, 0, 0], max = 1 } },
        { kind = 'player', pos = [-2, 0, 1.4] }, { kind = 'oni', pos = [4, 3, -1], size = [0.5, 1.5, 0.5], speed = 2 }";
    let mut run = Run::new(scene(&level(house(17, 0.28, 20.0)), others).unwrap(), 0);
    assert!(run.wait(10.0).pos("oni").z > 2.0);
    for tick in 0..110 {
        run.input.right =
            hand(onigokko_sim::Pose::new(vec3(tick as f32 / 100.0, 1.0, 0.5), 0.0, 0.0));
        run.tick().input.controls.buttons.grab[1] = tick < 100;
    }
    run.input.controls.walk = Vec2::new(0.7, 0.7);
    run.wait(2.0).input.controls.walk = Vec2::ZERO;
    run.until(15.0, |run| run.pos("oni").y == 0.0 && run.distance("oni") < 1.0);

    let mut run = Run::on_floor(&[
        "{ kind = 'pine', pos = [0, 0, 28], count = 1500, spread = [90, 40] }",
        "{ kind = 'wall', pos = [0, 0, -3], size = [8, 2, 0.1] }",
        "{ kind = 'oni', pos = [0, 0, -6], speed = 2 }",
    ]);
    run.until(10.0, |run| run.distance("oni") < 1.1);
}

/// A gate across the house's door, which rules take away and put back. So much scenery comes and
/// goes with the gate that rebuilding the navmeshes takes several ticks.
fn gated_house() -> Run {
    let others = "{ kind = 'player', pos = [-2, 0, -1] },
        { kind = 'oni', pos = [4, 3, -1], size = [0.5, 1.5, 0.5], speed = 2 },
        { kind = 'oni', pos = [9, 0, -9], size = [0.9, 1.9, 0.9] },
        { kind = 'wall', name = 'gate', pos = [-2, 0, 1.9], size = [1, 2, 0.1] },
        { kind = 'wall', name = 'gate', pos = [0, 0, 12], size = [36, 2, 0.1] }]
        rule = [{ when.after = 5, then.remove = 'gate' }, { when.after = 5.05, then = { spawn = 'oni', pos = [0, 0, 15] } },
            { when.after = 5.1, then.spawn = 'crate' }";
    let others =
        format!("{{ kind = 'block', name = 'crate', count = 0, pos = [6, 0, -6] }}, {others}");
    Run::new(scene(&level(house(17, 0.28, 20.0)), &others).unwrap(), 0)
}

#[test]
fn routes_follow_a_change_over_some_ticks_and_a_run_saved_at_any_of_them_goes_on_the_same() {
    let mut run = gated_house();
    let rectangles =
        |run: &Run| routes(run.sim.world()).unwrap().rectangles(Vec2::ZERO, 30.0).count();
    let before = rectangles(run.wait(4.95));
    let mut forks: Vec<Sim> = Vec::new();
    let late = run.until(1.0, |run| {
        for fork in &mut forks {
            fork.step(&run.input);
        }
        forks.push(run.sim.fork());
        rectangles(run) != before
    });
    assert!(late > 0.1, "{late}");
    run.watch(3.0, |run| {
        for fork in &mut forks {
            fork.step(&run.input);
            assert_eq!(fork.quick_hash(), run.sim.quick_hash(), "tick {}", run.sim.tick());
        }
    });
    run.until(10.0, |run| run.pos("oni").y == 0.0 && run.distance("oni") < 1.0);
}

#[test]
fn an_oni_does_not_walk_into_what_its_routes_do_not_show_yet() {
    let others = "{ kind = 'player', pos = [-10, 0, -10] }, { kind = 'oni', pos = [-10, 0, -18], speed = 4 },
        { kind = 'wall', count = 0, pos = [0, 0, -15.3], size = [39, 2, 0.1] }]
        rule = [{ when.after = 0.5, then.spawn = 'wall' }";
    let mut run = Run::new(scene(&level(house(17, 0.28, 20.0)), others).unwrap(), 0);
    run.watch(1.5, |run| assert!(run.pos("oni").z < -15.8, "{}", run.pos("oni")));
}

#[test]
fn a_ramp_stops_whoever_walks_in_under_it() {
    let ramp = sheet([-5.0, 3.0, -1.0], [10.0, 0.0, 0.0], [0.0, -3.0, -9.0]);
    let mut run =
        Run::new(scene(&level([floor([-20.0; 2], [20.0; 2], 0.0), ramp].concat()), "").unwrap(), 0);
    run.input.controls.walk = Vec2::Y;
    at(run.wait(6.0).pos("player"), [0.0, 0.0, -4.7], 0.05);
}

#[test]
fn no_jump_gets_the_player_into_a_leaning_board() {
    let board = sheet([-1.0, 1.05, -2.0], [2.0, 0.0, 0.0], [0.0, 0.9, -0.9]);
    let level = level([floor([-20.0; 2], [20.0; 2], 0.0), board].concat());
    let mut run = Run::new(scene(&level, "").unwrap(), 0);
    run.input.controls.walk = Vec2::Y;
    for _ in 0..6 {
        run.tap(|input| &mut input.controls.buttons.jump)
            .watch(0.9, |run| assert!(run.pos("player").z > -1.85));
    }
}
