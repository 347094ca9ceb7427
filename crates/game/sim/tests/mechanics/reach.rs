//! Nothing acts through a solid or across storeys. Each test also shows that it acts in the open.

use glam::vec3;
use onigokko_sim::{Comfort, Command, Movement, Pose};

use crate::run::{Run, hand};

const WALL: &str = "{ kind = 'wall', pos = [0, 0, -0.3], size = [60, 4, 0.04] }";
const UPSTAIRS: &str = "{ kind = 'block', pos = [0, 2.4, 0], size = [9, 0.1, 9] }, { kind = 'player', pos = [0, 2.5, 0] }";

/// Counts the events of one type, first with nothing in the way and then with `barrier`.
fn counts(kind: &str, entity: &str, barrier: &str, play: impl Fn(&mut Run)) -> [usize; 2] {
    [&[entity][..], &[entity, barrier]].map(|entities| {
        let mut run = Run::on_floor(entities);
        play(&mut run);
        run.count(kind)
    })
}

fn reach_through(run: &mut Run) {
    let [left, right] = [-0.1, 0.0].map(|x| hand(Pose::new(vec3(x, 1.0, -0.7), 0.0, 0.0)));
    run.input.left = left;
    run.input.right = right;
}

#[test]
fn a_hand_or_a_head_that_is_pushed_through_a_wall_hits_nothing_beyond_it() {
    let target = "{ kind = 'target', pos = [0, 0, -3] }";
    let lean = |run: &mut Run| run.input.head.pos = vec3(0.0, 1.0, -0.7);
    for pose in [reach_through, lean] {
        let play = |run: &mut Run| {
            pose(run);
            run.wait(0.1).throw().wait(1.0);
        };
        assert_eq!(counts("hit", target, WALL, play), [1, 0]);
    }
}

#[test]
fn a_teleport_from_beyond_a_wall_stays_on_this_side() {
    let [open, walled] = [&[][..], &[WALL]].map(|entities| {
        let mut run = Run::on_floor(entities);
        reach_through(&mut run);
        run.input
            .commands
            .push(Command::Comfort(Comfort { movement: Movement::Teleport, ..Comfort::default() }));
        run.input.controls.walk.y = 1.0;
        run.wait(0.3).input.controls.walk.y = 0.0;
        run.wait(1.0).pos("player").z
    });
    assert!(open < -2.0 && walled > -0.3, "{open} {walled}");
}

#[test]
fn a_ray_from_beyond_a_wall_presses_no_key() {
    let panel = "{ kind = 'panel', pos = [0, 0.87, -1.5], yaw = 180 }";
    let play = |run: &mut Run| {
        reach_through(run);
        run.wait(0.1).throw();
    };
    assert_eq!(counts("pressed", panel, WALL, play), [1, 0]);
}

#[test]
fn a_spirit_and_a_bell_do_not_meet_through_a_wall_or_a_floor() {
    let spirit = "{ kind = 'chaser', pos = [0, 0, -0.45], spirit = { acceleration = 0 } }";
    for barrier in [WALL, UPSTAIRS] {
        assert_eq!(counts("hurt", spirit, barrier, |run| _ = run.wait(0.5)), [1, 0], "{barrier}");
        let ring = |run: &mut Run| _ = run.ring().wait(0.5);
        assert_eq!(counts("defeated", spirit, barrier, ring), [1, 0], "{barrier}");
    }
}

#[test]
fn a_club_and_a_shockwave_hurt_nobody_through_a_wall_or_a_floor() {
    for attack in ["blows = true", "stomp = true"] {
        let oni = format!("{{ kind = 'oni', pos = [0, 0, -0.9], yaw = 180, {attack} }}");
        for barrier in [WALL, UPSTAIRS] {
            let [open, barred] = counts("hurt", &oni, barrier, |run| _ = run.wait(15.0));
            assert!(open > 0 && barred == 0, "{attack} past {barrier}: {open} {barred}");
        }
    }
}

#[test]
fn a_chain_of_bursts_ends_at_a_wall() {
    let pair = "{ kind = 'target', pos = [0, 0, -2], health = { chain = 3 } },
        { kind = 'target', pos = [0, 0, -4], health = { chain = 3 } }";
    let play = |run: &mut Run| {
        run.input.head.pos.y = 1.0;
        run.throw().wait(1.0);
    };
    assert_eq!(counts("burst", pair, &WALL.replace("-0.3", "-3"), play), [2, 1]);
}

#[test]
fn a_spirit_obeys_its_blocked_by() {
    let mut run =
        Run::on_floor(&[WALL, "{ kind = 'chaser', pos = [0, 0, -1.5], blocked_by = 'wall' }"]);
    run.watch(6.0, |run| assert!(run.pos("chaser").z < -0.45, "{}", run.pos("chaser")));
    assert_eq!(run.count("hurt"), 0);
    assert!(run.distance("chaser") < 1.0);
}
