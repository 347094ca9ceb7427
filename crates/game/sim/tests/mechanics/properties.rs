//! Invariants that must hold in any scene, tested on seeded random scenes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use onigokko_sim::Hand;
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

use crate::run::*;

struct Dice(Pcg32);

impl Dice {
    fn roll(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() as f32 / u32::MAX as f32)
    }

    /// A convex pen of 3 to 6 thin walls around the origin, counter-clockwise, and its corners.
    fn pen(&mut self, height: f32) -> (Vec<String>, Vec<Vec2>) {
        let sides = self.roll(3.0, 7.0) as usize;
        let radius = self.roll(2.2, 3.0);
        let start = self.roll(0.0, TAU);
        let corners: Vec<_> = (0..sides)
            .map(|side| {
                Vec2::from_angle(start + (side as f32 + self.roll(0.0, 0.3)) * TAU / sides as f32)
                    * radius
            })
            .collect();
        let walls = edges(&corners).map(|(from, to)| {
            let middle = from.midpoint(to);
            let yaw = -(to - from).to_angle().to_degrees();
            let size = [from.distance(to), height, self.roll(0.0, 0.02)];
            format!(
                "{{ kind = 'wall', pos = [{}, 0, {}], yaw = {yaw}, size = {size:?} }}",
                middle.x, middle.y
            )
        });
        (walls.collect(), corners)
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn is_inside(corners: &[Vec2], spot: Vec2) -> bool {
    edges(corners).all(|(from, to)| (to - from).perp_dot(spot - from) > 0.0)
}

fn cases(count: u64) -> impl Iterator<Item = (u64, Dice)> {
    (0..count).map(|seed| (seed, Dice(Pcg32::seed_from_u64(seed))))
}

fn run_of(entities: &[String], seed: u64) -> Run {
    Run::new(scene_of(&entities.iter().map(String::as_str).collect::<Vec<_>>()), seed)
}

#[test]
fn no_wanderer_escapes_a_pen_or_jams_for_good_in_any_crowd() {
    for (seed, mut dice) in cases(16) {
        let (mut entities, corners) = dice.pen(1.0);
        entities.extend([FLOOR.into(), "{ kind = 'player', pos = [20, 0, 0] }".into()]);
        let speed = if seed % 4 == 0 { 40.0 } else { 0.6 };
        // They start in a heap, which is the worst crowd there is.
        for _ in 0..dice.roll(2.0, 14.0) as usize {
            entities.push(format!(
                "{{ kind = 'walker', speed = {speed}, pos = [{}, 0, {}] }}",
                dice.roll(-0.3, 0.3),
                dice.roll(-0.3, 0.3)
            ));
        }
        let mut run = run_of(&entities, seed);
        let walkers = run.all("walker");
        for _ in 0..2 {
            let starts: Vec<_> =
                walkers.iter().map(|&id| run.sim.world().pose(id).spot()).collect();
            let mut roamed = vec![0.0_f32; walkers.len()];
            run.watch(30.0, |run| {
                for ((&id, start), roamed) in walkers.iter().zip(&starts).zip(&mut roamed) {
                    let spot = run.sim.world().pose(id).spot();
                    assert!(is_inside(&corners, spot), "seed {seed}: {id:?} escaped");
                    *roamed = roamed.max(spot.distance(*start));
                }
            });
            assert!(
                roamed.iter().all(|&roamed| roamed > 0.25),
                "seed {seed}: one is jammed: {roamed:?}"
            );
        }
    }
}

#[test]
fn no_player_gets_through_a_wall_or_a_floor() {
    for (seed, mut dice) in cases(24) {
        let (mut entities, corners) = dice.pen(80.0);
        entities.push("{ kind = 'block', pos = [0, -0.001, 0], size = [9, 0.001, 9] }".into());
        entities.push(format!(
            "{{ kind = 'player', speed = {}, pos = [0, {}, 0] }}",
            dice.roll(1.0, 60.0),
            dice.roll(0.0, 70.0)
        ));
        entities
            .push(format!("{{ kind = 'ramp', pos = [1, 0, 0], yaw = {} }}", dice.roll(0.0, 360.0)));
        let mut run = run_of(&entities, seed);
        for _ in 0..60 {
            let controls = &mut run.input.controls;
            controls.walk = vec2(dice.roll(-1.0, 1.0), dice.roll(-1.0, 1.0));
            controls.turn = dice.roll(-1.0, 1.0);
            controls.buttons.jump = dice.roll(0.0, 1.0) > 0.5;
            run.input.head.pos = vec3(dice.roll(-1.0, 1.0), 1.6, dice.roll(-1.0, 1.0));
            run.watch(0.4, |run| {
                assert!(
                    is_inside(&corners, run.pose("player").spot()) && run.pos("player").y >= 0.0,
                    "seed {seed}: {}",
                    run.pos("player")
                )
            });
        }
    }
}

#[test]
fn no_ball_passes_through_an_oni_at_any_speed() {
    for (seed, mut dice) in cases(300) {
        let scale = dice.roll(0.2, 2.0);
        let spot = Vec2::from_angle(dice.roll(0.0, TAU)) * dice.roll(3.0, 6.0);
        let mut run = run_of(
            &[
                FLOOR.into(),
                format!("{{ kind = 'oni', scale = {scale}, pos = [{}, 0, {}] }}", spot.x, spot.y),
            ],
            seed,
        );
        let target = run.pos("oni")
            + vec3(dice.roll(-0.2, 0.2), dice.roll(0.6, 0.9), dice.roll(-0.2, 0.2)) * scale;
        let pose = looking(vec3(0.0, 1.5, 0.0), target);
        let flight = pose.pos.distance(target) / 10_f32.powf(dice.roll(1.4, 4.0));
        run.input.right = Some(Hand {
            pose,
            velocity: ((target - pose.pos) / flight + Vec3::Y * 4.9 * flight) / 1.5,
        });
        assert_eq!(run.throw().wait(0.4).count("hit"), 1, "seed {seed}");
    }
}
