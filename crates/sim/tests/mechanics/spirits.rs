use glam::{Vec2, Vec3Swizzles, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::math::{heading, lift, turn_between};
use onigokko_sim::{Event, Id};

use crate::run::*;

fn lone(kind: &str, tuning: &str) -> Run {
    Run::on_floor(&[&format!(
        "{{ kind = '{kind}', name = 'it', pos = [0, 0, -6], spirit = {{ {tuning} }} }}"
    )])
}

fn spirit(run: &Run, id: Id) -> Spirit {
    run.sim.world().get(id).unwrap()
}

fn hurts(run: &Run) -> usize {
    run.count(|event| matches!(event, Event::Hurt { .. }))
}

#[test]
fn each_reacts_and_calms_at_its_own_distances_along_the_floor() {
    for (kind, reacting, within, beyond) in
        [("chaser", State::Chase, 3.0, 3.3), ("scared", State::Flee, 2.0, 2.3)]
    {
        let mut run = lone(kind, "acceleration = 0");
        for (distance, state) in [
            (within + 0.01, State::Wander),
            (within - 0.01, reacting),
            (beyond - 0.01, reacting),
            (beyond + 0.01, State::Wander),
        ] {
            run.input.head.pos.z = distance - 6.0;
            assert_eq!(run.wait(0.1).state("it"), state, "{kind} at {distance}");
        }
    }
}

#[test]
fn each_reaches_its_reacting_speed_toward_or_away_from_the_player() {
    for (kind, velocity) in [("chaser", 3.0), ("scared", -1.5)] {
        let mut run = lone(kind, "pen_depth = 40, react_within = 20, react_path_weight = 0");
        at(lift(spirit(run.wait(1.0), Id(3)).velocity, 0.0), [0.0, 0.0, velocity], 0.01);
    }
}

#[test]
fn they_keep_to_the_pen_and_to_their_limits_as_the_player_walks_through_it() {
    let mut run = Run::built_in("spirits");
    let limits = [("chaser", 3.0, 8.0), ("scared", 1.5, 2.5)]
        .map(|(name, speed, acceleration)| (run.all(name), speed, acceleration));
    let mut hardest = [0.0_f32; 2];
    for tick in 0..90 * 120 {
        let (time, world) = (tick as f32 / 90.0, run.sim.world());
        let before = limits.clone().map(|(ids, ..)| {
            ids.iter().map(|&id| world.get::<Spirit>(id).unwrap().velocity).collect::<Vec<_>>()
        });
        run.input.head.pos = vec3((time * 0.7).sin() * 2.0, 1.6, -4.0 + (time * 0.23).cos() * 4.0);
        run.tick();
        for (((ids, speed, _), before), hardest) in limits.iter().zip(before).zip(&mut hardest) {
            for (&id, before) in ids.iter().zip(before) {
                let (pose, velocity) = (run.sim.world().pose(id), spirit(&run, id).velocity);
                assert!((pose.spot() - Vec2::new(0.0, -6.0)).abs().max_element() <= 2.0001);
                assert!(velocity.length() <= speed + 1e-3);
                assert!(
                    velocity.length() < 0.1
                        || heading(pose.yaw()).dot(velocity.normalize()) > 0.999
                );
                *hardest = hardest.max(velocity.distance(before) * 90.0);
            }
        }
        assert!(run.pose("player").spot().distance(run.head().spot()) < 0.7);
    }
    near(hardest[0], limits[0].2, 0.01);
    near(hardest[1], limits[1].2, 0.01);
}

#[test]
fn wandering_is_at_a_metre_a_second_and_keeps_near_the_path() {
    let off_path = |kind, tuning| {
        let (mut run, mut off, mut travelled) = (lone(kind, tuning), 0, 0.0);
        run.watch(120.0, |run| {
            off += u32::from(
                ((run.pose("it").spot() - Vec2::new(0.0, -6.0)).abs().max_element() - 1.0).abs()
                    > 0.5,
            );
            travelled += spirit(run, Id(3)).velocity.length() / 90.0;
        });
        near(travelled / 120.0, 0.975, 0.026);
        off as f32 / (120.0 * 90.0)
    };
    for kind in ["chaser", "scared"] {
        let (with, without) = (off_path(kind, ""), off_path(kind, "wander_path_weight = 0"));
        assert!(with < 0.3 && with < without * 0.6, "{kind}: {with} against {without}");
    }
}

#[test]
fn the_goals_have_their_weights() {
    for (kind, expected) in [("chaser", [1.0, 0.6, 1.0, 0.1]), ("scared", [1.0, 0.3, 1.0, 0.4])] {
        let (mut run, mut weights) = (lone(kind, ""), [0.0_f32; 4]);
        for z in [0.0, -5.0, 0.0, -7.7] {
            run.input.head.pos.z = z;
            run.watch(10.0, |run| {
                let goals = spirit(run, Id(3)).goals;
                let (first, goal) = if run.state("it") == State::Wander {
                    (0, goals.wander)
                } else {
                    (2, goals.react)
                };
                weights[first] = weights[first].max(goal.length());
                weights[first + 1] = weights[first + 1].max(goals.keep_to_path.length());
            });
        }
        weights
            .into_iter()
            .zip(expected)
            .for_each(|(weight, expected)| near(weight, expected, 1e-4));
    }
}

#[test]
fn they_hover_a_metre_above_what_is_below_and_bob_eased() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', pos = [0, 0, -6], size = [5, 0.4, 5] }",
        "{ kind = 'chaser', pos = [0, 0, -6] }",
    ]);
    let mut heights = Vec::new();
    run.watch(5.0, |run| heights.push(run.pos("chaser").y));
    let top = (0..216).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
    for (later, height) in [(0, 1.5), (6, 1.4985), (54, 1.4), (108, 1.3), (216, 1.5)] {
        near(heights[top + later], height, 0.002);
    }
}

#[test]
fn an_attack_lasts_half_a_second_and_reaches_half_a_metre() {
    for (delay, distance, state) in
        [(0.45, 0.49, State::Dying), (0.55, 0.49, State::Chase), (0.1, 0.51, State::Chase)]
    {
        let mut run = lone("chaser", "acceleration = 0");
        run.tap(|input| &mut input.controls.buttons.attack).wait(delay - 2.0 / 90.0);
        run.input.head.pos.z = distance - 6.0;
        assert_eq!(run.tick().state("it"), state);
        assert_eq!(hurts(&run), usize::from(delay > 0.5));
    }
}

#[test]
fn a_slain_spirit_spins_twice_flies_level_and_away_easing_out_and_bursts() {
    for by_ball in [false, true] {
        let mut run = lone("scared", "acceleration = 0");
        run.input.head = looking(
            vec3(0.0, 1.6, if by_ball { -2.0 } else { -5.6 }),
            run.pos("it") + vec3(0.0, 0.17, 0.0),
        );
        (run.input.controls.buttons.attack, run.input.controls.buttons.throw) = (!by_ball, by_ball);
        if by_ball {
            run.tick().input.controls.buttons.throw = false;
        }
        run.until(1.0, |run| run.state("it") == State::Dying);

        let (start, mut last, mut spun, mut strides) =
            (run.pose("it"), run.pose("it"), 0.0, Vec::new());
        run.watch(0.4, |run| {
            spun += turn_between(last.yaw(), run.pose("it").yaw()).to_degrees();
            strides.push(last.spot().distance(run.pos("it").xz()));
            last = run.pose("it");
        });
        near(spun, 720.0, 0.1);
        at(last.pos - start.pos, [0.0, 0.0, -1.5], 0.002);
        assert!(strides.is_sorted_by(|a, b| a > b));
        assert!(
            run.tick().all("it").is_empty()
                && matches!(run.events.last(), Some(Event::Burst { .. }))
        );
    }
}

#[test]
fn spirits_hurt_at_most_once_a_second_in_all() {
    let mut run = Run::on_floor(&["{ kind = 'chaser', count = 4, spread = [3, 3] }"]);
    run.until(3.0, |run| hurts(run) == 1);
    assert_eq!((hurts(run.wait(0.99)), hurts(run.wait(4.5))), (1, 6));
}
