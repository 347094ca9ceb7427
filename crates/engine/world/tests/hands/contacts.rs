//! Which touches are reported, and with what impulse.

use onigokko_world::glam::Vec2;
use serde_json::Value;

use crate::run::*;

fn beginnings(run: &Run) -> Vec<&Value> {
    Vec::from_iter(
        run.events.iter().filter(|event| event["type"] == "contact" && event["phase"] == "begin"),
    )
}

#[track_caller]
fn assert_impulse(contact: &Value, expected: f64) {
    let impulse = contact["impulse"].as_f64().unwrap();
    assert!((impulse / expected - 1.0).abs() < 0.1, "{impulse} is not near {expected}");
}

#[test]
fn walking_straight_into_anything_is_one_contact_with_the_walkers_momentum() {
    for obstacle in [
        "size = [4, 2, 0.1]",
        "size = [0.5, 2, 0.5], shape = 'cylinder'",
        "parts = { points = [[-2, 0, 0], [2, 0, 0], [-2, 2, 0], [2, 2, 0], [0, 0, -1]] }",
    ] {
        let wall = format!("{{ kind = 'wall', pos = [0, 0, -3], {obstacle} }}");
        let mut run = Run::new(&[&wall, "{ kind = 'player', told_of = ['wall', 'block'] }"]);
        run.input.controls.walk = Vec2::Y;
        run.wait(3.0);

        assert_eq!(beginnings(&run).len(), 1, "{obstacle}");
        // The player weighs 85 kg, and walks at 2 m/s.
        assert_impulse(beginnings(&run)[0], 85.0 * 2.0);
    }
}

#[test]
fn a_falling_body_reports_its_own_momentum_and_so_does_what_it_hits() {
    for (mass, height, bounce) in
        [(0.2, 1.0, 0.0), (5.0, 1.03, 0.0), (300.0, 2.5, 0.0), (5.0, 1.5, 0.6)]
    {
        let plate = "{ kind = 'block', pos = [3, 0, 0], size = [1, 0.1, 1], told_of = ['block'] }";
        let ball = format!(
            "{{ kind = 'block', pos = [3, {}, 0], size = [0.2, 1, 1], shape = 'ball', body = 'dynamic', mass = {mass}, bounce = {bounce}, told_of = ['block'] }}",
            height + 0.1
        );
        let mut run = Run::new(&[plate, &ball]);
        run.wait(0.8);

        assert_eq!(beginnings(&run).len(), 2, "{mass} kg");
        for contact in beginnings(&run) {
            assert_impulse(contact, mass * (2.0_f64 * 9.81 * height).sqrt() * (1.0 + bounce));
        }
    }
}

#[test]
fn resting_on_the_floor_is_not_a_contact() {
    let mut run =
        Run::new(&["{ kind = 'block', pos = [3, 0, 0], body = 'dynamic', told_of = ['block'] }"]);
    assert_eq!(run.wait(2.0).count("contact"), 0);
}
