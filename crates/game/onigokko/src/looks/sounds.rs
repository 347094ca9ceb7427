//! Which sound each thing in the world makes.

use glam::Vec3;
use onigokko_engine::audio::{Cue, LoopSound};
use onigokko_engine::present::{Presenter, Soundscape};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::ball::{Ball, Hit};
use onigokko_sim::behaviour::bell::{Attack, Muffled};
use onigokko_sim::behaviour::blows::{Ducked, Parried, Smashed, WoundUp};
use onigokko_sim::behaviour::burst::Burst;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Spilled};
use onigokko_sim::behaviour::flame::{LanternLit, LanternOut};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::hurl::{FireballBurst, FireballCaught, Hurled};
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::{Blast, Reaction, Spirit};
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::behaviour::thrower::{Empty, Swapped, Thrown};
use onigokko_sim::night::{
    self, Arrived, Began, CharmTaken, Enraged, Readied, Stage, Stolen, Taught,
};
use onigokko_sim::{DT, Id, Pose, Sim, state};

use super::cues;

/// The height of the oni that the sounds were made for, and the length of its step.
const USUAL_HEIGHT: f32 = 1.5;
const USUAL_STEP: f32 = 0.45;
/// An oni that is this tall roars.
const GIANT: f32 = 2.5;
/// Footsteps from farther off are not worth a voice.
const EARSHOT: f32 = 12.0;
/// The drums reach their height this long into a watch.
const CRESCENDO_SECONDS: f32 = 80.0;

pub struct Sounds;

impl Presenter for Sounds {
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        answer_events(sim, sound);
        let (world, player) = (sim.world(), sim.world().pose(Id::PLAYER).pos);
        let mut walkers = world.query::<(&Id, &Pose, &Activity, &Follow)>();
        let near = walkers.iter().filter(|(_, pose, activity, _)| {
            activity.last_step != 0.0 && pose.pos.distance_squared(player) < EARSHOT * EARSHOT
        });
        for (&id, &Pose { pos: feet, .. }, activity, _) in near {
            let step = f64::from(USUAL_STEP * bulk(sim, id));
            let before = activity.travelled - f64::from(activity.last_step);
            if (activity.travelled / step) as i64 != (before / step) as i64 {
                sound.play(cues::FOOTSTEP, Some(feet), voice(sim, id));
            }
        }
    }

    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        let world = sim.world();
        let looping = |id: Id, cue, loudness, pitch| LoopSound {
            id: id.0,
            cue,
            at: world.pose(id).pos,
            loudness,
            pitch,
        };
        let motors = world
            .all::<Car>()
            .into_iter()
            .filter(|&(id, _)| world.activity(id).state == state::DRIVE)
            .map(|(id, car)| {
                let throttle =
                    (world.activity(id).last_step.abs() / DT / car.speed.max(1e-3)).min(1.0);
                looping(id, cues::MOTOR, 0.5 + 0.5 * throttle, 0.8 + 0.3 * throttle)
            });
        let chasers = world
            .all::<Spirit>()
            .into_iter()
            .filter(|(_, it)| it.is_alive() && it.reaction == Reaction::Chase);
        let wails = chasers.map(|(id, _)| {
            looping(
                id,
                cues::WAIL,
                if world.activity(id).state == state::CHASE { 1.0 } else { 0.3 },
                1.0,
            )
        });
        sound.loops.extend(motors.chain(wails));
        sound.intensity = intensity(sim);
        sound.piece = night::of(sim).and_then(|(_, rules)| rules.theme).map_or(0, |it| it as usize);
    }
}

/// The drums build through each watch, and from watch to watch.
fn intensity(sim: &Sim) -> f32 {
    match night::of(sim) {
        Some((night, rules)) if night.stage == Stage::Watch => {
            let number = if night.is_endless(rules) { 3 } else { night.watch_number(rules) };
            0.15 + 0.15 * number as f32 + 0.4 * (night.age as f32 * DT / CRESCENDO_SECONDS).min(1.0)
        }
        _ => 0.0,
    }
}

fn bulk(sim: &Sim, id: Id) -> f32 {
    sim.prefab(id).map_or(1.0, |prefab| prefab.size.y / USUAL_HEIGHT).max(0.1)
}

/// The big sound low, and no two neighbours sound quite alike.
fn voice(sim: &Sim, id: Id) -> f32 {
    bulk(sim, id).powf(-0.5).clamp(0.6, 1.6) * (0.94 + 0.03 * (id.0 % 5) as f32)
}

fn answer_events(sim: &Sim, sound: &mut Soundscape) {
    let (world, events) = (sim.world(), sim.events());
    let mut at = |cue: Cue, pos: Vec3| sound.play(cue, Some(pos), 1.0);
    let pos = |id| world.pose(id).pos;
    for Thrown { id, .. } in events.of() {
        let is_charged = world.get::<Ball>(id).is_some_and(|ball| ball.charge.nature.is_some());
        at(if is_charged { cues::THROW_CHARGED } else { cues::THROW }, pos(id));
    }
    events.of().for_each(|it: Hit| at(cues::HIT, it.pos));
    events.of::<Hit>().filter(|it| it.head).for_each(|it| at(cues::HEAD_SHOT, it.pos));
    events.of().for_each(|Parried { id }| at(cues::PARRY, pos(id)));
    events.of().for_each(|Ducked { id }| at(cues::FIREBALL, pos(id)));
    events.of().for_each(|it: Hurled| at(cues::FIREBALL, pos(it.id)));
    events.of().for_each(|it: FireballBurst| at(cues::BURST, it.pos));
    events.of().for_each(|it: Enraged| at(cues::ROAR, pos(it.id)));
    events.of().for_each(|Readied { id }| at(cues::READY, pos(id)));
    events.of().for_each(|it: Blocked| at(cues::CLANG, it.pos));
    events.of().for_each(|it: Shattered| at(cues::SHATTER, it.pos));
    events.of().for_each(|it: Burst| at(cues::BURST, it.pos));
    events.of().for_each(|it: Blast| at(cues::BLAST, it.pos));
    events.of().for_each(|it: Stomped| at(cues::STOMP, it.pos));
    events.of().for_each(|it: Caught| at(cues::CATCH, it.pos));
    events.of().for_each(|it: Spilled| at(cues::SPILL, it.pos));
    events.of().for_each(|it: LanternOut| at(cues::LANTERN_OUT, pos(it.id)));
    events.of().for_each(|it: LanternLit| at(cues::LANTERN_LIT, pos(it.id)));
    events.of().for_each(|it: Lent| at(cues::LEND, pos(it.id)));
    events.of().for_each(|it: Delivered| at(cues::DELIVER, pos(it.id)));

    let mut near = |cue| sound.play(cue, None, 1.0);
    events.of().for_each(|_: Empty| near(cues::EMPTY));
    events.of().for_each(|_: Muffled| near(cues::EMPTY));
    events.of().for_each(|_: Swapped| near(cues::LEND));
    events.of().for_each(|_: FireballCaught| near(cues::CATCH));
    events.of().for_each(|_: CharmTaken| near(cues::CHARM));
    events.of().for_each(|_: Attack| near(cues::BELL));
    events.of().for_each(|_: Stolen| near(cues::STEAL));
    events.of().for_each(|_: Taught| near(cues::LESSON));
    for Began { stage } in events.of() {
        near(match stage {
            Stage::Gathering => cues::CLEARED,
            Stage::Watch => cues::GONG,
            Stage::Won => cues::SUNRISE,
            Stage::Lost => cues::LOST,
        });
    }

    events.of().for_each(|Smashed { id, pos }| sound.play(cues::SMASH, Some(pos), voice(sim, id)));
    let threats = events.of().map(|WoundUp { id }| id).chain(events.of().map(|Arrived { id }| id));
    let defeats = events.of().map(|Defeated { id }| (id, cues::DEFEAT));
    for (id, cue) in threats.map(|id| (id, cues::GROWL)).chain(defeats) {
        if cue == cues::GROWL && bulk(sim, id) * USUAL_HEIGHT >= GIANT {
            sound.play(cues::ROAR, Some(pos(id)), 1.0);
        } else if world.get::<Follow>(id).is_some() {
            sound.play(cue, Some(pos(id) + Vec3::Y * bulk(sim, id)), voice(sim, id));
        }
    }
}
