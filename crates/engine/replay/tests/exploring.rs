//! The explorer finds faults in a game's own code, through the public API alone.

use onigokko_replay::Script;
use onigokko_replay::explore::{Explorer, Finding};
use onigokko_world::*;

const KICK: Action = Action { name: "kick", controllers: "other_a", gamepad: "B", keyboard: "E" };
const FLOOR: &[u8] =
    b"may_fall = true\nentity = [{ kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] }]";

/// A game with one fault. It either panics at a kick, or counts its kicks where no snapshot saves them.
struct Faulty<const PANICS: bool>;

#[derive(Default)]
struct UnsavedKicks(u32);

impl<const PANICS: bool> Game for Faulty<PANICS> {
    const ID: &str = "faulty";
    const RULES: u32 = 1;

    fn register(game: &mut Registry) {
        game.resource::<u32>("kicks").action(KICK);
    }

    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        if tick.intent.pressed.actions.has(KICK) {
            assert!(!PANICS, "the leg came off");
            tick.world.cache::<UnsavedKicks>().0 += 1;
        }
        let kicks = tick.world.cache::<UnsavedKicks>().0;
        *tick.world.resource_mut::<u32>() = kicks;
    }
}

fn first_finding<G: Game>() -> Finding {
    let game = Registry::of::<G>();
    let scene = Scene::parse_with("floor", FLOOR, &mut |_| Ok(None), &game).unwrap();
    let start = Sim::new(scene.into(), 0);
    let script =
        Script::parse_with("it", b"seconds = 60", &mut |_| Err("one scene".into()), &game).unwrap();
    let mut explorer = Explorer::new(&script, &start, 0, &|work| work()).unwrap();
    for _ in 0..100 {
        if explorer.finding_count() == 0 {
            explorer.play_a_round();
        }
    }
    explorer.findings(&|| true).remove(0)
}

#[test]
fn a_panic_is_a_finding_of_one_step() {
    let finding = first_finding::<Faulty<true>>();
    assert_eq!(finding.description, "it panicked: the leg came off");
    assert!(finding.step_count == 1 && finding.text.contains("kick = true"), "{}", finding.text);
}

#[test]
fn state_that_no_snapshot_saves_is_a_finding() {
    let finding = first_finding::<Faulty<false>>();
    assert_eq!(finding.description, "a restored snapshot played differently from the original");
    assert!(finding.text.contains("kick = true"), "{}", finding.text);
}
