//! Hinges, sliders and sockets.

use onigokko_world::glam::{Quat, Vec2, Vec3, vec3};
use onigokko_world::joint::{Hinge, Slider};
use onigokko_world::*;

use crate::run::*;

/// A door that stands on the floor, fits tightly in its frame, and opens away from the player.
const DOOR: &str = "{ kind = 'block', name = 'door', pos = [0, 0, -0.6], size = [0.8, 2, 0.04], grab = true,
    hinge = { axis = [0, 1, 0], anchor = [-0.4, 0, 0], min = 0, max = 100 } },
    { kind = 'wall', pos = [-0.9, 0, -0.6], size = [1, 2, 0.1] }, { kind = 'wall', pos = [0.9, 0, -0.6], size = [1, 2, 0.1] }";
const KNOB: Vec3 = vec3(0.3, 1.0, -0.6);

fn angle(run: &Run, name: &str) -> f32 {
    run.sim.world().get::<Hinge>(run.id(name)).unwrap().position
}

fn swing(run: &mut Run, degrees: impl Iterator<Item = i32>) {
    for degrees in degrees {
        let arm = Quat::from_rotation_y((degrees as f32).to_radians()) * Vec3::X * 0.7;
        run.hand(RIGHT).pose.pos = vec3(-0.4, 1.0, -0.6) + arm;
        run.tick();
    }
    run.wait(0.2);
}

#[test]
fn a_door_follows_the_hand_within_its_limits_and_says_when_it_is_open_and_closed() {
    let mut run = Run::new(&[DOOR]);
    swing(run.take(RIGHT, KNOB), 0..=60);
    assert!((angle(&run, "door") - 60.0).abs() < 0.5 && run.count("opened") == 0);
    assert_near(run.pose("door").transform(Vec3::NEG_X * 0.4), vec3(-0.4, 0.0, -0.6), 0.002);
    swing(&mut run, 60..=115);
    assert!((angle(&run, "door") - 100.0).abs() < 0.5);
    swing(&mut run, (-15..=115).rev());
    assert!(angle(&run, "door").abs() < 0.5);
    assert_eq!(["opened", "closed", "released"].map(|kind| run.count(kind)), [1, 1, 0]);
}

#[test]
fn a_door_is_opened_by_walking_into_it_or_from_afar_and_a_locked_one_stops_the_player() {
    for is_locked in [false, true] {
        let mut run = Run::new(&[&DOOR.replace("min = 0", &format!("locked = {is_locked}"))]);
        run.input.controls.walk = Vec2::Y;
        assert_eq!(run.wait(3.0).pose("player").pos.z > -0.6, is_locked);
    }
    let mut run = Run::new(&[DOOR, "{ kind = 'player', pos = [0.3, 0, 2] }"]);
    run.wait(0.1).grip(RIGHT, true).input.controls.walk = Vec2::new(-0.2, 0.3);
    assert!(angle(run.wait(1.0), "door") > 50.0 && run.is_held("door"));
}

#[test]
fn a_free_hinge_counts_whole_turns_and_a_spring_brings_one_back() {
    let knob = "{ kind = 'block', name = 'knob', pos = [0, 1, -0.5], size = [0.06, 0.06, 0.06], grab = true,
        hinge = { axis = [0, 0, 1], anchor = [0, 0.03, 0], spring = 10 } }";
    let mut run = Run::new(&[knob]);
    run.take(RIGHT, vec3(0.0, 1.03, -0.45));
    for degrees in 0..=100 {
        run.hand(RIGHT).pose.rot = Quat::from_rotation_z((degrees as f32 * 4.0).to_radians());
        run.tick();
    }
    assert!((angle(run.wait(0.2), "knob") - 400.0).abs() < 5.0, "{}", angle(&run, "knob"));
    assert!(angle(run.grip(RIGHT, false).wait(6.0), "knob").abs() < 2.0);
}

#[test]
fn a_drawer_slides_only_along_its_axis_and_as_far_as_its_limit_even_after_a_resume() {
    let drawer = "{ kind = 'block', name = 'drawer', pos = [0, 1, -1], yaw = 90, size = [0.4, 0.1, 0.4], grab = true,
        slider = { axis = [-1, 0, 0], min = 0, max = 0.4 } }";
    let mut run = Run::new(&[drawer]);
    run.take(RIGHT, vec3(0.0, 1.05, -0.8)).slide(RIGHT, vec3(0.1, 0.1, 0.2), 0.4);
    run.sim = Sim::resume(run.sim.scene().clone(), &run.sim.describe()).unwrap();
    run.slide(RIGHT, Vec3::Z * 0.35, 0.4).wait(0.3).grip(RIGHT, false).wait(1.0);
    assert_near(run.pose("drawer").pos, vec3(0.0, 1.0, -0.6), 0.003);
    assert!(
        (run.sim.world().get::<Slider>(run.id("drawer")).unwrap().position - 0.4).abs() < 0.003
    );
    assert_eq!(run.count("opened"), 1);
}

#[test]
fn a_socket_takes_only_its_own_kind_let_go_near_it_and_frees_its_door() {
    let door = DOOR.replace("min = 0", "locked = true").replace("-0.6", "-3");
    for (takes, off, snaps) in [("cube", 0.1, true), ("cube", 0.2, false), ("spare", 0.1, false)] {
        let lock = format!("{{ kind = 'block', name = 'lock', pos = [0.6, 1.3, -0.4], yaw = 30, size = [0.05, 0.05, 0.05],
            socket = {{ takes = '{takes}', within = 0.15, unlocks = 'door' }} }}");
        let mut run = Run::holding(&[
            &door,
            &lock,
            &CUBE.replace("'cube', pos = [0.2", "'spare', pos = [-0.6"),
        ]);
        run.slide(RIGHT, Vec3::X * (0.4 - off), 0.3).wait(0.2).grip(RIGHT, false).wait(1.0);
        assert_eq!(run.count("socketed"), usize::from(snaps));
        assert_eq!(run.sim.world().get::<Hinge>(run.id("door")).unwrap().locked, !snaps);
        assert_eq!(run.pose("cube").pos.distance(run.pose("lock").pos) < 1e-4, snaps);
        if snaps {
            run.take(RIGHT, vec3(0.6, 1.42, -0.4))
                .slide(RIGHT, vec3(-0.4, 0.2, 0.0), 0.5)
                .wait(0.2);
            assert!(run.grip(RIGHT, false).wait(1.5).middle("cube").y < 1.1);
        }
    }
}

#[test]
fn a_bad_joint_socket_or_body_is_refused_at_its_line() {
    for (keys, cause) in [
        ("hinge = { axis = [0, 0, 0] }", "has no direction"),
        ("hinge = { min = 10, max = 90 }", "outside its limits"),
        ("slider = { min = 0.4, max = 0 }", "outside its limits"),
        ("slider = { min = 0, max = 0 }", "no room"),
        ("hinge = { max = 400000 }", "cannot be 400000"),
        ("hinge = { dampng = 9 }", "did you mean `damping`?"),
        ("hinge = true, slider = true", "its only joint"),
        ("hinge = true, body = 'fixed'", "needs a dynamic body"),
        ("hinge = true, grab = { handle = {} }", "no `handle`"),
        ("grab = true, on_foot = true", "needs a dynamic body"),
        ("socket = { within = 1 }", "`takes` is missing"),
        ("socket = { takes = 'cub' }", "did you mean `cube`?"),
        ("socket = { takes = 'table' }", "give that entity `grab = true`"),
        ("socket = { takes = 'cube', unlocks = 'cube' }", "a `hinge` or a `slider`"),
        ("mass = 2", "would do nothing"),
        ("grab = true, mass = 0", "mass"),
        ("parts = { points = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]] }", "enclose nothing"),
        ("parts = { points = [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]] }", "enclose nothing"),
        ("parts = { size = [1, 1, 1] }, size = [2, 2, 2]", "would do nothing"),
    ] {
        let error = parse(&[TABLE, CUBE, &format!("{{ kind = 'block', {keys} }}")]).unwrap_err();
        assert!(error.starts_with("it:4:") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_lid_rests_on_its_chest_and_a_door_stops_at_the_wall_that_it_hangs_on() {
    let chest = "{ kind = 'block', pos = [0, 0, -1], size = [0.6, 0.5, 0.4] }";
    let lid =
        "{ kind = 'block', name = 'lid', pos = [0, 0.5, -1], size = [0.6, 0.03, 0.4], grab = true,
        hinge = { axis = [1, 0, 0], anchor = [0, 0, -0.2] } }";
    let mut run = Run::new(&[chest, lid]);
    assert!(angle(run.wait(2.0), "lid").abs() < 1.0);
    run.take(RIGHT, vec3(0.0, 0.52, -0.82)).slide(RIGHT, vec3(0.0, 0.3, -0.15), 0.5);
    assert!(angle(&run, "lid") < -40.0);
    assert!(angle(run.grip(RIGHT, false).wait(3.0), "lid").abs() < 1.5);

    let wall = "{ kind = 'wall', pos = [-0.45, 0, -1.1], size = [0.1, 2, 2] }";
    let mut run = Run::new(&[&DOOR.replace("max = 100", "max = 170"), wall]);
    swing(run.take(RIGHT, KNOB), 0..=110);
    assert!((85.0..91.0).contains(&angle(&run, "door")), "{}", angle(&run, "door"));
}
