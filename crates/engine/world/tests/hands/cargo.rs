//! Things in and on other things: trays, drawers and sockets.

use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

/// The parts of an open box that is 0.3 m square and 0.1 m high.
const OPEN_BOX: &str = "parts = [{ size = [0.3, 0.01, 0.3] },
    { pos = [0.145, 0, 0], size = [0.01, 0.1, 0.3] }, { pos = [-0.145, 0, 0], size = [0.01, 0.1, 0.3] },
    { pos = [0, 0, 0.145], size = [0.3, 0.1, 0.01] }, { pos = [0, 0, -0.145], size = [0.3, 0.1, 0.01] }]";

fn small(name: &str, pos: Vec3) -> String {
    format!(
        "{{ kind = 'block', name = '{name}', pos = {pos}, size = [0.04, 0.04, 0.04], body = 'dynamic' }}"
    )
}

#[test]
fn a_snap_turn_and_a_teleport_take_along_what_is_in_or_on_the_held_thing() {
    for form in [OPEN_BOX, "size = [0.3, 0.01, 0.3]"] {
        let tray = format!(
            "{{ kind = 'block', name = 'tray', pos = [0.2, 1, -0.5], mass = 0.5, grab = true, {form} }}"
        );
        let things = [
            small("lower", vec3(0.2, 1.01, -0.55)),
            small("upper", vec3(0.2, 1.05, -0.55)),
            small("beside", vec3(0.37, 1.0, -0.5)),
        ];
        let mut run = Run::new(&[TABLE, &tray, &things[0], &things[1], &things[2]]);
        run.take(RIGHT, vec3(0.2, 1.005, -0.36)).slide(RIGHT, Vec3::Y * 0.01, 0.2).wait(0.5);
        let on_tray = |run: &Run| {
            ["lower", "upper"].map(|name| run.pose("tray").inverse().transform(run.pose(name).pos))
        };
        let before = on_tray(&run);

        for _ in 0..4 {
            run.input.controls.turn = -1.0;
            run.wait(0.1).input.controls.turn = 0.0;
            run.wait(0.1);
        }
        assert!(run.try_to_teleport(Pose::new(vec3(-0.2, 1.3, -0.3), 0.0, 0.0)));
        run.wait(0.5);

        assert!(run.is_held("tray") && run.pose("tray").pos.length() > 3.0);
        for (found, expected) in on_tray(&run).into_iter().zip(before) {
            assert_near(found, expected, 0.01);
        }
        assert_near(run.pose("beside").pos, vec3(0.37, 1.0, -0.5), 0.01);
    }
}

#[test]
fn a_sunken_drawer_keeps_its_contents_as_it_opens_and_closes() {
    let drawer = format!(
        "{{ kind = 'block', name = 'drawer', pos = [0, 0.9, -0.65], mass = 2, grab = true, slider = {{ max = 0.25 }}, {OPEN_BOX} }}"
    );
    let coin = small("coin", vec3(0.0, 0.911, -0.7));
    let chest = "{ kind = 'block', pos = [0, 0, -0.71], size = [0.6, 1.2, 0.4] }";
    let front = sheet(vec3(-0.3, 0.0, -0.51), Vec3::X * 0.6, Vec3::Y * 1.2);
    let floor = sheet(vec3(-9.0, 0.0, -9.0), Vec3::X * 18.0, Vec3::Z * 18.0);

    for mut run in
        [Run::new(&[chest, &drawer, &coin]), Run::in_level(&[floor, front], &[&drawer, &coin])]
    {
        assert_near(run.wait(3.0).pose("coin").pos, vec3(0.0, 0.91, -0.7), 0.005);
        run.take(RIGHT, vec3(0.0, 0.95, -0.48)).slide(RIGHT, Vec3::Z * 0.25, 1.0).wait(0.3);
        assert_near(run.pose("coin").pos, vec3(0.0, 0.91, -0.45), 0.03);
        run.slide(RIGHT, Vec3::NEG_Z * 0.25, 1.0).wait(2.0);
        assert_near(run.pose("coin").pos, vec3(0.0, 0.91, -0.7), 0.03);
    }
}

#[test]
fn a_socket_takes_nothing_through_a_shelf_but_may_be_sunk_in_it() {
    let shelf = "{ kind = 'block', pos = [0.2, 1.42, -0.4], size = [0.4, 0.02, 0.4] }";
    for (height, is_taken) in [(1.44, false), (1.25, true), (1.425, true), (1.37, true)] {
        let socket = format!(
            "{{ kind = 'group', pos = [0.2, {height}, -0.4], socket = {{ takes = 'cube' }} }}"
        );
        let mut run = Run::holding(&[shelf, &socket]);
        assert_eq!(run.grip(RIGHT, false).count("socketed") == 1, is_taken, "at {height}");
    }
}

#[test]
fn a_thing_in_a_drawer_cannot_be_lifted_into_a_hollow_cabinet() {
    let cabinet = "{ kind = 'block', pos = [0, 0, -0.6], parts = [
        { size = [0.4, 0.99, 0.4] }, { pos = [0, 1.105, -0.1], size = [0.4, 0.01, 0.2] }] }";
    let drawer = format!(
        "{{ kind = 'block', pos = [0, 1, -0.6], slider = {{ axis = [0, 0, 1], min = 0, max = 0.2 }}, {OPEN_BOX} }}"
    );
    let coin = "{ kind = 'block', name = 'coin', pos = [0, 1.01, -0.55], size = [0.04, 0.04, 0.04], grab = true }";
    let mut run = Run::new(&[cabinet, &drawer, coin]);
    run.take(RIGHT, vec3(0.0, 1.03, -0.55)).slide(RIGHT, Vec3::NEG_Z * 0.12, 0.5);
    run.slide(RIGHT, Vec3::Y * 0.2, 0.15).wait(0.1);
    assert!(run.pose("coin").pos.y < 1.07, "{}", run.pose("coin").pos);
}
