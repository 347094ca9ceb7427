//! Moving platforms.

use crate::run::*;

#[test]
fn a_platform_carries_the_player_an_oni_and_a_loose_thing_up_and_across_and_back() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', name = 'lift', size = [4, 0.2, 4], patrol = { to = [4, 3, 0], speed = 1 } }",
        "{ kind = 'player', pos = [0, 0.2, 1] }",
        "{ kind = 'oni', pos = [0, 0.2, 0] }",
        "{ kind = 'block', name = 'box', pos = [1.3, 0.2, -1.3], size = [0.3, 0.3, 0.3], body = 'dynamic' }",
    ]);
    let names = ["player", "oni", "box"];
    let starts = names.map(|name| run.pos(name));
    for lift in [[3.2, 2.4, 0.0], [1.6, 1.2, 0.0]] {
        at(run.wait(4.0).pos("lift"), lift, 0.03);
        for (name, start) in names.into_iter().zip(starts) {
            at(
                run.pos(name) - run.pos("lift"),
                start.into(),
                if name == "box" { 0.5 } else { 0.06 },
            );
        }
    }
}

#[test]
fn a_platform_turns_back_before_it_presses_anything_through_a_floor_or_a_roof() {
    for under in [
        "{ kind = 'player', name = 'it', pos = [9, 0, 0] }",
        "{ kind = 'oni', name = 'it', pos = [9, 0, 0], speed = 0 }",
        "{ kind = 'block', name = 'it', pos = [9, 0, 0], size = [0.3, 0.3, 0.3], body = 'dynamic' }",
    ] {
        let lift = "{ kind = 'block', name = 'lift', pos = [9, 3, 0], size = [2, 0.2, 2], patrol = { to = [9, 0, 0], speed = 2 } }";
        let mut run = Run::on_floor(&[lift, under]);
        let mut lowest = 3.0_f32;
        run.watch(6.0, |run| {
            at(run.pos("it"), [9.0, 0.0, 0.0], 0.01);
            lowest = lowest.min(run.pos("lift").y);
        });
        near(lowest, run.sim.height(run.id("it")) + 0.04, 0.04);
    }
    let mut run = Run::on_floor(&[
        "{ kind = 'block', size = [2, 0.2, 2], patrol = { to = [0, 5, 0], speed = 2 } }",
        "{ kind = 'block', pos = [0, 4, 0], size = [4, 0.1, 4] }",
        "{ kind = 'player', pos = [0, 0.2, 0] }",
    ]);
    run.watch(6.0, |run| {
        assert!((0.19..2.31).contains(&run.pos("player").y), "{}", run.pos("player"))
    });
}

#[test]
fn a_platform_does_not_carry_an_oni_through_a_wall() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', pos = [9, 0, 0], size = [3, 0.1, 3], patrol = { to = [15, 0, 0], speed = 3, once = true } }",
        "{ kind = 'block', pos = [12, 0.8, 0], size = [0.05, 2, 8] }",
        "{ kind = 'oni', name = 'it', pos = [9, 0.1, 0], speed = 0 }",
    ]);
    run.watch(3.0, |run| assert!(run.pos("it").x < 11.5, "{}", run.pos("it")));
    assert!(run.pos("it").x > 11.3);
}
