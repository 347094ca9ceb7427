//! Tests the loudness of sounds: alone, in a crowd, turned down and paused.

use glam::{Quat, Vec3};
use onigokko_engine::audio::{LoopSound, Mixer, Volumes};

use crate::measure::*;

#[test]
fn every_cue_has_a_sound_of_its_own() {
    let mut heard = Vec::new();
    for &cue in ALL {
        let frames = alone(cue, None);
        assert!(peak(&frames) > 0.05, "{cue:?}");
        assert!(!heard.contains(&frames), "{cue:?}");
        heard.push(frames);
    }
}

#[test]
fn a_higher_pitch_is_brighter() {
    let [low, high] = [1.0, 2.0].map(|pitch| {
        let mut mixer = APP.offline_mixer();
        mixer.play(CLICK, None, pitch);
        brightness(&mixer.render(0.2))
    });
    assert!((1.8..2.2).contains(&(high / low)), "{low} and {high}");
}

#[test]
fn a_pile_up_of_everything_does_not_clip() {
    let mut mixer = APP.offline_mixer();
    mixer.music(1.0);
    mixer.loops(&(0..20).map(|id| looping(id, WAIL, Vec3::X)).collect::<Vec<_>>());
    let mut highest = 0.0_f32;
    for _ in 0..8 {
        for &cue in ALL.iter().cycle().take(10 * ALL.len()) {
            mixer.play(cue, Some(0.3 * Vec3::X), 1.0);
        }
        highest = highest.max(peak(&mixer.render(0.25)));
    }
    // kira clips samples at 1, so any clipping would show here.
    assert!((0.8..0.9).contains(&highest), "{highest}");
}

#[test]
fn a_horde_does_not_starve_a_warning() {
    let mut mixer = APP.offline_mixer();
    let horde = |mixer: &mut Mixer| {
        let cues = [FOOTSTEP, FOOTSTEP, HIT, THROW, EMPTY];
        for cue in cues.into_iter().cycle().take(2000) {
            mixer.play(cue, Some(4.0 * Vec3::X), 1.0);
        }
    };
    horde(&mut mixer);
    mixer.play(ROAR, Some(-30.0 * Vec3::X), 1.0);
    for _ in 0..5 {
        mixer.render(0.05);
        horde(&mut mixer);
    }
    mixer.render(0.7);
    let [left, right] = ears(&mixer.render(0.3));
    assert!(left > 2.0 * right && left > 0.02, "{left} and {right}");
}

#[test]
fn each_volume_turns_down_its_own_part() {
    let hear = |master, effects, music| {
        let parts: [fn(&mut Mixer); 3] = [
            |mixer| mixer.play(HIT, None, 1.0),
            |mixer| mixer.play(CLICK, None, 1.0),
            |mixer| mixer.music(1.0),
        ];
        parts.map(|start| {
            let mut mixer = APP.offline_mixer();
            mixer.set_volumes(Volumes { master, effects, music });
            mixer.render(0.05);
            start(&mut mixer);
            loudness(&mixer.render(0.4))
        })
    };
    let full = hear(1.0, 1.0, 1.0);
    let half = 0.316;
    for ([master, effects, music], expected) in [
        ([0.0, 1.0, 1.0], [0.0; 3]),
        ([0.5, 1.0, 1.0], [half; 3]),
        ([1.0, 0.0, 0.5], [0.0, 0.0, half]),
        ([1.0, 0.5, 0.0], [half, half, 0.0]),
    ] {
        let levels = hear(master, effects, music);
        let is_right = |part: usize| (levels[part] / full[part] - expected[part]).abs() < 0.002;
        assert!((0..3).all(is_right), "{levels:?} of {full:?}, expected {expected:?}");
    }
}

#[test]
fn a_pause_holds_the_world_but_not_a_click() {
    let mut mixer = APP.offline_mixer();
    mixer.music(1.0);
    mixer.loops(&[looping(1, MOTOR, Vec3::X)]);
    mixer.play(GROWL, Some(Vec3::NEG_X), 1.0);
    mixer.render(0.2);
    mixer.set_paused(true);
    mixer.play(ROAR, Some(Vec3::X), 1.0);
    assert!(peak(&settled(&mut mixer)) < SILENT);
    mixer.play(CLICK, None, 1.0);
    assert!(peak(&mixer.render(0.2)) > 0.05);

    // The growl resumes where it stopped, and the roar on the right is never played.
    mixer.set_paused(false);
    let [left, right] = ears(&mixer.render(0.4));
    assert!(left > 1.5 * right && left > 0.05, "{left} and {right}");
}

#[test]
fn numbers_that_make_no_sense_do_no_lasting_harm() {
    let mut mixer = APP.offline_mixer();
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, f32::MAX] {
        let at = Vec3::splat(bad);
        mixer.set_listener(at, Quat::from_array([bad; 4]));
        mixer.play(HIT, Some(at), 1.0);
        mixer.play(HIT, None, bad);
        mixer.loops(&[LoopSound { id: u32::MAX, cue: MOTOR, at, loudness: bad, pitch: bad }]);
        mixer.music(bad);
        mixer.set_volumes(Volumes { master: bad, effects: bad, music: bad });
        assert!(peak(&mixer.render(0.1)) < 0.9);
    }
    mixer.set_listener(Vec3::ZERO, Quat::IDENTITY);
    mixer.play(ROAR, Some(Vec3::NEG_Z), 1.0);
    assert!(peak(&mixer.render(0.5)) > 0.3);
}
