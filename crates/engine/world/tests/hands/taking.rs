//! Which object a hand grabs, and how it holds it.

use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::player::hands::{Hands, Hold, PALM, Side};
use onigokko_world::*;

use crate::run::*;

#[test]
fn either_hand_takes_what_is_within_a_tenth_of_a_metre_and_holds_it_as_it_was() {
    for (side, gap, takes) in [(LEFT, 0.09, true), (RIGHT, 0.09, true), (RIGHT, 0.11, false)] {
        let mut run = Run::new(&[TABLE, CUBE]);
        run.take(side, vec3(0.2, 1.1 + gap, -0.4)).slide(side, Vec3::Y * 0.3, 0.3).wait(0.1);
        assert_eq!((run.is_held("cube"), run.count("grabbed")), (takes, usize::from(takes)));
        assert_near(run.pose("cube").pos, vec3(0.2, if takes { 1.3 } else { 1.0 }, -0.4), 0.002);
    }
}

#[test]
fn a_handle_goes_into_the_fist() {
    let bat =
        "{ kind = 'block', name = 'bat', pos = [0.2, 1, -0.6], size = [0.04, 0.04, 0.5], yaw = 70,
        grab = { handle = { pos = [0, 0.02, 0.2] } } }";
    let mut run = Run::new(&[TABLE, bat]);
    run.take(RIGHT, vec3(0.2, 1.1, -0.6)).slide(RIGHT, Vec3::Y * 0.3, 0.3).wait(0.3);
    assert_near(
        run.pose("bat").transform(vec3(0.0, 0.02, 0.2)),
        run.in_world(RIGHT).transform(PALM),
        0.002,
    );
    assert_near(run.pose("bat").forward(), Vec3::NEG_Z, 0.01);
}

#[test]
fn what_is_pointed_at_is_marked_and_then_pulled_by_a_hand_or_by_the_head() {
    let far =
        "{ kind = 'block', name = 'far', pos = [0, 0, -3], size = [0.1, 0.1, 0.1], grab = true }";
    for by_head in [false, true] {
        let mut run = Run::new(&[far]);
        let aim = Pose::new(vec3(0.0, 1.6, 0.0), 0.03, -(1.55_f32 / 3.0).atan());
        if by_head {
            run.input.head = aim
        } else {
            run.hand(RIGHT).pose = aim
        }
        run.wait(0.1);
        let target = run.sim.world().get::<Hands>(Id::PLAYER).unwrap().0[RIGHT].target;
        assert_eq!(target.map(|target| target.id), Some(run.id("far")));
        run.grip(RIGHT, true).wait(1.0);
        assert!(run.is_held("far") && run.velocity("far")[0].length() < 0.01);
        assert_near(run.middle("far"), aim.pos, if by_head { 0.65 } else { 0.15 });
    }
}

#[test]
fn nothing_is_taken_through_a_wall() {
    let pane = "{ kind = 'wall', pos = [0, 0, -0.32], size = [3, 3, 0.01] }";
    for z in [-0.3, -0.4] {
        assert_eq!(
            Run::new(&[TABLE, CUBE, pane]).take(RIGHT, vec3(0.2, 1.05, z)).count("grabbed"),
            0
        );
    }
}

#[test]
fn an_object_passes_from_hand_to_hand() {
    let mut run = Run::holding(&[]);
    run.take(LEFT, vec3(0.14, 1.35, -0.4))
        .grip(RIGHT, false)
        .slide(LEFT, Vec3::NEG_X * 0.4, 0.4)
        .wait(0.1);
    assert_near(run.middle("cube"), vec3(-0.2, 1.35, -0.4), 0.002);
    assert_eq!((run.count("grabbed"), run.count("released"), run.is_held("cube")), (2, 1, true));
}

#[test]
fn two_hands_steer_a_long_thing() {
    let staff = "{ kind = 'block', name = 'staff', pos = [0, 1, -0.4], size = [1.4, 0.04, 0.04], grab = true }";
    let mut run = Run::new(&[TABLE, staff]);
    run.take(LEFT, vec3(-0.3, 1.02, -0.4)).take(RIGHT, vec3(0.3, 1.02, -0.4));
    run.slide(LEFT, Vec3::Y * 0.4, 0.4).slide(RIGHT, vec3(-0.1, 0.9, 0.0), 0.6).wait(0.3);
    assert_near(run.pose("staff").rot * Vec3::X, vec3(1.0, 1.0, 0.0).normalize(), 0.02);
    assert_eq!(run.count("released"), 0);
}

#[test]
fn when_both_hands_grab_at_once_the_main_one_leads_and_a_restored_run_agrees() {
    let mut run = Run::new(&[TABLE, CUBE]);
    run.hand(LEFT).pose.pos = IN_THE_CUBE;
    run.hand(RIGHT).pose.pos = IN_THE_CUBE;
    run.input.controls.buttons.grab = [true; 2];
    run.tick();
    let mut again = Sim::restore(run.sim.scene().clone(), &run.sim.save()).unwrap();
    for _ in 0..120 {
        run.slide(RIGHT, Vec3::Y * 0.005, DT);
        again.step(&run.input);
    }
    assert_eq!(again.hash(), run.sim.hash());
    assert_near(run.middle("cube"), run.in_world(RIGHT).pos, 0.002);
    assert!(Hold::of(run.sim.world(), Side::Left).is_none());
}

#[test]
fn an_empty_hand_pushes_a_loose_thing_but_not_by_appearing_in_it() {
    let mut run = Run::new(&[TABLE, CUBE]);
    run.hand(RIGHT).pose.pos = vec3(0.4, 1.03, -0.4);
    run.wait(0.2).hand(RIGHT).pose.pos = IN_THE_CUBE;
    run.wait(0.2).hand(RIGHT).pose.pos = vec3(0.4, 1.03, -0.4);
    assert_near(run.wait(0.2).pose("cube").pos, vec3(0.2, 1.0, -0.4), 0.002);
    run.slide(RIGHT, Vec3::NEG_X * 0.5, 1.0).wait(0.5);
    assert_near(run.middle("cube"), vec3(-0.18, 1.05, -0.4), 0.05);
}

#[test]
fn a_thing_that_a_hand_reaches_into_stays_within_its_grasp() {
    let mut run = Run::new(&[TABLE, CUBE]);
    run.hand(RIGHT).pose.pos = IN_THE_CUBE + Vec3::Z * 0.3;
    run.wait(0.1).slide(RIGHT, Vec3::NEG_Z * 0.3, 0.2).wait(0.3);
    assert!(run.middle("cube").distance(IN_THE_CUBE) < 0.12, "{}", run.middle("cube"));
}
