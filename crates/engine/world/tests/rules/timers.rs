//! Rules with `every` and `until`, and spawning with a velocity.

use onigokko_world::glam::vec3;

use crate::run::*;

#[test]
fn a_timer_runs_from_the_rule_that_it_waits_for_until_the_rule_that_stops_it() {
    let mut run = Run::new(
        &[],
        &[
            "{ name = 'start', when = { after = 1 } }",
            "{ name = 'stop', when = { after = 3.2 } }",
            "{ name = 'pitch', waits_for = 'start', every = 0.5, until = 'stop' }",
        ],
    );
    let firings = run.wait(6.0).firings("pitch");
    assert!(firings.len() >= 4 && firings.windows(2).all(|pair| pair[1] - pair[0] == 45));
    assert!((90..=135).contains(&firings[0]), "{firings:?}");
    assert_eq!(firings.last(), Some(&270));
}

#[test]
fn a_timer_with_a_condition_runs_only_while_that_holds() {
    let pad = "{ kind = 'zone', name = 'pad', pos = [0, 0, -2], size = [1, 1, 1] }";
    let rule = "{ name = 'hum', every = 0.1, when = { entity = 'player', inside = 'pad' } }";
    let mut run = Run::new(&[pad], &[rule]);
    assert!(run.wait(1.0).firings("hum").is_empty());

    let on_arrival = run.walk(2.0).firings("hum").len();
    assert_eq!(run.wait(1.0).firings("hum").len(), on_arrival + 10);
    let on_leaving = run.walk(3.0).firings("hum").len();
    assert_eq!(run.wait(1.0).firings("hum").len(), on_leaving);
}

#[test]
fn until_names_a_rule_that_exists_and_a_timer_is_at_least_a_tick() {
    let error = |rule: &str| load(&scene(&[], &[rule]), &[]).err().unwrap();
    assert!(error("{ name = 'a', every = 1, until = 'b' }").contains("top.toml:3:"));
    assert!(error("{ name = 'a', every = 0 }").contains("shorter than a tick"));
}

#[test]
fn a_spawn_flies_off_in_the_frame_of_its_place() {
    let machine = "{ kind = 'group', name = 'machine', pos = [5, 10, 0], yaw = 90 }";
    let ball = "{ kind = 'block', name = 'ball', count = 0, shape = 'ball', size = [0.1, 0.1, 0.1], \
        body = 'dynamic' }";
    let rule = "{ when = { after = 0.5 }, then = { spawn = 'ball', at = 'machine', \
        velocity = [0, 4.905, -8] } }";
    let place = Run::new(&[machine, ball], &[rule]).wait(1.5).poses("ball")[0].pos;
    assert!(place.distance(vec3(-3.0, 10.0, 0.0)) < 0.5, "{place}");
}

#[test]
fn a_spawn_with_seconds_is_removed_after_them() {
    let drop = "{ kind = 'group', name = 'drop', count = 0 }";
    let mut run = Run::new(&[drop], &["{ every = 0.1, then = { spawn = 'drop', seconds = 1 } }"]);
    assert_eq!(run.wait(5.0).poses("drop").len(), 10);
    assert_eq!(run.ticks_of("removed")[0] - run.ticks_of("spawned")[0], 90);
}
