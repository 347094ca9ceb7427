//! How the toy car looks and sounds as it drives: its wheels, lean, skid marks and engine.

use glam::{Vec2, Vec3};
use onigokko_engine::audio::LoopSound;
use onigokko_engine::present::{Effect, Effects, Moment, Presenter, Soundscape, Styles};
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::momentum::Momentum;
use onigokko_sim::behaviour::stunt::Stunt;
use onigokko_sim::scene::Color;
use onigokko_sim::{DT, Id, Sim, state};

use super::cues;

/// The body's lean at the tyres' full grip, in radians: outward in a bend, and back as it speeds up.
const FULL_LEAN: Vec2 = Vec2::new(0.16, 0.09);
/// A skidding car leaves one length of tyre mark in this many ticks.
const TICKS_PER_SKID_MARK: u64 = 3;
/// The left rear tyre's position and a tyre's width, as fractions of the car's size.
const REAR_TYRE: Vec3 = Vec3::new(-0.41, 0.02, 0.3);
const TYRE_WIDTH: f32 = 0.14;
/// Added to a car's id to make the id of its skidding loop, which no entity's id can equal.
const SKID_LOOP_FLAG: u32 = 1 << 31;

pub struct Cars;

impl Presenter for Cars {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        let mut cars = moment.sim.world().query::<(&Id, &Car, Option<&Momentum>)>();
        for (&id, car, momentum) in cars.iter() {
            let style = styles.of(id);
            style.steering = car.steering;
            // A driver's hand often points at the car, and the highlight for grabbing would wash it
            // out. The line to the car still shows that it can be taken.
            if matches!(moment.sim.world().activity(id).state, state::DRIVE | state::FALLING) {
                style.glow = 0.0;
            }
            style.lean = momentum.map_or(Vec2::ZERO, |momentum| -momentum.load * FULL_LEAN);
        }
    }

    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        for (id, momentum) in sim.world().all::<Momentum>() {
            if momentum.is_skidding && sim.tick().is_multiple_of(TICKS_PER_SKID_MARK) {
                add_skid_marks(sim, id, effects);
            }
        }
        for Stunt { pos, .. } in sim.events().of() {
            let color = Color::GOLD;
            effects.add(Effect::Sparks {
                centre: pos,
                color,
                radius: 0.2,
                count: 20,
                flashes: false,
            });
        }
    }

    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Stunt { pos, .. } in sim.events().of() {
            sound.play(cues::LEND, Some(pos), 1.5);
        }
    }

    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        let world = sim.world();
        for (id, car) in world.all::<Car>() {
            let at = world.pose(id).pos;
            let momentum = world.get::<Momentum>(id);
            if let Some((loudness, pitch)) = engine_note(sim, id, car, momentum) {
                sound.loops.push(LoopSound { id: id.0, cue: cues::MOTOR, at, loudness, pitch });
            }
            if momentum.is_some_and(|momentum| momentum.is_skidding) {
                let id = id.0 | SKID_LOOP_FLAG;
                sound.loops.push(LoopSound { id, cue: cues::SKID, at, loudness: 1.0, pitch: 1.0 });
            }
        }
    }
}

/// The loudness and the pitch of a car's engine, or `None` while it is silent.
///
/// With momentum, the pitch follows the speed and the loudness follows the throttle. The engine races
/// in the air, where nothing holds the wheels back.
fn engine_note(sim: &Sim, id: Id, car: Car, momentum: Option<Momentum>) -> Option<(f32, f32)> {
    let activity = sim.world().activity(id);
    let speed_fraction = (activity.last_step.abs() / DT / car.speed.max(1e-3)).min(1.0);
    match (activity.state, momentum.map(|momentum| momentum.throttle.abs())) {
        (state::DRIVE, None) => Some((0.5 + 0.5 * speed_fraction, 0.8 + 0.3 * speed_fraction)),
        (state::DRIVE, Some(throttle)) => {
            Some((0.4 + 0.6 * throttle, 0.7 + 0.8 * speed_fraction + 0.15 * throttle))
        }
        (state::FALLING, Some(throttle)) if throttle > 0.0 => Some((throttle, 1.0 + throttle)),
        _ => None,
    }
}

/// Marks the ground that a car's rear tyres have slid over since its last marks.
fn add_skid_marks(sim: &Sim, id: Id, effects: &mut Effects) {
    let Some(prefab) = sim.prefab(id) else { return };
    let pose = sim.world().pose(id);
    let slide = sim.world().velocity(id) * DT * TICKS_PER_SKID_MARK as f32;
    for side in [1.0, -1.0] {
        let to = pose.transform(REAR_TYRE * Vec3::new(side, 1.0, 1.0) * prefab.size);
        effects.add(Effect::Streak { from: to - slide, to, width: prefab.size.x * TYRE_WIDTH });
    }
}
