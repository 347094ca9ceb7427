//! What a skilled player can do: head shots, the belt, parries, ducks, real jumps and catches.

use glam::{Vec3, vec3};
use onigokko_sim::behaviour::health::Health;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::{Quiver, belt_slot};
use onigokko_sim::controls::SWAP;
use onigokko_sim::{Hand, Id, Input, Pose, state};

use crate::run::{Run, hand, looking};

fn against(oni: &str, player: &str) -> Run {
    Run::on_floor(&[
        &format!("{{ kind = 'oni', yaw = 180, {oni} }}"),
        &format!("{{ kind = 'player', {player} }}"),
    ])
}

fn hits(run: &Run) -> f32 {
    run.sim.world().get::<Health>(run.id("oni")).unwrap().hits
}

fn quiver(run: &Run) -> Quiver {
    run.sim.world().get(Id::PLAYER).unwrap()
}

fn ring(run: &mut Run) -> &mut Run {
    run.ring()
}

const STILL: &str = "pos = [0, 0, -5], follow = { speed = 0, knock_speed = 0 }";

#[test]
fn only_a_ball_to_the_head_counts_double() {
    for (height, left) in [(1.125, 8.0), (1.27, 8.0), (0.7, 9.0), (1.45, 9.0)] {
        let mut run = against(&format!("{STILL}, health = {{ hits = 10, head = 2 }}"), "");
        run.input.head = looking(Input::STANDING_HEAD.pos, vec3(0.0, height, -5.0));
        assert_eq!(hits(run.throw().wait(1.0)), left, "{height}");
    }
}

#[test]
fn a_real_throw_is_told_from_a_pointed_one() {
    let mut run = against(STILL, "thrower = { aim_help = 15 }");
    let pose = looking(vec3(0.0, 1.3, -0.3), vec3(0.0, 0.8, -5.0));
    for velocity in [Vec3::ZERO, vec3(0.0, 0.5, -6.0)] {
        run.input.right = Some(Hand { pose, velocity });
        run.wait(0.2).throw().wait(1.0);
    }
    let throws = run
        .events
        .iter()
        .filter(|event| event["type"] == "hit")
        .map(|event| event["throw"].clone());
    assert_eq!(Vec::from_iter(throws), ["pointed", "swung"]);
}

#[test]
fn six_throws_a_second_do_less_harm_than_two() {
    let harm = [1.0 / 6.0, 0.5].map(|seconds| {
        let player = format!("quiver = {{ recovery = 0.4, charged = {:?} }}", ["plain"; 40]);
        let mut run = against(&format!("{STILL}, health = {{ hits = 500 }}"), &player);
        run.input.head = looking(Input::STANDING_HEAD.pos, vec3(0.0, 0.8, -5.0));
        for _ in 0..(5.0 / seconds) as u32 {
            run.throw().wait(seconds - 0.02);
        }
        500.0 - hits(run.wait(1.0))
    });
    assert!(harm[0] < 10.0 && harm[1] == 30.0, "{harm:?}");
}

#[test]
fn a_belt_keeps_ghost_balls_until_they_are_taken() {
    let charged = "charged = ['ghost', 'ghost', 'ghost', 'plain', 'plain', 'crow']";
    let counts = |run: &Run| {
        [Nature::Plain, Nature::Crow, Nature::Ghost].map(|nature| quiver(run).count(nature))
    };

    let mut run = against(STILL, &format!("quiver = {{ {charged} }}"));
    assert_eq!(counts(run.throw()), [1, 1, 3]);
    run.input.right = hand(Pose::new(belt_slot(Input::STANDING_HEAD, Nature::Ghost), 0.0, 0.0));
    assert_eq!(counts(run.tick().tap(|input| &mut input.controls.buttons.grab[1])), [1, 1, 2]);
    run.input.right = None;
    for is_down in [true, false, true, false] {
        run.input.controls.buttons.actions.set(SWAP, is_down);
        run.tick();
    }
    assert_eq!(counts(run.throw()), [1, 0, 2]);
}

const CLUB: &str = "pos = [0, 0, -1], blows = true, health = { hits = 10 }";
const BELL: &str = "bell = { duration = 0.45, rest = 0.8, parry = 3 }";

#[test]
fn a_bell_parries_only_as_the_club_lands() {
    for (delay, player, parries) in [(1.0, BELL, 1), (0.4, BELL, 0), (1.3, BELL, 0), (1.0, "", 0)] {
        let mut run = against(CLUB, player);
        run.until(2.0, |run| run.state("oni") == state::WIND_UP);
        ring(run.wait(delay)).wait(1.5 - delay);
        assert_eq!(
            (run.count("parried"), run.count("hurt"), hits(&run)),
            (parries, 1 - parries, 10.0 - 3.0 * parries as f32)
        );
    }
}

#[test]
fn ringing_twice_a_second_parries_nothing() {
    let mut run = against(CLUB, BELL);
    for _ in 0..16 {
        ring(&mut run).wait(0.48);
    }
    assert_eq!((run.count("attack"), run.count("parried")), (1, 0));
    assert!(run.count("hurt") >= 3);
}

#[test]
fn a_duck_dodges_a_sweep_standing_or_seated_and_no_other_blow() {
    for (eyes, dip, sweep, hurts) in
        [(1.7, 0.25, true, 0), (1.1, 0.25, true, 0), (1.1, 0.1, true, 1), (1.7, 0.5, false, 1)]
    {
        let mut run = against(&format!("pos = [0, 0, -1], blows = {{ sweep = {sweep} }}"), "");
        run.input.head.pos.y = eyes;
        run.wait(0.8).input.head.pos.y = eyes - dip;
        assert_eq!(
            (run.wait(0.8).count("hurt"), run.count("ducked")),
            (hurts, 1 - hurts),
            "{eyes} {dip}"
        );
    }
}

#[test]
fn a_real_jump_clears_a_shockwave_and_standing_up_early_does_not() {
    for (early, hurts) in [(0.25, 0), (1.1, 1)] {
        let mut run = against(&format!("{STILL}, stomp = true"), "");
        run.until(3.0, |run| run.count("stomped") == 1);
        run.wait(5.0 / 4.0 - early).input.head.pos.y += 0.2;
        assert_eq!(run.wait(early + 0.1).count("hurt"), hurts);
    }
}

#[test]
fn a_fireball_burns_unless_it_is_dodged_or_caught_and_then_fells_its_hurler() {
    let hurled = || {
        let mut run = against(&format!("{STILL}, hurl = true, health = {{ hits = 9 }}"), "");
        run.until(3.0, |run| run.count("hurled") == 1);
        run
    };
    assert_eq!(hurled().wait(2.0).count("hurt"), 1);
    let mut run = hurled();
    run.input.controls.walk.x = 1.0;
    assert_eq!(run.wait(2.0).count("hurt"), 0);

    let target = vec3(0.0, 0.9, -5.0);
    for (right, catches) in [
        (None, 1),
        (hand(looking(vec3(0.1, 1.35, -0.4), target)), 1),
        (hand(looking(vec3(0.7, 0.9, 0.0), target)), 0),
    ] {
        let mut run = hurled();
        run.input.head = looking(Input::STANDING_HEAD.pos, target);
        run.input.right = right;
        run.input.controls.buttons.select = true;
        run.wait(1.5).input.controls.buttons.select = false;
        let counts =
            ["fireball_caught", "defeated", "hurt"].map(|event| run.wait(0.4).count(event));
        assert_eq!(counts, [catches, catches, 1 - catches]);
    }
}

#[test]
fn an_edge_stops_the_player_and_no_ball() {
    let mut run = Run::on_floor(&[
        "{ kind = 'edge', pos = [0, 0, -1], size = [9, 8, 0.3] }",
        "{ kind = 'target', pos = [0, 0.8, -4] }",
    ]);
    run.input.controls.walk.y = 1.0;
    assert!(run.wait(2.0).pos("player").z > -0.7);
    assert_eq!(run.throw().wait(1.0).count("hit"), 1);
}
