use glam::{Vec2, Vec3, vec2, vec3};
use onigokko_sim::controls::{ATTACK, RECALL};
use onigokko_sim::player::panel::{Key, KeyArea, Panel, Wrist};
use onigokko_sim::{Id, Pose, Sim};
use serde_json::json;

use crate::run::*;

const HAND: Vec3 = vec3(0.15, 1.35, -0.1);

/// The point `depth` metres in front of the centre of a key.
fn on_key(panel: Panel, keys: &[Key], face: Pose, name: &str, depth: f32) -> Vec3 {
    let KeyArea { min, max } = keys.iter().find(|key| key.name == name).unwrap().area;
    face.transform(panel.point_on_face(min.midpoint(max)) + Vec3::Z * depth)
}

fn key(run: &Run, name: &str, depth: f32) -> Vec3 {
    let panel: Panel = run.sim.world().get(run.id("panel")).unwrap();
    let keys = run.sim.scene().registry.keys().scene;
    on_key(panel, keys, panel.world_from_face(run.pose("panel")), name, depth)
}

fn assert_drives_as(run: &mut Run, drive: Vec2) {
    let mut by_stick = Run::built_in("car");
    by_stick.input.controls.game_stick = drive;
    at(run.wait(1.0).pos("car"), by_stick.wait(1.0).pos("car").into(), 1e-4);
    facing(run.yaw("car"), by_stick.yaw("car"), 0.01);
}

#[test]
fn each_arrow_acts_while_held_by_ray_gaze_or_either_fingertip() {
    let arrows = [
        ("forward_left", vec2(-1.0, 1.0)),
        ("forward", vec2(0.0, 1.0)),
        ("forward_right", vec2(1.0, 1.0)),
        ("back_left", vec2(-1.0, -1.0)),
        ("back", vec2(0.0, -1.0)),
        ("back_right", vec2(1.0, -1.0)),
    ];
    for (name, drive) in arrows {
        for way in 0..4 {
            let mut run = Run::built_in("car");
            let target = key(&run, name, 0.0);
            let finger = hand(Pose::new(key(&run, name, 0.005), 2.0, 0.0));
            match way {
                0 => run.input.right = hand(looking(HAND, target)),
                1 => run.input.head = looking(run.input.head.pos, target),
                2 => run.input.right = finger,
                _ => run.input.left = finger,
            }
            run.input.controls.buttons.select = way < 2;
            assert_drives_as(&mut run, drive);
            let held = run.pos("car");
            run.input = Default::default();
            at(run.wait(0.5).pos("car"), held.into(), 0.001);
        }
    }
}

#[test]
fn hovering_shows_and_does_nothing() {
    let mut run = Run::built_in("car");
    run.input.right = hand(looking(HAND, key(&run, "forward", 0.0)));
    assert_drives_as(&mut run, Vec2::ZERO);
    let pointer = run.sim.world().get::<Panel>(run.id("panel")).unwrap().pointers[0];
    assert_eq!((pointer.key, pointer.held_key()), (Some(1), None));
}

#[test]
fn what_the_switch_brings_back_keeps_its_id() {
    let mut run = Run::built_in("car");
    let car = run.id("car");
    run.input.right = hand(looking(HAND, key(&run, "switch", 0.0)));
    assert!(run.throw().all("car").is_empty());
    assert_eq!(run.throw().id("car"), car);
}

#[test]
fn pressing_a_panel_throws_nothing() {
    let mut run = Run::on_floor(&["{ kind = 'panel', pos = [0, 1.1, -0.45], yaw = 180 }"]);
    run.input.right = hand(looking(HAND, key(&run, "back", 0.0)));
    assert_eq!(run.throw().events, [json!({ "type": "pressed", "key": "back" })]);
}

#[test]
fn with_too_few_buttons_what_is_pointed_at_picks_the_action() {
    let mut run = Run::on_floor(&[]);
    run.input.pointing = true;
    run.input.left = hand(Pose::new(vec3(-0.2, 1.1, -0.4), 0.0, 0.0));
    let Wrist(wrist) = run.tick().sim.world().get(Id::PLAYER).unwrap();
    let face = Wrist::world_from_face(run.input.left.map(|hand| hand.pose), run.head());
    run.input.right = hand(looking(
        HAND,
        on_key(wrist, run.sim.scene().registry.keys().wrist, face, "jump", 0.0),
    ));
    assert_eq!(
        run.throw().wait(1.0).events,
        [json!({ "type": "pressed", "key": "jump" }), json!({ "type": "jumped", "id": 1 })]
    );

    run.input.right = hand(looking(HAND, vec3(2.0, 0.0, -3.0)));
    at(run.throw().pos("player"), [2.0, 0.0, -3.0], 0.01);
    assert!(run.all("ball").is_empty());
    run.input.right = hand(Pose::new(HAND, 0.0, 0.3));
    assert_eq!(run.throw().all("ball").len(), 1);
}

#[test]
fn whatever_carries_a_panel_is_never_put_away() {
    let mut run = Run::on_floor(&[
        "{ kind = 'sign', name = 'panel', pos = [0, 1.1, -0.45], yaw = 180, panel = true }",
    ]);
    run.input.right = hand(looking(HAND, key(&run, "switch", 0.0)));
    assert!(run.throw().is_put_away());
    at(run.wait(1.0).pos("player"), [0.0; 3], 0.0);
    assert!(!run.throw().is_put_away());
}

#[test]
fn the_off_hand_presses_a_key_instead_of_ringing() {
    let mut run = Run::on_floor(&["{ kind = 'panel', pos = [0, 1.1, -0.45], yaw = 180 }"]);
    run.input.left = hand(looking(HAND, key(&run, "back", 0.0)));
    assert_eq!(run.ring().events, [json!({ "type": "pressed", "key": "back" })]);
}

#[test]
fn a_description_from_release_2822715_keeps_its_switch_and_held_buttons() {
    let mut run = Run::on_floor(&[]);
    let mut description: serde_json::Value = serde_json::from_str(&run.sim.describe()).unwrap();
    description["resources"].as_object_mut().unwrap().remove("put_away");
    description["globals"]["put_away"] = true.into();
    description["components"]["player"][0][1]["held"] =
        json!({ "jump": false, "attack": true, "throw": true, "recall": true });
    run.sim = Sim::resume(run.sim.scene().clone(), &description.to_string()).unwrap();
    assert!(run.is_put_away());

    let mut held = run.input.controls.buttons;
    held.select = true;
    held.actions.set(ATTACK, true);
    held.actions.set(RECALL, true);
    assert_eq!(json!(run.sim.world().player())["held"], json!(held));
}
