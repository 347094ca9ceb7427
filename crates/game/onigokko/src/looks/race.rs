//! Shows a time trial: the ghost of the best lap, the next checkpoint, and the times.

use std::f32::consts::PI;
use std::fmt::{self, Display};

use glam::{Quat, Vec3};
use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{GOLD, PAPER, linear};
use onigokko_engine::present::{
    Effect, Effects, FlatShape, Frame, Presenter, Soundscape, TextStyle,
};
use onigokko_sim::race::{self, Checkpoint, Lap, Passed, Race};
use onigokko_sim::scene::Color;
use onigokko_sim::{Pose, Sim, TICKS_PER_SECOND, Track};

use super::cues;
use super::scoreboard::boards_facing_viewer;

/// The length of the ghost's model, in metres.
const GHOST_LENGTH: f32 = 0.3;

pub struct TimeTrial;

impl Presenter for TimeTrial {
    fn draw(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let Some(race) = Race::of(sim.world(), sim.scene()) else { return };
        // An earlier run may hold the record, or this one.
        let bests = [race.best.as_ref(), frame.viewer.best_track.as_deref()];
        let best = bests.into_iter().flatten().min_by_key(|track| track.ticks);

        if let Some((best, lap)) = best.zip(race.lap.as_ref()) {
            draw_ghost(frame, best, lap);
        }
        mark_next_checkpoints(frame, race);
        draw_times(frame, race, best);
    }

    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        for lap in sim.events().of::<Lap>().filter(|lap| lap.best) {
            effects.add(Effect::sparks(sim.world().pose(lap.id).pos, Color::GOLD, 0.4, 48));
        }
    }

    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Passed { id } in sim.events().of() {
            sound.play(cues::CATCH, Some(sim.world().pose(id).pos), 1.0);
        }
        for Lap { id, best, .. } in sim.events().of() {
            let cue = if best { cues::DELIVER } else { cues::LEND };
            sound.play(cue, Some(sim.world().pose(id).pos), 1.0);
        }
    }
}

/// Draws a pale car where the `best` lap's was after as long as the current `lap` has taken.
fn draw_ghost(frame: &mut Frame<'_>, best: &Track, lap: &Track) {
    let sim = frame.moment.sim;
    let Some(car) = race::racer(sim.world()).and_then(|id| sim.prefab(id)) else { return };
    // A track's first tick is its time zero.
    let Some(pose) = best.pose_at(frame.moment.seconds(lap.ticks - 1)) else { return };
    // An entity faces −Z, and a model faces +Z.
    let pose = Pose { rot: pose.rot * Quat::from_rotation_y(PI), ..pose };
    let ghost = frame.prop("ghost_car").at(pose, car.size.z / GHOST_LENGTH);
    frame.list.instances.push(ghost);
}

/// Draws a bobbing arrow above each checkpoint that the car may pass next.
fn mark_next_checkpoints(frame: &mut Frame<'_>, race: &Race) {
    const SIZE: f32 = 0.035;
    let moment = frame.moment;
    let world = moment.sim.world();
    let next = race.next_number(world);
    for (id, Checkpoint(number)) in moment.all_shown() {
        if Some(number) != next {
            continue;
        }
        let height = moment.sim.height(id) + 0.12 + 0.015 * (moment.clock() * 5.0).sin();
        let tip = moment.pose(id).pos + Vec3::Y * height;
        let across = Vec3::Y.cross(tip - moment.head.pos).normalize_or(Vec3::X) * SIZE;
        let top = tip + Vec3::Y * SIZE * 2.0;
        frame.lines.triangle([tip, top + across, top - across], linear(Color::GOLD).extend(1.0));
    }
}

/// Writes the current, the last and the best lap's times on the scene's boards.
fn draw_times(frame: &mut Frame<'_>, race: &Race, best: Option<&Track>) {
    let messages = frame.messages();
    let text = |x, y, text: &dyn Display, size, color| {
        let text = frame.ui.bold(pos2(x, y), text, TextStyle::sized(size), color);
        FlatShape::from(text.fitted(if x == 0.0 { 620.0 } else { 300.0 }))
    };
    // The running time changes only ten times a second, since each new text must be laid out.
    let heading = match &race.lap {
        Some(lap) => text(0.0, -85.0, &time(Some(lap.ticks), 1), 120.0, GOLD),
        None => text(0.0, -85.0, &messages.get("race-start"), 72.0, GOLD),
    };
    let shapes = [
        heading,
        text(-165.0, 40.0, &messages.get("race-last"), 52.0, PAPER),
        text(-165.0, 115.0, &time(race.last_lap_ticks, 2), 72.0, PAPER),
        text(165.0, 40.0, &messages.get("race-best"), 52.0, PAPER),
        text(165.0, 115.0, &time(best.map(|track| track.ticks), 2), 72.0, GOLD),
    ];
    for sheet in boards_facing_viewer(frame.moment) {
        frame.ui.add(sheet, &shapes);
    }
}

/// A number of ticks as seconds with this many `decimals`, or a dash if there is no time.
fn time(ticks: Option<u32>, decimals: usize) -> impl Display {
    fmt::from_fn(move |out| match ticks {
        Some(ticks) => write!(out, "{:.decimals$}", f64::from(ticks) / f64::from(TICKS_PER_SECOND)),
        None => out.write_str("-"),
    })
}
