//! Which sound each thing in the world makes.

use glam::Vec3;
use onigokko_sim::activity::{Activity, State};
use onigokko_sim::behaviour::ball::Ball;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::spirit::{Reaction, Spirit};
use onigokko_sim::night::Stage;
use onigokko_sim::{ContactPhase, DT, Event, Id, Pose, Sim};
use onigokko_sound::{Cue, Hum, Humming, Mixer};

/// The height of the oni that the sounds were made for, and the length of its step.
const USUAL_HEIGHT: f32 = 1.5;
const USUAL_STEP: f32 = 0.45;
/// An oni that is this tall roars.
const GIANT: f32 = 2.5;
/// Footsteps from farther off are not worth a voice.
const EARSHOT: f32 = 12.0;
/// The drums reach their height this long into a watch.
const CRESCENDO_SECONDS: f32 = 80.0;

pub struct Soundscape {
    pub mixer: Mixer,
    hums: Vec<Humming>,
}

impl Soundscape {
    pub fn new(mixer: Mixer) -> Self {
        Self { mixer, hums: Vec::new() }
    }

    /// Call it after each tick.
    pub fn hear(&mut self, sim: &Sim) {
        for (cue, at, pitch) in sim.events().iter().filter_map(|&event| cue(event, sim)) {
            self.mixer.play(cue, at, pitch);
        }
        let (world, player) = (sim.world(), sim.world().pose(Id::PLAYER).pos);
        let mut walkers = world.query::<(&Id, &Pose, &Activity, &Follow)>();
        let near = walkers.iter().filter(|(_, pose, activity, _)| {
            activity.last_step != 0.0 && pose.pos.distance_squared(player) < EARSHOT * EARSHOT
        });
        for (&id, &Pose { pos: feet, .. }, activity, _) in near {
            let step = f64::from(USUAL_STEP * bulk(sim, id));
            let before = activity.travelled - f64::from(activity.last_step);
            if (activity.travelled / step) as i64 != (before / step) as i64 {
                self.mixer.play(Cue::Footstep, Some(feet), voice(sim, id));
            }
        }
    }

    /// Call it in each frame.
    pub fn listen(&mut self, sim: &Sim, head: Pose) {
        let world = sim.world();
        let humming = |id: Id, hum, loudness, pitch| Humming {
            id: id.0,
            hum,
            at: world.pose(id).pos,
            loudness,
            pitch,
        };
        let motors = world
            .all::<Car>()
            .into_iter()
            .filter(|&(id, _)| world.activity(id).state == State::Drive)
            .map(|(id, car)| {
                let throttle =
                    (world.activity(id).last_step.abs() / DT / car.speed.max(1e-3)).min(1.0);
                humming(id, Hum::Motor, 0.5 + 0.5 * throttle, 0.8 + 0.3 * throttle)
            });
        let chasers = world
            .all::<Spirit>()
            .into_iter()
            .filter(|(_, it)| it.is_alive() && it.reaction == Reaction::Chase);
        let wails = chasers.map(|(id, _)| {
            humming(
                id,
                Hum::Wail,
                if world.activity(id).state == State::Chase { 1.0 } else { 0.3 },
                1.0,
            )
        });
        self.hums.clear();
        self.hums.extend(motors.chain(wails));
        self.mixer.listen(head.pos, head.rot);
        self.mixer.hums(&self.hums);
        self.mixer.music(intensity(sim));
    }
}

/// The drums build through each watch, and from watch to watch.
fn intensity(sim: &Sim) -> f32 {
    match sim.night() {
        Some((night, rules)) if night.stage == Stage::Watch => {
            let number = if night.is_endless(rules) { 3 } else { night.watch_number(rules) };
            0.15 + 0.15 * number as f32 + 0.4 * (night.age as f32 * DT / CRESCENDO_SECONDS).min(1.0)
        }
        _ => 0.0,
    }
}

fn bulk(sim: &Sim, id: Id) -> f32 {
    sim.blueprint(id).map_or(1.0, |blueprint| blueprint.size.y / USUAL_HEIGHT).max(0.1)
}

/// The big sound low, and no two neighbours sound quite alike.
fn voice(sim: &Sim, id: Id) -> f32 {
    bulk(sim, id).powf(-0.5).clamp(0.6, 1.6) * (0.94 + 0.03 * (id.0 % 5) as f32)
}

fn cue(event: Event, sim: &Sim) -> Option<(Cue, Option<Vec3>, f32)> {
    let world = sim.world();
    let is_giant = |id| bulk(sim, id) * USUAL_HEIGHT >= GIANT;
    let at = |cue, pos| (cue, Some(pos), 1.0);
    let from = |cue, id| at(cue, world.pose(id).pos);
    let voiced =
        |cue, id| (cue, Some(world.pose(id).pos + Vec3::Y * bulk(sim, id)), voice(sim, id));
    let near = |cue| (cue, None, 1.0);
    Some(match event {
        Event::Thrown { id, .. } if world.get::<Ball>(id)?.charge.nature.is_some() => {
            from(Cue::ThrowCharged, id)
        }
        Event::Thrown { id, .. } => from(Cue::Throw, id),
        Event::Empty { .. } => near(Cue::Empty),
        Event::Hit { pos, .. } => at(Cue::Hit, pos),
        Event::Blocked { pos, .. } => at(Cue::Clang, pos),
        Event::Shattered { pos, .. } => at(Cue::Shatter, pos),
        Event::Defeated { id } => world.get::<Follow>(id).map(|_| voiced(Cue::Defeat, id))?,
        Event::Burst { pos, .. } => at(Cue::Burst, pos),
        Event::Blast { pos, .. } => at(Cue::Blast, pos),
        Event::Attack { .. } => near(Cue::Bell),
        Event::WoundUp { id } | Event::Arrived { id } if is_giant(id) => from(Cue::Roar, id),
        Event::WoundUp { id } | Event::Arrived { id } => {
            world.get::<Follow>(id).map(|_| voiced(Cue::Growl, id))?
        }
        Event::Smashed { id, pos } => (Cue::Smash, Some(pos), voice(sim, id)),
        Event::Stomped { pos, .. } => at(Cue::Stomp, pos),
        Event::Hurt { .. } => near(Cue::Hurt),
        Event::Stolen { .. } => near(Cue::Steal),
        Event::LanternOut { id } => from(Cue::LanternOut, id),
        Event::LanternLit { id } => from(Cue::LanternLit, id),
        Event::Caught { pos, .. } => at(Cue::Catch, pos),
        Event::Lent { id, .. } => from(Cue::Lend, id),
        Event::Delivered { id, .. } => from(Cue::Deliver, id),
        Event::Spilled { pos, .. } => at(Cue::Spill, pos),
        Event::Began { stage } => near(match stage {
            Stage::Gathering => Cue::Cleared,
            Stage::Watch => Cue::Gong,
            Stage::Won => Cue::Sunrise,
            Stage::Lost => Cue::Lost,
        }),
        Event::Taught { .. } => near(Cue::Lesson),
        Event::Jumped { .. } => near(Cue::Jump),
        Event::Teleported { .. } => near(Cue::Teleport),
        Event::Pressed { .. } => near(Cue::Click),
        Event::Contact { phase: ContactPhase::Begin, point, .. } => at(Cue::Bump, point),
        Event::Contact { .. } | Event::Respawned { .. } => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use onigokko_sim::{Input, Scene};

    use super::*;

    /// Each ear's energy and the highest peak, in three seconds among `oni`.
    fn heard(oni: &str) -> ([f32; 2], f32) {
        let text = format!(
            "entity = [{{ kind = 'block', pos = [0, -1, 0], size = [40, 1, 40] }}, {{ kind = 'oni', blows = true, {oni} }}]"
        );
        let mut sim =
            Sim::new(Arc::new(Scene::parse("it", text.as_bytes(), &mut |_| Ok(None)).unwrap()), 0);
        let (mut sound, mut frames) = (Soundscape::new(Mixer::offline()), Vec::new());
        sound.mixer.set_volumes(onigokko_sound::Volumes { music: 0.0, ..Default::default() });
        for _ in 0..270 {
            sim.step(&Input::default());
            sound.listen(&sim, sim.world().player().world_from_head());
            sound.hear(&sim);
            frames.extend(sound.mixer.render(DT));
        }
        let peak = frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        ([0, 1].map(|ear| frames.iter().map(|frame| frame[ear].powi(2)).sum()), peak)
    }

    #[test]
    fn an_oni_is_louder_in_the_ear_on_its_side() {
        let (([left, right], _), ([far, near], _)) =
            (heard("pos = [-4, 0, 0]"), heard("pos = [4, 0, 0]"));
        assert!(
            left > 2.0 * right && near > 2.0 * far && right > 0.0,
            "{left} {right}, {far} {near}"
        );
    }

    #[test]
    fn a_mob_that_strikes_all_at_once_does_not_clip() {
        let (_, peak) = heard("count = 40, spread = [9, 9], speed = 3");
        assert!((0.3..1.0).contains(&peak), "{peak}");
    }
}
