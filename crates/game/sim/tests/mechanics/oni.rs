use glam::{Vec2, vec3};
use onigokko_sim::math::turn_between;
use onigokko_sim::space::{Body, Shape};
use onigokko_sim::{Pose, Sim};

use crate::run::*;

#[test]
fn its_body_is_a_capsule_that_scales_with_it() {
    let run = Run::built_in("oni");
    let body = |run: &Run| run.sim.world().get::<Body>(run.id("oni")).unwrap();
    assert_eq!((body(&run).shape, body(&run).size), (Shape::Capsule, vec3(1.0, 1.5, 1.0)));
    assert_eq!(body(&Run::on_floor(&["{ kind = 'oni', scale = 2 }"])).size, vec3(2.0, 3.0, 2.0));
}

#[test]
fn it_stays_upright_and_its_stride_matches_its_speed_for_any_height_of_player() {
    for height in [0.9, 2.1] {
        let mut run = Run::built_in("oni");
        run.input.head.pos.y = height;
        run.watch(4.0, |run| at(run.pose("oni").up(), [0.0, 1.0, 0.0], 1e-6));
        near(run.sim.world().activity(run.id("oni")).travelled as f32, 1.0, 0.001);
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

const IMP: &str = "kind = 'oni', scale = 0.6, speed = 1";

#[test]
fn a_horde_packs_round_the_player_with_no_overlap_of_five_centimetres() {
    let mut run = Run::on_floor(&[&format!("{{ {IMP}, count = 600, spread = [30, 30] }}")]);
    for _ in 0..40 {
        assert!(closest_pair(run.wait(0.5)) > 0.55, "{}", closest_pair(&run));
    }
    let farthest = run.all("oni").into_iter().map(|id| run.sim.world().pose(id).pos.length());
    assert!(farthest.fold(0.0, f32::max) < 11.0);
}

#[test]
fn one_ball_ripples_through_a_horde_as_far_as_its_chain_reaches_and_the_same_after_a_restore() {
    let chained = format!("{IMP}, health = {{ hits = 1, linger = 0.1, chain = 2 }}");
    let mut run = Run::on_floor(&[
        &format!("{{ {chained}, count = 200, spread = [16, 16] }}"),
        &format!("{{ {chained}, name = 'straggler', pos = [0, 0, -19], follow = {{ gap = 30 }} }}"),
        "{ kind = 'oni', name = 'unchained', pos = [0, 0, 9] }",
    ]);
    run.input.head = Pose::new(run.input.head.pos, 0.0, -0.7);
    run.wait(8.0).input.controls.buttons.select = true;
    run.tick().input.controls.buttons.select = false;
    let mut restored = Sim::restore(run.sim.scene().clone(), &run.sim.save()).unwrap();
    for tick in 0..270 {
        restored.step(&run.input);
        assert_eq!(restored.hash(), run.tick().sim.hash());
        if tick % 7 == 0 {
            restored = Sim::restore(restored.scene().clone(), &restored.save()).unwrap();
        }
    }
    assert_eq!(["oni", "straggler", "unchained"].map(|name| run.all(name).len()), [0, 1, 1]);
}

#[test]
fn it_shoves_a_loose_block_out_of_its_way() {
    let mut run = Run::on_floor(&[
        "{ kind = 'oni', pos = [0, 0, -8], speed = 1 }",
        "{ kind = 'block', name = 'crate', pos = [0, 0, -5], size = [0.8, 0.8, 0.8], body = 'dynamic' }",
    ]);
    assert!(run.wait(4.0).pos("crate").distance(vec3(0.0, 0.0, -5.0)) > 0.5);
    assert!(run.pos("crate").distance(run.pos("oni")) > 0.8);
}
