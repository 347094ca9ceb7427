//! Checks that scripts, traces and recordings work for another game that uses only the public API.

use std::num::NonZeroU64;

use onigokko_replay::recording::{Recorder, beginning};
use onigokko_replay::script::{SceneChoice, ScriptWriter};
use onigokko_replay::{Checker, Recording, Script, Trace};
use onigokko_world::glam::Vec3;
use onigokko_world::scene::{Kind, Knob, Tune, Unit};
use onigokko_world::space::{Category, Mask};
use onigokko_world::*;
use serde::{Deserialize, Serialize};

const KICK: Action = Action { name: "kick", controllers: "other_a", gamepad: "B", keyboard: "E" };
const SCENE: &str = "entity = [
    { kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] },
    { kind = 'block', name = 'box', count = 0, body = 'dynamic' },
    { kind = 'sign', kicker = { power = 900 } },
]";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Kicker {
    power: f32,
    kicks: u32,
}

impl Tune for Kicker {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("power", Unit::Plain, &mut self.power)]
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Score(u32);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Kicked {
    id: Id,
    by: Id,
}

/// The test game. With `MORE`, it first registers one extra item of every sort.
struct Kicking<const MORE: bool>;

impl<const MORE: bool> Game for Kicking<MORE> {
    const ID: &str = "kicking";
    const RULES: u32 = 1;

    fn register(game: &mut Registry) {
        if MORE {
            game.runtime_component::<u8>("extra");
            game.resource::<u16>("extra")
                .event::<()>("extra")
                .action(Action { name: "extra", ..KICK });
            game.category("extra", Category::custom(0))
                .state(activity::State::new("extra"), "idle");
            game.masks.dynamic = game.masks.dynamic.with(&[Category::custom(0)]);
            game.kind("extra", player::kind)
                .unlisted_kind("spark", || Kind::solid(Category::WALL, [1.0; 3]));
        }
        game.component::<Kicker>("kicker").traced();
        game.resource::<Score>("score").event::<Kicked>("kicked").action(KICK);
        game.status("score", StatusValues::Count, |world, _| {
            Some(world.resource::<Score>().0.into())
        });
    }

    /// Each kick despawns whatever is ahead, spawns a box there, and pushes the box.
    fn step(tick: &mut Tick<'_>) {
        for (by, kicker) in tick.world.all::<Kicker>() {
            if tick.intent.pressed.actions.has(KICK) {
                let ahead = tick.world.cast_ray(
                    Vec3::new(0.0, 0.5, -1.0),
                    Vec3::new(0.0, 0.5, -20.0),
                    Mask::ALL,
                );
                if let Some(hit) = ahead {
                    tick.world.despawn(hit.id);
                }

                let pose = Pose::new(Vec3::NEG_Z * 2.0, 0.0, 0.0);
                let id = tick.spawn(tick.scene.find("box").unwrap(), pose);
                tick.world.push(id, Vec3::NEG_Z * kicker.power, pose.pos + Vec3::Y * 0.5);
                tick.world.update(by, |kicker: &mut Kicker| kicker.kicks += 1);
                tick.world.resource_mut::<Score>().0 += 10;
                tick.events.push(Kicked { id, by });
            }
        }
        physics::step(tick);
    }
}

fn start<G: Game>() -> Sim {
    let scene = Scene::parse_with("it", SCENE.as_bytes(), &mut |_| Ok(None), &Registry::of::<G>());
    Sim::new(scene.unwrap().into(), 0)
}

fn script(sim: &Sim, expect: &str) -> Script {
    let text = format!(
        "seconds = 2\ninput = [{{ kick = true }}, {{ at = 0.9, kick = false }}, {{ at = 1, kick = true }}]\n{expect}"
    );
    Script::parse_with("it", text.as_bytes(), &mut |_| unreachable!(), &sim.scene().registry)
        .unwrap()
}

fn failures(mut sim: Sim, script: &Script) -> Vec<String> {
    let mut checker = Checker::new(script, &sim).unwrap();
    while sim.tick() < script.last_tick(0) {
        sim.step(&script.inputs.at(sim.tick()));
        checker.observe(&sim, &mut |_, _| unreachable!());
    }
    checker.failures.into_iter().map(|failure| failure.actual).collect()
}

#[test]
fn what_a_game_registers_can_be_expected_and_can_fail() {
    let expect = |[events, boxes, score, kicks]: [u32; 4]| {
        let text = format!(
            "expect = [{{ event = 'kicked', entity = 'box', count = {events} }}, {{ entity = 'box', count = {boxes}, distance = {{ min = 2.1 }} }},
            {{ game.score = {score} }}, {{ entity = 'sign', kicker.kicks = {kicks} }}]"
        );
        let sim = start::<Kicking<false>>();
        let script = script(&sim, &text);
        failures(sim, &script)
    };
    assert_eq!(expect([2, 1, 20, 2]), [""; 0]);
    assert_eq!(expect([1, 2, 0, 1]), ["2", "1", "20", "2 (id 3)"]);
}

#[test]
fn it_is_traced_recorded_and_written_as_a_script_that_passes() {
    let mut sim = start::<Kicking<false>>();
    let inputs = script(&sim, "").inputs;
    let mut lines = Vec::new();
    let mut bytes = beginning(&sim);
    let mut recorder = Recorder::default();
    let mut writer = ScriptWriter::new(&sim);
    let mut trace = Trace::new(&mut lines, NonZeroU64::MAX);
    for tick in 0..180 {
        let input = inputs.at(tick);
        recorder.input(&input);
        sim.step(&input);
        recorder.outcome(&sim);
        writer.tick(&input, &sim);
        trace.tick(&sim).unwrap();
        if tick % 45 == 44 {
            recorder.drain_into(&mut bytes);
        }
    }
    trace.finish(&sim).unwrap();
    let line = String::from_utf8(lines).unwrap();
    for part in [
        r#""kicker":{"power":900.0,"kicks":2}"#,
        r#"{"type":"kicked","id":4,"by":3}"#,
        r#""game":{"score":20}"#,
    ] {
        assert!(line.contains(part), "{line}");
    }

    let recording = Recording::parse_with(&bytes, &sim.scene().registry).unwrap();
    assert!((0..180).all(|tick| recording.inputs.at(tick) == inputs.at(tick)));
    let choice = SceneChoice::self_contained(&sim.scene().origin);
    let text = writer.finish(&sim, &[choice], None).unwrap();
    let again =
        Script::parse_with("it", text.as_bytes(), &mut |_| unreachable!(), &sim.scene().registry);
    assert_eq!(failures(recording.start(), &again.unwrap()), [""; 0]);
}

#[test]
fn registering_more_changes_no_hash_and_no_save() {
    let mut less = start::<Kicking<false>>();
    let mut more = start::<Kicking<true>>();
    let inputs = script(&less, "").inputs;
    for tick in 0..120 {
        more = Sim::restore(more.scene().clone(), &less.save()).unwrap();
        less.step(&inputs.at(tick));
        more.step(&inputs.at(tick));
        assert_eq!((less.hash(), less.quick_hash()), (more.hash(), more.quick_hash()));
    }
    let resumed = Sim::resume(more.scene().clone(), &less.describe()).unwrap();
    assert_eq!(resumed.world().resource::<Score>().0, 20);
}

#[test]
#[should_panic = "own_game::Score is not registered"]
fn an_unregistered_component_is_an_error() {
    struct Careless;
    impl Game for Careless {
        const ID: &str = "careless";
        const RULES: u32 = 1;

        fn register(game: &mut Registry) {
            game.component::<Kicker>("kicker");
        }

        fn step(tick: &mut Tick<'_>) {
            tick.world.set(Id::PLAYER, Score(1));
        }
    }
    start::<Careless>().step(&Input::default());
}
