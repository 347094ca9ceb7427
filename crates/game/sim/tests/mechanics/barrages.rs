//! The chiefs' own attacks: a fissure, an icefall, and a fan of fireballs.

use glam::{Vec2, vec2};

use crate::run::Run;

fn attacked_with(attack: &str) -> Run {
    Run::on_floor(&[&format!(
        "{{ kind = 'oni', pos = [0, 0, -5], yaw = 180, speed = 0, {attack} }}"
    )])
}

/// Whether a player who walks with the stick at `stick` for `seconds`, starting 0.3 s after the
/// warning, is hurt.
fn is_hurt(attack: &str, stick: Vec2, seconds: f32) -> bool {
    let mut run = attacked_with(attack);
    run.until(5.0, |run| run.count("wound_up") == 1);
    run.wait(0.3).input.controls.walk = stick;
    run.wait(seconds).input.controls.walk = Vec2::ZERO;
    assert!(run.wait(4.0 - seconds).count("erupted") >= 3);
    run.count("hurt") > 0
}

#[test]
fn a_step_to_the_side_escapes_a_fissure_and_a_step_back_does_not() {
    let fissure = "barrage = { pattern = 'fissure' }";
    assert!(is_hurt(fissure, Vec2::ZERO, 0.0));
    assert!(is_hurt(fissure, vec2(0.0, -1.0), 0.5));
    assert!(!is_hurt(fissure, vec2(1.0, 0.0), 0.5));
}

#[test]
fn only_moving_on_escapes_an_icefall() {
    let icefall = "barrage = { pattern = 'icefall', count = 3, interval = 0.9 }";
    assert!(is_hurt(icefall, vec2(1.0, 0.0), 0.5));
    assert!(!is_hurt(icefall, vec2(1.0, 0.0), 3.0));
}

#[test]
fn defeating_the_attacker_ends_its_barrage() {
    let mut run = attacked_with("barrage = true, health = { hits = 1, linger = 5 }");
    run.until(5.0, |run| run.count("wound_up") == 1);
    run.input.head.pos.y = 1.0;
    run.throw().wait(4.0);
    assert_eq!([run.count("defeated"), run.count("erupted"), run.count("hurt")], [1, 0, 0]);
}

#[test]
fn one_fireball_of_a_fan_is_aimed_at_the_player() {
    for count in [1, 4, 5] {
        let mut run =
            attacked_with(&format!("hurl = {{ count = {count}, apart = 16, every = 9 }}"));
        run.until(9.0, |run| run.count("hurled") > 0);
        assert_eq!([run.wait(3.0).count("hurled"), run.count("hurt")], [count, 1]);
    }
}
