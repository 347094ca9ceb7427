//! Random play with both hands.

use glam::{Vec2, Vec3, vec3};
use onigokko_sim::player::hands::Grab;
use onigokko_sim::{Hand, Pose, Random, Sim};

use crate::run::Run;

#[test]
fn flailing_hands_put_nothing_through_the_floor_and_a_restored_run_agrees() {
    let mut grabs = 0;
    for seed in 0..6 {
        let mut run = Run::built_in("workshop");
        let mut random = Random::new(seed);
        let mut goals = [Pose::IDENTITY; 2];
        let mut restored_run = None::<Sim>;
        for tick in 0..1800 {
            if tick % 20 == 0 {
                let side = tick / 20 % 2;
                let place =
                    vec3(random.within(1.0), random.range(0.0..1.6), random.range(-1.1..0.2));
                goals[side] = Pose::new(place, random.within(2.0), random.within(1.5));
                run.input.controls.buttons.grab[side] = random.within(1.0) > -0.2;
                run.input.controls.walk = Vec2::new(random.within(0.5), random.within(0.5));
                run.input.controls.turn = random.within(0.63);
            }
            for (hand, goal) in [&mut run.input.left, &mut run.input.right].into_iter().zip(goals) {
                *hand = Some(Hand {
                    pose: hand.map_or(goal, |hand| hand.pose.lerp(goal, 0.15)),
                    velocity: Vec3::ZERO,
                });
            }
            if let Some(sim) = &mut restored_run {
                sim.step(&run.input);
            }
            let world = run.tick().sim.world();
            for (id, _) in world.all::<Grab>() {
                let solid = world.solid(id).unwrap();
                assert!(
                    solid.top > -0.03 || solid.outline.centre.length() > 55.0,
                    "seed {seed}: {solid:?}"
                );
            }
            assert!(world.player().world_from_play.pos.y < 1.0, "seed {seed}");
            if tick == 900 {
                restored_run = Sim::restore(run.sim.scene().clone(), &run.sim.save()).ok();
            }
        }
        assert_eq!(restored_run.unwrap().hash(), run.sim.hash());
        grabs += run.count("grabbed");
    }
    assert!(grabs > 20, "{grabs}");
}
