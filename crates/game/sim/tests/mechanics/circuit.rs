//! The time trial.

use glam::{Vec2, vec2};
use onigokko_sim::controls::RECALL;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::race::Race;
use onigokko_sim::{DT, ticks};

use crate::run::{Run, near};

/// The corners of the road, in the order that a lap meets them.
const CORNERS: [Vec2; 6] = [
    vec2(-1.4, -1.0),
    vec2(-1.4, -1.95),
    vec2(1.4, -1.95),
    vec2(1.4, -2.88),
    vec2(0.0, -2.88),
    vec2(0.0, -1.0),
];

/// Steers along the road, one corner after another.
#[derive(Default)]
struct Driver {
    next_corner: usize,
}

impl Driver {
    /// Drives until the race has `laps` finished laps, and returns the time of the last.
    fn finish(&mut self, run: &mut Run, laps: usize, throttle: f32) -> f32 {
        for _ in 0..ticks(40.0) {
            run.input.controls.game_stick = vec2(self.steering(run), throttle);
            if run.tick().count("lap") == laps {
                return race(run).last_lap_ticks.unwrap() as f32 * DT;
            }
        }
        panic!("the car is at {}, on its way to corner {}", run.pos("car"), self.next_corner);
    }

    /// Steers for the point 0.35 m along the road.
    fn steering(&mut self, run: &Run) -> f32 {
        let car = run.pose("car");
        let corner = CORNERS[self.next_corner];
        let previous = CORNERS[(self.next_corner + CORNERS.len() - 1) % CORNERS.len()];
        let along = (corner - previous).normalize();
        let distance_left = (corner - car.spot()).dot(along);
        if distance_left < 0.33 {
            self.next_corner = (self.next_corner + 1) % CORNERS.len();
        }
        let goal = corner - along * (distance_left - 0.35);
        (-2.5 * turn_between(car.yaw(), yaw_of(goal - car.spot()))).clamp(-1.0, 1.0)
    }
}

fn race(run: &Run) -> &Race {
    run.sim.world().resource()
}

#[test]
fn laps_are_timed_and_only_a_faster_one_replaces_the_ghost() {
    let mut run = Run::built_in("circuit");
    let mut driver = Driver::default();
    let times = [(1, 0.5), (2, 0.7), (3, 0.4)]
        .map(|(lap, throttle)| driver.finish(&mut run, lap, throttle));
    assert!(times[1] < times[0] && times[0] < times[2], "{times:?}");

    let laps = run.events.iter().filter(|event| event["type"] == "lap");
    assert_eq!(Vec::from_iter(laps.map(|lap| lap["best"] == true)), [true, true, false]);
    near(race(&run).best.as_ref().unwrap().ticks as f32 * DT, times[1], 1e-4);
    assert_eq!([run.count("passed"), run.count("respawned")], [3 * 6 + 1, 0]);
}

#[test]
fn crossing_the_line_back_and_forth_is_no_lap_and_a_recall_abandons_one() {
    let mut run = Run::built_in("circuit");
    for throttle in [0.5, -0.8, 0.5, -0.8, 0.5] {
        run.input.controls.game_stick = vec2(0.0, throttle);
        run.wait(1.0);
    }
    assert!(run.count("lap") == 0 && race(&run).lap.is_some());

    run.input.controls.game_stick = Vec2::ZERO;
    run.input.controls.buttons.actions.set(RECALL, true);
    assert!(race(run.wait(0.1)).lap.is_none());
}
