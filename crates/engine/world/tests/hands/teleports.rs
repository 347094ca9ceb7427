//! Where a teleport can and cannot go.

use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

/// A hand at chest height that aims ahead, `pitch` degrees above level.
fn aim(pitch: f32) -> Pose {
    Pose::new(vec3(0.0, 1.3, -0.3), 0.0, pitch.to_radians())
}

/// A tall, wide wall at z = −1.5 with one opening, whose middle is `middle` metres up.
fn wall_with_opening(width: f32, height: f32, middle: f32) -> String {
    let side = 10.0 + width / 2.0;
    let [sill, lintel] = [middle - height / 2.0, middle + height / 2.0];
    format!(
        "{{ kind = 'wall', pos = [0, 0, -1.5], parts = [
            {{ pos = [{side}, 0, 0], size = [20, 9, 0.1] }}, {{ pos = [-{side}, 0, 0], size = [20, 9, 0.1] }},
            {{ pos = [0, -1, 0], size = [{width}, {}, 0.1] }}, {{ pos = [0, {lintel}, 0], size = [{width}, 6, 0.1] }}] }}",
        sill + 1.0
    )
}

#[test]
fn a_teleport_needs_an_opening_that_the_body_fits_through() {
    for (name, [width, height, middle], fits) in [
        ("doorway", [0.7, 2.0, 1.0], true),
        ("narrow doorway", [0.45, 2.0, 1.0], true),
        ("window", [1.0, 1.0, 1.4], true),
        ("window that the arc only just clears", [1.0, 1.0, 1.62], true),
        ("gap between bars", [0.3, 2.0, 1.0], false),
        ("letter slot", [0.3, 0.1, 1.16], false),
        ("wide slit", [3.0, 0.4, 1.16], false),
    ] {
        let mut run = Run::new(&[&wall_with_opening(width, height, middle)]);
        run.try_to_teleport(aim(0.0));
        assert_eq!(run.pose("player").pos.z < -1.5, fits, "{name}");
    }
}

#[test]
fn a_teleport_goes_over_a_fence_and_past_a_post() {
    for obstacle in ["size = [20, 1.2, 0.1]", "size = [0.1, 5, 0.1], shape = 'cylinder'"] {
        let mut run =
            Run::new(&[&format!("{{ kind = 'wall', pos = [0.1, 0, -1.5], {obstacle} }}")]);
        assert!(run.try_to_teleport(aim(15.0)), "{obstacle}");
        assert!(run.pose("player").pos.z < -4.0, "{obstacle}");
    }
}

#[test]
fn every_aim_at_a_staircase_lands_on_it() {
    let steps = || (0..14).map(|step| (-2.0 - step as f32 * 0.28, (step + 1) as f32 * 0.17));
    let blocks = Vec::from_iter(
        steps().map(|(z, y)| format!("{{ pos = [0, 0, {}], size = [2, {y}, 0.28] }}", z - 0.14)),
    );
    let blocks = format!("{{ kind = 'block', parts = [{}] }}", blocks.join(", "));
    let mut sheets = vec![sheet(vec3(-9.0, 0.0, -9.0), Vec3::X * 18.0, Vec3::Z * 18.0)];
    for (z, y) in steps() {
        sheets.push(sheet(vec3(-1.0, y, z), Vec3::X * 2.0, Vec3::NEG_Z * 0.28));
        sheets.push(sheet(vec3(-1.0, y, z), Vec3::X * 2.0, Vec3::NEG_Y * 0.17));
    }

    for pitch in -15..25 {
        for mut run in [Run::new(&[&blocks]), Run::in_level(&sheets, &[])] {
            assert!(run.try_to_teleport(aim(pitch as f32)), "{pitch}°");
            let landing = run.pose("player").pos;
            assert!(landing.z < -2.0 && landing.y > 0.1, "{pitch}°: {landing}");
            assert_near(run.wait(0.5).pose("player").pos, landing, 0.02);
        }
    }
}

#[test]
fn every_aim_at_slats_over_a_cellar_lands_on_the_slats() {
    let mut sheets = vec![sheet(vec3(-1.0, 0.0, -1.0), Vec3::X * 2.0, Vec3::Z * 2.0)];
    sheets.push(sheet(vec3(-9.0, -3.0, -9.0), Vec3::X * 18.0, Vec3::Z * 18.0));
    sheets.extend((1..58).map(|slat| {
        sheet(vec3(-1.0, 0.0, -1.0 - slat as f32 * 0.14), Vec3::X * 2.0, Vec3::Z * 0.04)
    }));

    for pitch in -20..20 {
        let mut run = Run::in_level(&sheets, &[]);
        assert!(run.try_to_teleport(aim(pitch as f32)), "{pitch}°");
        assert!(run.wait(0.3).pose("player").pos.y.abs() < 0.05, "{pitch}°");
    }
}

#[test]
fn a_teleport_enters_the_zones_on_its_way_in_order_and_no_others() {
    let mut run = Run::new(&[
        "{ kind = 'zone', name = 'second', pos = [0, 0, -3], size = [2, 0.02, 0.02] }",
        "{ kind = 'zone', name = 'first', pos = [0, 0, -1.5], size = [2, 3, 0.05] }",
        "{ kind = 'zone', name = 'beside', pos = [1, 0, -2], size = [1, 3, 1] }",
        "{ kind = 'zone', name = 'overhead', pos = [0, 2, -2], size = [2, 1, 1] }",
    ]);
    assert!(run.try_to_teleport(aim(30.0)));
    run.wait(0.1);

    let entered = run.events.iter().filter(|event| event["type"] == "entered");
    let zones = Vec::from_iter(entered.map(|event| event["id"].as_u64().unwrap() as u32));
    assert_eq!(zones, [run.id("first").0, run.id("second").0]);
    assert_eq!(run.count("exited"), 2);
}

#[test]
fn a_trigger_that_also_selects_teleports_only_when_it_points_at_level_ground() {
    for (target, teleports) in [(vec3(0.0, 0.0, -6.0), true), (vec3(0.0, 0.2, -6.95), false)] {
        let mut run = Run::new(&["{ kind = 'wall', pos = [0, 0, -7], size = [9, 3, 0.1] }"]);
        let hand = vec3(0.0, 1.3, 0.0);
        run.input.pointing = true;
        run.hand(RIGHT).pose = Pose::new(hand, 0.0, (target - hand).normalize().y.asin());
        run.tick().input.controls.buttons.select = true;
        run.wait(0.1).input.controls.buttons.select = false;
        assert_eq!(run.wait(0.1).count("teleported"), usize::from(teleports), "{target}");
    }
}

#[test]
fn real_steps_take_the_body_through_a_table_but_not_between_bars_or_through_a_locked_door() {
    let table = "{ kind = 'block', pos = [0, 0, -1], size = [6, 0.8, 0.3] }";
    let bars = "{ kind = 'block', pos = [-3.14, 0, -1], size = [6, 3, 0.05] },
        { kind = 'block', pos = [3.14, 0, -1], size = [6, 3, 0.05] }";
    let door =
        "{ kind = 'block', pos = [0, 0.02, -1], size = [6, 2, 0.05], hinge = { locked = true } }";
    for (obstacle, can_pass) in [(table, true), (bars, false), (door, false)] {
        let mut run = Run::new(&[obstacle]);
        for _ in 0..ticks(2.5) {
            run.tick().input.head.pos.z -= DT;
        }
        let feet = run.sim.world().pose(Id::PLAYER).pos;
        assert_eq!(feet.z < -1.0, can_pass, "{obstacle}: {feet}");
    }
}
