//! Using what is held, and what cannot be pulled.

use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

fn set_trigger(run: &mut Run, side: usize, is_down: bool) {
    let off_hand = run.sim.scene().registry.controls().off_hand_select.action;
    let buttons = &mut run.input.controls.buttons;
    if side == RIGHT {
        buttons.select = is_down;
    } else {
        buttons.actions.set(off_hand, is_down);
    }
    run.wait(0.1);
}

#[test]
fn only_the_trigger_of_the_holding_hand_uses_a_tool() {
    for (side, other, name) in [(RIGHT, LEFT, "right"), (LEFT, RIGHT, "left")] {
        let mut run = Run::new(&[TABLE, CUBE]);
        run.hand(other).pose.pos = vec3(-0.5, 1.4, 0.0);
        run.take(side, IN_THE_CUBE);
        set_trigger(&mut run, other, true);
        assert_eq!(run.count("used"), 0);

        set_trigger(&mut run, side, true);
        assert_eq!([run.count("used"), run.count("unused")], [1, 0]);
        set_trigger(&mut run, side, false);
        assert_eq!([run.count("used"), run.count("unused")], [1, 1]);
        assert!(run.is_held("cube"));
        assert!(run.events.iter().any(|event| event["type"] == "used" && event["hand"] == name));
    }
}

#[test]
fn letting_go_of_a_tool_ends_its_use() {
    let mut run = Run::holding(&[]);
    set_trigger(&mut run, RIGHT, true);
    run.grip(RIGHT, false).wait(0.1);
    assert_eq!([run.count("used"), run.count("unused")], [1, 1]);
}

#[test]
fn an_object_without_pull_must_be_touched() {
    for (grab, is_pulled) in [("true", true), ("{ pull = false }", false)] {
        let cube = CUBE.replace("grab = true", &format!("grab = {grab}"));
        let mut run = Run::new(&[TABLE, &cube]);
        run.take(RIGHT, IN_THE_CUBE + Vec3::Z * 0.6).wait(0.5);
        assert_eq!(run.is_held("cube"), is_pulled, "{grab}");

        run.grip(RIGHT, false).wait(1.0);
        let middle = run.middle("cube");
        assert!(run.take(RIGHT, middle).is_held("cube"), "{grab}");
    }
}

#[test]
fn a_zone_notices_a_hand_only_if_it_asks_to() {
    for (hands, entries) in [(true, 1), (false, 0)] {
        let zone = format!(
            "{{ kind = 'zone', pos = [0, 1, -0.7], size = [0.2, 0.2, 0.2], hands = {hands} }}"
        );
        let mut run = Run::new(&[&zone]);
        run.hand(LEFT).pose = Pose { pos: vec3(0.0, 1.1, -0.3), ..Pose::IDENTITY };
        run.slide(LEFT, Vec3::NEG_Z * 0.4, 0.3).slide(LEFT, Vec3::Z * 0.4, 0.3);
        assert_eq!([run.count("entered"), run.count("exited")], [entries; 2]);
        assert!(run.events.iter().all(|event| event["hand"] == "left"));
    }
}
