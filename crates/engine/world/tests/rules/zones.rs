use crate::run::*;

const PAD: &str = "{ kind = 'zone', name = 'pad', pos = [0, 0, -3], size = [1, 1, 1] }";

#[test]
fn the_player_walks_through_a_zone_and_it_reports_once_each_way() {
    let mut run = Run::new(&[PAD], &[]);
    run.walk(6.0);
    assert!(run.poses("player")[0].pos.z < -5.9);
    let seen = Vec::from_iter(
        run.events
            .iter()
            .map(|event| format!("{} {} {}", event["type"], event["id"], event["other"])),
    );
    assert_eq!(seen, ["\"entered\" 3 1", "\"exited\" 3 1"]);
}

#[test]
fn what_rests_on_a_thin_zone_stays_in_it_and_what_only_touches_one_never_enters() {
    for (zone, entries) in
        [("size = [2, 0.01, 2]", 1), ("pos = [5, 0.6, 0]", 0), ("pos = [5.75, 0, 0]", 0)]
    {
        let pos = if zone.contains("pos") { "" } else { "pos = [5, 0, 0]," };
        let zone = format!("{{ kind = 'zone', {pos} {zone} }}");
        let mut run = Run::new(
            &[
                &zone,
                "{ kind = 'block', pos = [5, 0, 0], size = [0.5, 0.5, 0.5], body = 'dynamic' }",
            ],
            &[],
        );
        run.wait(5.0);
        assert_eq!(
            (run.ticks_of("entered").len(), run.ticks_of("exited").len()),
            (entries, 0),
            "{zone}"
        );
    }
}

#[test]
fn a_small_fast_thing_does_not_slip_through_a_thin_zone() {
    for height in 0..20 {
        let hoop = format!(
            "{{ kind = 'zone', pos = [5, {}, 0], size = [1, 0.005, 1] }}",
            3.0 + height as f32 * 0.013
        );
        let mut run = Run::new(
            &[
                &hoop,
                "{ kind = 'block', pos = [5, 25, 0], size = [0.04, 0.04, 0.04], body = 'dynamic' }",
            ],
            &[],
        );
        assert_eq!(run.wait(2.2).ticks_of("entered").len(), 1, "{hoop}");
    }
}

#[test]
fn a_ball_shaped_zone_has_no_corners() {
    let entries = |shape| {
        let zone =
            format!("{{ kind = 'zone', shape = '{shape}', pos = [5, 0, 0], size = [2, 2, 2] }}");
        let low =
            "{ kind = 'block', pos = [5.85, 0, 0], size = [0.1, 0.1, 0.1], body = 'dynamic' }";
        Run::new(&[&zone, low], &[]).wait(0.5).ticks_of("entered").len()
    };
    assert_eq!([entries("cylinder"), entries("ball")], [1, 0]);
}

#[test]
fn what_a_rule_removes_leaves_its_zone_under_its_own_name() {
    let mut run = Run::new(
        &[PAD, "{ kind = 'block', name = 'crate', pos = [0, 0, -3], body = 'dynamic' }"],
        &[
            "{ name = 'gone', when = { event = 'exited', other = 'crate' } }",
            "{ when = { after = 1 }, then = { remove = 'crate' } }",
        ],
    );
    assert_eq!(run.wait(2.0).firings("gone"), [90]);
}
