use glam::{Vec2, Vec3Swizzles, vec3};
use onigokko_sim::Id;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::controls::ATTACK;
use onigokko_sim::math::{heading, turn_between};
use onigokko_sim::state;

use crate::run::*;

fn lone(kind: &str, tuning: &str) -> Run {
    Run::on_floor(&[&format!(
        "{{ kind = '{kind}', name = 'it', pos = [0, 0, -6], spirit = {{ {tuning} }} }}"
    )])
}

fn spirit(run: &Run, id: Id) -> Spirit {
    run.sim.world().get(id).unwrap()
}

#[test]
fn they_keep_to_the_pen_and_to_their_limits_as_the_player_walks_through_it() {
    let mut run = Run::built_in("spirits");
    let limits = [("chaser", 3.0, 8.0), ("scared", 1.5, 2.5)]
        .map(|(name, speed, acceleration)| (run.all(name), speed, acceleration));
    let mut hardest = [0.0_f32; 2];
    for tick in 0..90 * 120 {
        let time = tick as f32 / 90.0;
        let world = run.sim.world();
        let before = limits.clone().map(|(ids, ..)| {
            ids.iter().map(|&id| world.get::<Spirit>(id).unwrap().velocity).collect::<Vec<_>>()
        });
        run.input.head.pos = vec3((time * 0.7).sin() * 2.0, 1.6, -4.0 + (time * 0.23).cos() * 4.0);
        run.tick();
        for (((ids, speed, _), before), hardest) in limits.iter().zip(before).zip(&mut hardest) {
            for (&id, before) in ids.iter().zip(before) {
                let pose = run.sim.world().pose(id);
                let velocity = spirit(&run, id).velocity;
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
        let mut run = lone(kind, tuning);
        let mut off = 0;
        let mut travelled = 0.0;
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
        let with = off_path(kind, "");
        let without = off_path(kind, "wander_path_weight = 0");
        assert!(with < 0.3 && with < without * 0.6, "{kind}: {with} against {without}");
    }
}

#[test]
fn the_goals_have_their_weights() {
    for (kind, expected) in [("chaser", [1.0, 0.6, 1.0, 0.1]), ("scared", [1.0, 0.3, 1.0, 0.4])] {
        let mut run = lone(kind, "");
        let mut weights = [0.0_f32; 4];
        for z in [0.0, -5.0, 0.0, -7.7] {
            run.input.head.pos.z = z;
            run.watch(10.0, |run| {
                let goals = spirit(run, Id(3)).goals;
                let (first, goal) = if run.state("it") == state::WANDER {
                    (0, goals.wander)
                } else {
                    (2, goals.react)
                };
                weights[first] = weights[first].max(goal.length());
                weights[first + 1] = weights[first + 1].max(goals.keep_to_path.length());
            });
        }
        for (weight, expected) in weights.into_iter().zip(expected) {
            near(weight, expected, 1e-4);
        }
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
fn a_slain_spirit_spins_twice_flies_level_and_away_easing_out_and_bursts() {
    for by_ball in [false, true] {
        let mut run = lone("scared", "acceleration = 0");
        run.input.head = looking(
            vec3(0.0, 1.6, if by_ball { -2.0 } else { -5.6 }),
            run.pos("it") + vec3(0.0, 0.17, 0.0),
        );
        run.input.controls.buttons.actions.set(ATTACK, !by_ball);
        run.input.controls.buttons.select = by_ball;
        if by_ball {
            run.tick().input.controls.buttons.select = false;
        }
        run.until(1.0, |run| run.state("it") == state::DYING);

        let start = run.pose("it");
        let mut last = run.pose("it");
        let mut spun = 0.0;
        let mut strides = Vec::new();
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
                && run.events.last().is_some_and(|event| event["type"] == "burst")
        );
    }
}
