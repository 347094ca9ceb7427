use onigokko_world::glam::vec3;
use onigokko_world::rules::Progress;
use onigokko_world::{Command, Sim};

use crate::run::*;

const PAD: &str = "{ kind = 'zone', name = 'pad', pos = [0, 0, -2], size = [1, 1, 1] }";

#[test]
fn a_rule_fires_once_unless_it_repeats_and_then_once_for_each_time_that_it_comes_to_hold() {
    let mut run = Run::new(
        &[PAD],
        &[
            "{ name = 'once', when = { event = 'entered', entity = 'pad' } }",
            "{ name = 'event', when = { event = 'entered', entity = 'pad' }, repeat = true }",
            "{ name = 'state', when = { entity = 'player', inside = 'pad' }, repeat = true }",
            "{ name = 'second', when = { event = 'entered', count = 2 } }",
            "{ name = 'clock', when = { after = 2 }, repeat = true }",
        ],
    );
    let entries = run.walk(2.0).walk(-2.0).walk(2.0).ticks_of("entered");
    assert_eq!(entries.len(), 2);
    assert_eq!([run.firings("event"), run.firings("state")], [entries.clone(), entries.clone()]);
    assert_eq!([run.firings("once"), run.firings("second")], [[entries[0]], [entries[1]]]);
    assert_eq!(run.firings("clock"), [180, 360]);
}

#[test]
fn an_event_counts_only_while_the_rest_of_the_condition_holds() {
    let mut run = Run::new(
        &[PAD],
        &["{ name = 'it', when = [{ event = 'jumped' }, { entity = 'player', inside = 'pad' }] }"],
    );
    assert!(run.jump().walk(2.0).firings("it").is_empty());
    assert_eq!(run.jump().firings("it"), run.ticks_of("jumped")[1..]);
}

#[test]
fn a_rule_waits_for_all_that_it_names_whatever_their_order_and_times_itself_from_the_last() {
    let mut run = Run::new(
        &[],
        &[
            "{ name = 'at once', waits_for = 'both' }",
            "{ name = 'both', waits_for = ['a', 'b'], when = { after = 1 } }",
            "{ name = 'a', when = { after = 3 } }",
            "{ name = 'b', when = { at = 0.5 } }",
        ],
    );
    assert_eq!([run.wait(6.0).firings("both"), run.firings("at once")], [[360], [360]]);
}

#[test]
fn a_timer_starts_again_with_each_press() {
    let rules = [
        "{ name = 'press', when = { event = 'jumped' }, repeat = true }",
        "{ name = 'shut', waits_for = 'press', when = { after = 1.5 }, repeat = true }",
    ];
    let mut run = Run::new(&[], &rules);
    let jumps = run.jump().jump().wait(3.0).jump().wait(3.0).ticks_of("jumped");
    assert_eq!(run.firings("shut"), [jumps[1] + 135, jumps[2] + 135]);
}

#[test]
fn throughout_asks_for_an_unbroken_stay_and_a_count_of_none_for_a_quiet_span() {
    let mut run = Run::new(
        &[PAD],
        &[
            "{ name = 'in', when = { event = 'entered' }, repeat = true }",
            "{ name = 'stayed', waits_for = 'in', when = { throughout = [0, 3], entity = 'player', inside = 'pad' } }",
            "{ name = 'quiet', when = { between = [0, 0.3], event = 'entered', count = 0 } }",
            "{ name = 'loud', when = { between = [0, 2], event = 'entered', count = 0 } }",
        ],
    );
    let entries = run.walk(2.0).walk(-2.0).walk(2.0).wait(4.0).ticks_of("entered");
    assert_eq!(
        [run.firings("stayed"), run.firings("quiet"), run.firings("loud")],
        [vec![entries[1] + 270], vec![27], vec![]]
    );
}

#[test]
fn each_of_several_events_in_one_tick_scores_and_removes_its_own_entity() {
    let coin = |x| {
        format!(
            "{{ kind = 'block', name = 'coin', pos = [{x}, 3, -2], size = [0.1, 0.1, 0.1], body = 'dynamic' }}"
        )
    };
    let left = |all| {
        let rule = format!(
            "{{ when = {{ event = 'entered', other = 'coin' }}, repeat = true, then = [{{ remove = 'coin', all = {all} }}, {{ score = 5 }}] }}"
        );
        let mut run = Run::new(&[PAD, &coin(-0.3), &coin(0.3), &coin(9.0)], &[&rule]);
        assert_eq!(run.wait(2.0).game("score"), 10);
        run.poses("coin").len()
    };
    assert_eq!([left(false), left(true)], [1, 0]);
}

#[test]
fn rules_spawn_move_and_unlock_things() {
    let mut run = Run::new(
        &[
            "{ kind = 'block', name = 'gate', pos = [9, 0, 0], patrol = { to = [9, 2, 0], speed = 4, once = true, running = false } }",
            "{ kind = 'block', name = 'flap', pos = [-9, 2, 0], hinge = { axis = [0, 0, 1], anchor = [0.5, 0, 0], locked = true } }",
            "{ kind = 'prop', name = 'flag', count = 0 }",
        ],
        &[
            "{ when = { after = 1 }, then = [{ start = 'gate' }, { unlock = 'flap' }, { spawn = 'flag', pos = [1, 2, 3] }] }",
            "{ when = { entity = 'flap', hinge = { position = { min = 30 } } }, then = { spawn = 'flag', at = 'floor' } }",
        ],
    );
    assert!(run.wait(0.99).poses("flag").is_empty() && run.poses("gate")[0].pos.y == 0.0);
    let flags = Vec::from_iter(run.wait(3.0).poses("flag").iter().map(|pose| pose.pos));
    assert_eq!(
        (flags, run.poses("gate")[0].pos.y),
        (vec![vec3(1.0, 2.0, 3.0), vec3(0.0, -1.0, 0.0)], 2.0)
    );
}

#[test]
fn words_stay_for_their_time_and_a_loop_until_it_is_silenced() {
    let rules = [
        "{ when = { after = 0 }, then = [{ say = 'Hi', seconds = 1 }, { sound = 'a.ogg', loop = true }] }",
        "{ when = { after = 2 }, then = { silence = 'a.ogg' } }",
    ];
    let mut run = Run::new(&[], &rules);
    let mut after = |seconds| {
        (run.wait(seconds).game("says"), run.sim.world().resource::<Progress>().loops.len())
    };
    assert_eq!(
        [after(0.9), after(0.2), after(1.0)],
        [("Hi".into(), 1), (().into(), 1), (().into(), 0)]
    );
}

#[test]
fn the_first_ending_stands_and_only_a_held_press_tries_again() {
    let rules = [
        "{ when = { after = 1 }, then = [{ score = 3 }, { end = 'won' }] }",
        "{ when = { after = 1 }, then = { end = 'lost' } }",
    ];
    let mut run = Run::new(&[], &rules);
    run.input.controls.buttons.select = true;
    assert!(run.wait(1.0).sim.has_just_ended());
    for is_down in [true, false, true, false] {
        run.input.controls.buttons.select = is_down;
        run.wait(if run.sim.tick() == 90 { 3.0 } else { 0.5 });
    }
    assert_eq!((run.walk(2.0).game("phase"), run.ticks_of("ended")), ("won".into(), vec![90]));
    run.input.controls.buttons.select = true;
    assert_eq!((run.wait(1.1).game("phase"), run.game("score")), ("playing".into(), 0.into()));
    assert!(run.poses("player")[0].pos.length() < 0.01);
    assert_eq!(run.wait(1.0).game("phase"), "won");
}

#[test]
fn a_save_a_description_and_a_reset_each_go_on_as_the_run_did() {
    let rules = [
        "{ name = 'in', when = { event = 'entered', count = 2 } }",
        "{ waits_for = 'in', when = { after = 1 }, then = { end = 'won' } }",
    ];
    let mut run = Run::new(&[PAD], &rules);
    run.walk(2.0).walk(-2.0);
    let scene = run.sim.scene().clone();
    let half = run.sim.tick();
    let copies = [run.sim.fork(), Sim::resume(scene, &run.sim.describe()).unwrap()];
    let ended = run.walk(2.0).wait(2.0).ticks_of("ended");
    assert!(ended[0] > half);
    for sim in copies {
        assert_eq!(
            Run { sim, input: run.input.clone(), events: Vec::new() }
                .walk(2.0)
                .wait(2.0)
                .ticks_of("ended"),
            ended
        );
    }

    let before = run.sim.tick();
    let pose = run.poses("player");
    run.input.commands.push(Command::Reset(0));
    assert_eq!(
        run.walk(2.0).walk(-2.0).walk(2.0).wait(2.0).ticks_of("ended")[1],
        before + ended[0]
    );
    assert_eq!(run.poses("player"), pose);
}
