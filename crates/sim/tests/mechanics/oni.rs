use glam::{Vec2, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::math::turn_between;
use onigokko_sim::space::{Body, Shape};

use crate::run::*;

#[test]
fn it_starts_two_metres_ahead_in_a_capsule_that_scales_with_it() {
    let run = Run::built_in("oni");
    let body = |run: &Run| run.sim.world().get::<Body>(run.id("oni")).unwrap();
    at(run.pos("oni"), [0.0, 0.0, -2.0], 0.0);
    assert_eq!((body(&run).shape, body(&run).size), (Shape::Capsule, vec3(1.0, 1.5, 1.0)));
    assert_eq!(body(&Run::on_floor(&["{ kind = 'oni', scale = 2 }"])).size, vec3(2.0, 3.0, 2.0));
}

#[test]
fn it_walks_half_a_metre_a_second_and_stops_its_radius_and_half_a_metre_away_at_any_size() {
    for scale in [0.5, 1.0, 2.0] {
        let mut run = Run::on_floor(&[&format!(
            "{{ kind = 'oni', pos = [0, 0, -4], yaw = 180, scale = {scale} }}"
        )]);
        at(run.wait(2.0).pos("oni"), [0.0, 0.0, -3.0], 0.001);
        assert_eq!(run.state("oni"), State::Walk);
        near(run.sim.world().activity(run.id("oni")).travelled as f32, 1.0, 0.001);
        near(run.wait(6.0).distance("oni"), 0.5 * scale + 0.5, 0.001);
        assert_eq!(run.state("oni"), State::Idle);
    }
}

#[test]
fn it_turns_to_the_head_at_one_turn_a_second() {
    let mut run = Run::on_floor(&["{ kind = 'oni', pos = [0, 0, -9], yaw = 10 }"]);
    facing(run.wait(0.3).yaw("oni"), 10.0 + 108.0, 0.1);
    facing(run.wait(0.3).yaw("oni"), 180.0, 0.1);
    run.input.head.pos = run.pos("oni") + vec3(5.0, 1.6, 0.0);
    facing(run.wait(0.3).yaw("oni"), -90.0, 0.1);
}

#[test]
fn its_feet_stay_on_the_ground_and_it_stays_upright_for_any_height_of_player() {
    for height in [0.9, 2.1] {
        let mut run = Run::built_in("oni");
        run.input.head.pos.y = height;
        run.watch(4.0, |run| {
            assert_eq!((run.pos("oni").y, run.pose("oni").up().y.round()), (0.0, 1.0))
        });
        near(run.pose("oni").forward().y, 0.0, 1e-6);
        near(run.distance("oni"), 1.0, 0.001);
    }
}

#[test]
fn a_swaying_head_does_not_make_it_shuffle() {
    let mut run = Run::built_in("oni");
    let stopped = run.wait(3.0).pos("oni");
    for tick in 0..300 {
        run.input.head.pos.z = (tick as f32 * 0.2).sin() * 0.02;
        assert_eq!((run.tick().pos("oni"), run.state("oni")), (stopped, State::Idle));
    }
}

#[test]
fn it_gives_way_to_a_head_that_comes_at_it_and_does_not_flip() {
    let mut run = Run::built_in("oni");
    run.wait(3.0);
    for _ in 0..200 {
        let before = run.pose("oni").yaw();
        run.input.head.pos.z -= 0.015;
        assert!(run.tick().distance("oni") > 0.5);
        near(turn_between(before, run.pose("oni").yaw()), 0.0, 0.01);
    }
}

fn closest_pair(run: &Run) -> f32 {
    let spots: Vec<Vec2> =
        run.all("oni").into_iter().map(|id| run.sim.world().pose(id).spot()).collect();
    (0..spots.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| spots[a].distance(spots[b]))
        .fold(f32::MAX, f32::min)
}

#[test]
fn many_spawn_at_seeded_places_and_close_in_without_overlapping() {
    let scene =
        scene_of(&[FLOOR, "{ kind = 'oni', pos = [0, 0, -8], count = 60, spread = [14, 14] }"]);
    let [mut run, same, other] = [1, 1, 2].map(|seed| Run::new(scene.clone(), seed));
    assert_eq!((run.all("oni").len(), run.pos("oni")), (60, same.pos("oni")));
    assert_ne!(run.pos("oni"), other.pos("oni"));
    assert!(closest_pair(&run) >= 1.0);
    run.watch(40.0, |run| assert!(closest_pair(run) > 0.97, "{}", closest_pair(run)));
    let spots: Vec<_> =
        run.all("oni").into_iter().map(|id| run.sim.world().pose(id).spot()).collect();
    for spot in &spots {
        let queues = spots
            .iter()
            .any(|other| other.length() < spot.length() && other.distance(*spot) < 1.05);
        assert!(
            spot.length() > 0.99 && (spot.length() < 1.06 || queues),
            "one has stopped short at {spot}"
        );
    }
}

#[test]
fn it_finds_its_way_round_walls_and_the_table() {
    let table =
        ["{ kind = 'block', name = 'in the way', pos = [0, 0.895, -2.5], size = [3, 0.01, 2] }"];
    let trap = [
        "{ kind = 'wall', name = 'in the way', pos = [0, 0, -3], size = [5, 1, 0.02] }",
        "{ kind = 'wall', name = 'in the way', pos = [-2.5, 0, -5], size = [0.02, 1, 4] }",
        "{ kind = 'wall', name = 'in the way', pos = [2.5, 0, -5], size = [0.02, 1, 4] }",
    ];
    for (obstacles, seconds) in [(&table[..], 14.0), (&trap[..], 26.0)] {
        let mut run = Run::on_floor(&[obstacles, &["{ kind = 'oni', pos = [0, 0, -5] }"]].concat());
        run.watch(seconds, |run| {
            for solid in
                run.all("in the way").into_iter().filter_map(|id| run.sim.world().solid(id))
            {
                let outside = ((run.pose("oni").spot() - solid.outline.centre).abs()
                    - solid.outline.half)
                    .max(Vec2::ZERO);
                assert!(outside.length() > 0.48);
            }
        });
        near(run.distance("oni"), 1.0, 0.01);
    }
}

#[test]
fn it_does_not_walk_off_an_edge() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', pos = [0, 0, -6], size = [2, 2, 2] }",
        "{ kind = 'oni', pos = [0, 2, -6] }",
    ]);
    near(run.wait(6.0).pos("oni").y, 2.0, 0.0);
}

#[test]
fn it_takes_the_way_round_that_has_ground_and_climbs_to_a_player_on_a_platform() {
    let ledge = [
        "{ kind = 'block', pos = [0, -1, 0], size = [6, 1, 12] }",
        "{ kind = 'wall', pos = [-1, 0, -3], size = [4, 2, 0.1] }",
        "{ kind = 'oni', pos = [-2, 0, -5] }",
        "{ kind = 'player', pos = [-2, 0, 0] }",
    ];
    let platform = [
        FLOOR,
        "{ kind = 'ramp', pos = [0, 0, -3], size = [2, 1, 3] }",
        "{ kind = 'block', pos = [0, 0, -6.5], size = [2, 1, 4] }",
        "{ kind = 'player', pos = [0, 1, -7] }",
        "{ kind = 'oni', pos = [0, 0, 2] }",
    ];
    for entities in [&ledge[..], &platform[..]] {
        let mut run = Run::new(scene_of(entities), 1);
        near(run.wait(22.0).pos("oni").distance(run.pos("player")), 1.0, 0.01);
    }
}

#[test]
fn a_spawner_keeps_to_the_ground_that_it_stands_on() {
    let mut run = Run::new(
        scene_of(&[
            "{ kind = 'block', pos = [0, -1, 0], size = [7, 1, 7] }",
            "{ kind = 'oni', count = 8, spread = [20, 20] }",
        ]),
        1,
    );
    assert!(run.wait(0.5).all("oni").into_iter().all(|id| run.sim.world().pose(id).pos.y == 0.0));
}
