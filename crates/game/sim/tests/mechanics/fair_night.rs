//! The player cannot cheat a night, for example by climbing out of reach or by using the switch.

use std::sync::Arc;

use glam::vec3;
use onigokko_sim::Pose;
use onigokko_sim::night::Stage;

use crate::run::{FLOOR, Run, hand, parse};

fn night(oni: &str, entities: &str) -> Run {
    let text = format!(
        "entity = [{FLOOR}, {{ kind = 'lantern', pos = [6, 0, -3] }}, {{ kind = 'lantern', pos = [-6, 0, -3] }},
            {{ kind = 'oni', count = 0, pos = [0, 0, -5], yaw = 180, blows = true, {oni} }}, {entities}]
        watch = [{{ gather = 0, waves = {{ send = 'oni' }} }}]"
    );
    Run::new(Arc::new(parse(text.as_bytes()).unwrap()), 1)
}

fn stage(run: &Run) -> Stage {
    onigokko_sim::night::progress_and_rules(&run.sim).unwrap().0.stage
}

#[test]
fn a_player_on_a_table_is_struck_and_one_out_of_reach_loses_the_lanterns() {
    for (size, is_struck) in
        [(vec3(3.0, 0.9, 2.0), true), (vec3(2.0, 4.0, 2.0), false), (vec3(7.0, 0.9, 7.0), false)]
    {
        let perch = format!(
            "{{ kind = 'block', size = {size} }}, {{ kind = 'player', pos = [0, {}, 0] }}",
            size.y
        );
        let mut run = night("speed = 1", &perch);
        // The oni's patience alone would take longer.
        run.until(24.0, |run| run.count("lantern_out") > 0);
        assert_eq!(run.count("hurt") > 0, is_struck, "{size}");
        run.until(60.0, |run| stage(run) == Stage::Lost);
    }
}

#[test]
fn pressing_the_switch_twice_starts_the_night_again_and_does_not_clear_a_watch() {
    let mut run = night("speed = 0", "{ kind = 'panel', pos = [0, 1, -1], yaw = 180 }");
    run.until(10.0, |run| !run.all("oni").is_empty());
    let panel = run.pose("panel");
    let heights = (0..60).map(|step| panel.pos.y + step as f32 * 0.005);
    let aims =
        heights.flat_map(|y| [0.0, 0.1, -0.1].map(|x| Pose::new(vec3(x, y, -0.4), 0.0, 0.0)));
    for aim in aims {
        run.input.right = hand(aim);
        if run.throw().is_put_away() {
            break;
        }
    }
    assert!(run.is_put_away() && !run.wait(1.0).throw().is_put_away());
    assert_eq!((stage(run.wait(15.0)), run.all("oni").len()), (Stage::Watch, 1));
    assert_eq!(onigokko_sim::night::progress_and_rules(&run.sim).unwrap().0.score.points, 0);
}

#[test]
fn an_oni_that_returns_is_still_of_its_watch() {
    let mut run = night("speed = 0, health = { hits = 1, linger = 0 }, returns_after = 3", "");
    run.until(10.0, |run| !run.all("oni").is_empty());
    run.input.head.pos.y = 1.0;
    run.throw().until(20.0, |run| stage(run) == Stage::Won);
    run.wait(10.0);
    assert_eq!((run.all("oni").len(), run.count("respawned")), (0, 0));
}

#[test]
fn a_shockwave_runs_up_a_table_and_costs_a_player_on_a_tower_a_lantern() {
    for (height, hurts) in [(0.9, 1), (3.0, 0)] {
        let perch = format!(
            "{{ kind = 'block', size = [2, {height}, 2] }}, {{ kind = 'player', pos = [0, {height}, 0] }}"
        );
        let mut run = night("speed = 0, stomp = true", &perch);
        run.until(10.0, |run| run.count("lantern_out") > 0);
        assert_eq!(run.count("hurt"), hurts);
    }
}

#[test]
fn a_shockwave_that_outlives_its_maker_can_still_be_jumped() {
    let mut run = night("speed = 0, stomp = true, health = { hits = 1, linger = 9 }", "");
    run.until(10.0, |run| run.count("stomped") == 1);
    run.input.head = Pose::new(run.input.head.pos, 0.0, -0.15);
    run.throw().wait(0.9).tap(|input| &mut input.controls.buttons.jump).wait(1.0);
    assert_eq!([run.count("defeated"), run.count("hurt"), run.count("lantern_out")], [1, 0, 0]);
}
