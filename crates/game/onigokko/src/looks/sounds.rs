//! Plays the sounds of events, footsteps and moving things, and sets the music's intensity.

use glam::Vec3;
use onigokko_engine::audio::{Cue, LoopSound};
use onigokko_engine::present::{Presenter, Soundscape};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::altar::Dedicated;
use onigokko_sim::behaviour::ball::{Ball, Hit};
use onigokko_sim::behaviour::bell::{Attack, Muffled};
use onigokko_sim::behaviour::blows::{Ducked, Parried, Smashed, WoundUp};
use onigokko_sim::behaviour::burst::Burst;
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Refilled, Spilled};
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
use onigokko_sim::tag::Mingle;
use onigokko_sim::{DT, Id, Pose, Sim, state};

use super::cues;

/// The height in metres of the oni that the sounds were made for.
const REFERENCE_HEIGHT: f32 = 1.5;
/// The length in metres of that oni's stride.
const REFERENCE_STRIDE: f32 = 0.45;
/// An oni that is at least this many metres tall roars instead of growling.
const GIANT_HEIGHT: f32 = 2.5;
/// Footsteps farther away than this many metres are not worth one of the mixer's voices.
const FOOTSTEP_RANGE: f32 = 12.0;
/// The music reaches its full intensity this long into a watch.
const CRESCENDO_SECONDS: f32 = 80.0;

pub struct Sounds;

impl Presenter for Sounds {
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        play_combat_events(sim, sound);
        play_cargo_and_lantern_events(sim, sound);
        play_player_events(sim, sound);
        play_oni_events(sim, sound);
        play_footsteps(sim, sound);
    }

    /// Updates the looping sounds, and chooses the music and its intensity.
    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        add_wail_loops(sim, sound);

        let theme = night::progress_and_rules(sim).and_then(|(_, rules)| rules.theme);
        // The pieces of music are in the same order as the themes. With no theme, the first one
        // plays.
        sound.piece = theme.map_or(0, |theme| theme as usize);
        sound.intensity = music_intensity(sim);
    }
}

/// Plays the events of throws, hits and attacks, from where they happen.
fn play_combat_events(sim: &Sim, sound: &mut Soundscape) {
    let world = sim.world();
    let events = sim.events();
    let mut play = |cue, pos| sound.play(cue, Some(pos), 1.0);
    let position_of = |id| world.pose(id).pos;

    for Thrown { id, .. } in events.of() {
        let is_charged = world.get::<Ball>(id).is_some_and(|ball| ball.charge.nature.is_some());
        play(if is_charged { cues::THROW_CHARGED } else { cues::THROW }, position_of(id));
    }
    for Hit { pos, .. } in events.of() {
        play(cues::HIT, pos);
    }
    for hit in events.of::<Hit>().filter(|hit| hit.head) {
        play(cues::HEAD_SHOT, hit.pos);
    }
    for Parried { id } in events.of() {
        play(cues::PARRY, position_of(id));
    }
    for Ducked { id } in events.of() {
        play(cues::FIREBALL, position_of(id));
    }
    // A fan of fireballs makes one sound.
    if let Some(Hurled { id, .. }) = events.of().next() {
        play(cues::FIREBALL, position_of(id));
    }
    for FireballBurst { pos } in events.of() {
        play(cues::BURST, pos);
    }
    for Enraged { id, .. } in events.of() {
        play(cues::ROAR, position_of(id));
    }
    for Readied { id } in events.of() {
        play(cues::READY, position_of(id));
    }
    for Blocked { pos, .. } in events.of() {
        play(cues::CLANG, pos);
    }
    for Shattered { pos, .. } in events.of() {
        play(cues::SHATTER, pos);
    }
    for Burst { pos, .. } in events.of() {
        play(cues::BURST, pos);
    }
    for Blast { pos, .. } in events.of() {
        play(cues::BLAST, pos);
    }
    for Stomped { pos, .. } in events.of() {
        play(cues::STOMP, pos);
    }
}

/// Plays the events of the car's cargo and of the lanterns, from where they happen.
fn play_cargo_and_lantern_events(sim: &Sim, sound: &mut Soundscape) {
    let events = sim.events();
    let mut play = |cue, pos| sound.play(cue, Some(pos), 1.0);
    let position_of = |id| sim.world().pose(id).pos;

    for Caught { pos, .. } in events.of() {
        play(cues::CATCH, pos);
    }
    for Spilled { pos, .. } in events.of() {
        play(cues::SPILL, pos);
    }
    for LanternOut { id } in events.of() {
        play(cues::LANTERN_OUT, position_of(id));
    }
    for LanternLit { id } in events.of() {
        play(cues::LANTERN_LIT, position_of(id));
    }
    for Lent { id, .. } in events.of() {
        play(cues::LEND, position_of(id));
    }
    for Delivered { id, .. } in events.of() {
        play(cues::DELIVER, position_of(id));
    }
    for Dedicated { id, .. } in events.of() {
        play(cues::DELIVER, position_of(id));
    }
    for Refilled { id, .. } in events.of() {
        play(cues::DELIVER, position_of(id));
    }
}

/// Plays the events that concern the player or the whole night, equally in both ears.
fn play_player_events(sim: &Sim, sound: &mut Soundscape) {
    let events = sim.events();
    let mut play = |cue| sound.play(cue, None, 1.0);

    // Each sound plays once for every event of its type in this tick.
    let counted_cues = [
        (events.of::<Empty>().len(), cues::EMPTY),
        (events.of::<Muffled>().len(), cues::EMPTY),
        (events.of::<Swapped>().len(), cues::LEND),
        (events.of::<FireballCaught>().len(), cues::CATCH),
        (events.of::<CharmTaken>().len(), cues::CHARM),
        (events.of::<Attack>().len(), cues::BELL),
        (events.of::<Stolen>().len(), cues::STEAL),
        (events.of::<Taught>().len(), cues::LESSON),
    ];
    for (count, cue) in counted_cues {
        for _ in 0..count {
            play(cue);
        }
    }

    for Began { stage } in events.of() {
        play(match stage {
            Stage::Gathering => cues::CLEARED,
            Stage::Watch => cues::GONG,
            Stage::Won => cues::SUNRISE,
            Stage::Lost => cues::LOST,
        });
    }
}

/// Plays the sounds whose pitch depends on the oni that makes them.
fn play_oni_events(sim: &Sim, sound: &mut Soundscape) {
    let events = sim.events();
    for Smashed { id, pos } in events.of() {
        sound.play(cues::SMASH, Some(pos), pitch_of(sim, id));
    }

    let winding_up = events.of().map(|WoundUp { id }| id);
    let arriving = events.of().map(|Arrived { id }| id);
    for id in winding_up.chain(arriving) {
        let is_a_giant = relative_size(sim, id) * REFERENCE_HEIGHT >= GIANT_HEIGHT;
        if is_a_giant {
            sound.play(cues::ROAR, Some(sim.world().pose(id).pos), 1.0);
        } else {
            play_voice(sim, id, cues::GROWL, sound);
        }
    }

    for Defeated { id } in events.of() {
        play_voice(sim, id, cues::DEFEAT, sound);
    }
}

/// Plays `cue` from an entity's upper body. Only followers, such as oni, have a voice.
pub(super) fn play_voice(sim: &Sim, id: Id, cue: Cue, sound: &mut Soundscape) {
    let world = sim.world();
    if world.get::<Follow>(id).is_some() {
        // The mouth is 1 m up on an oni of the reference height, and scales with the entity.
        let mouth = world.pose(id).pos + Vec3::Y * relative_size(sim, id);
        sound.play(cue, Some(mouth), pitch_of(sim, id));
    }
}

/// Plays a footstep for each nearby oni that has completed a stride in this tick.
fn play_footsteps(sim: &Sim, sound: &mut Soundscape) {
    let world = sim.world();
    let player = world.pose(Id::PLAYER).pos;
    let mut walkers = world.query::<(&Id, &Pose, &Activity, Option<&Follow>, Option<&Mingle>)>();
    // `last_step` is the distance that the entity moved in this tick, and `travelled` is its total.
    let audible = walkers.iter().filter(|(_, pose, activity, follow, mingle)| {
        (follow.is_some() || mingle.is_some())
            && activity.last_step != 0.0
            && pose.pos.distance_squared(player) < FOOTSTEP_RANGE * FOOTSTEP_RANGE
    });

    for (&id, pose, activity, ..) in audible {
        let stride = f64::from(REFERENCE_STRIDE * relative_size(sim, id));
        let travelled_before = activity.travelled - f64::from(activity.last_step);
        let whole_strides_now = (activity.travelled / stride) as i64;
        let whole_strides_before = (travelled_before / stride) as i64;
        let has_completed_a_stride = whole_strides_now != whole_strides_before;
        if has_completed_a_stride {
            sound.play(cues::FOOTSTEP, Some(pose.pos), pitch_of(sim, id));
        }
    }
}

/// Adds a wail for each hostile spirit, which is louder while the spirit chases.
fn add_wail_loops(sim: &Sim, sound: &mut Soundscape) {
    let world = sim.world();
    for (id, spirit) in world.all::<Spirit>() {
        if spirit.is_alive() && spirit.reaction == Reaction::Chase {
            let is_chasing = world.activity(id).state == state::CHASE;
            sound.loops.push(LoopSound {
                id: id.0,
                cue: cues::WAIL,
                at: world.pose(id).pos,
                loudness: if is_chasing { 1.0 } else { 0.3 },
                pitch: 1.0,
            });
        }
    }
}

/// The music's intensity, which decides how many instruments play. It is 0 outside a fight. It
/// builds during each fight, and starts higher in each later one.
fn music_intensity(sim: &Sim) -> f32 {
    let Some((night, rules)) = night::progress_and_rules(sim) else { return 0.0 };
    if night.stage != Stage::Watch || night.is_chief_falling(rules, sim.world()) {
        return 0.0;
    }
    // An endless night plays like the third fight throughout.
    let watch_number = if night.is_endless(rules) { 3 } else { night.watch_number(rules) };
    let crescendo = (night.ticks_in_stage as f32 * DT / CRESCENDO_SECONDS).min(1.0);
    0.15 + 0.15 * watch_number as f32 + 0.4 * crescendo
}

/// An entity's height as a multiple of [`REFERENCE_HEIGHT`].
fn relative_size(sim: &Sim, id: Id) -> f32 {
    sim.prefab(id).map_or(1.0, |prefab| prefab.size.y / REFERENCE_HEIGHT).max(0.1)
}

/// The pitch of an entity's sounds. Larger entities are deeper, and the pitch varies slightly with the
/// id so that neighbours do not sound identical.
fn pitch_of(sim: &Sim, id: Id) -> f32 {
    let from_size = relative_size(sim, id).powf(-0.5).clamp(0.6, 1.6);
    // This is one of five factors, from 0.94 to 1.06.
    let variation = 0.94 + 0.03 * (id.0 % 5) as f32;
    from_size * variation
}
