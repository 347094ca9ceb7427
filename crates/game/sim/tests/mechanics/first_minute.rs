//! A newcomer has time to find the controls in each built-in night.

use onigokko_sim::Command;

use crate::run::Run;

const NIGHTS: [&str; 3] = ["shrine", "terraces", "bridge"];

#[test]
fn the_first_oni_waits_and_the_first_prompt_hits_it_without_aiming() {
    for night in NIGHTS {
        let mut run = Run::built_in(night);
        let start = run.wait(3.0).pos("novice");
        run.wait(25.0);
        assert!(run.pos("novice").distance(start) < 0.01, "{night}");
        assert_eq!([run.count("arrived"), run.count("wound_up")], [1, 0], "{night}");

        assert_eq!(run.throw().wait(1.0).count("hit"), 1, "{night}");
    }
}

#[test]
fn nothing_is_lost_in_the_first_thirty_seconds_even_once_the_fight_has_begun() {
    for night in NIGHTS {
        let mut run = Run::built_in(night);
        run.wait(2.0).throw().wait(27.9);
        assert!(run.count("hurt") > 0, "{night}");
        assert_eq!(run.count("lantern_out"), 0, "{night}");
        run.until(20.0, |run| run.count("lantern_out") > 0);
    }
}

#[test]
fn lessons_can_be_turned_off_and_a_known_one_is_not_shown_again() {
    let lessons_with = |commands: &[Command]| {
        let mut run = Run::built_in("shrine");
        run.input.commands.extend_from_slice(commands);
        run.wait(3.0).throw().wait(25.0);
        let lessons = run.events.iter().filter_map(|event| event["lesson"].as_str());
        (Vec::from_iter(lessons.map(String::from)), run.sim.world().player().known_lessons)
    };
    let (first_night, known) = lessons_with(&[]);
    assert_eq!(first_night[..2], ["throw", "head"]);

    let (second_night, _) = lessons_with(&[Command::KnownLessons(known)]);
    assert!(
        second_night.iter().all(|lesson| !first_night[..2].contains(lesson)),
        "{second_night:?}"
    );
    assert_eq!(lessons_with(&[Command::ShowLessons(false)]).0, [""; 0]);
}
