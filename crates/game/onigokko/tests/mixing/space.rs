//! Tests spatial audio.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use onigokko_engine::audio::Mixer;

use crate::measure::*;

const LEFT: Vec3 = Vec3::new(-3.0, 0.0, 0.0);

#[test]
fn an_oni_on_the_left_is_louder_and_sooner_on_the_left() {
    for cue in [FOOTSTEP, GROWL] {
        let frames = alone(cue, Some(LEFT));
        let [left, right] = ears(&frames);
        assert!(left > 2.0 * right, "{cue:?}: {left} and {right}");
        let onset = |side: usize| frames.iter().position(|frame| frame[side].abs() > 1e-7).unwrap();
        assert!((25..40).contains(&(onset(1) - onset(0))), "{cue:?}");
    }
}

#[test]
fn a_growl_changes_ears_as_the_head_turns_or_walks_past() {
    for (position, yaw) in [(Vec3::ZERO, PI), (2.0 * LEFT, 0.0)] {
        let mut mixer = APP.offline_mixer();
        mixer.play(GROWL, Some(LEFT), 1.0);
        let [left, right] = ears(&mixer.render(0.2));
        assert!(left > 2.0 * right);
        mixer.set_listener(position, Quat::from_rotation_y(yaw));
        mixer.render(0.1);
        let [left, right] = ears(&mixer.render(0.3));
        assert!(right > 2.0 * left, "{left} and {right}");
    }
}

#[test]
fn turning_left_puts_what_was_ahead_on_the_right() {
    let mut mixer = APP.offline_mixer();
    mixer.set_listener(Vec3::ZERO, Quat::from_rotation_y(PI / 2.0));
    mixer.play(GROWL, Some(Vec3::NEG_Z), 1.0);
    let [left, right] = ears(&mixer.render(0.3));
    assert!(right > 2.0 * left, "{left} and {right}");
}

#[test]
fn behind_is_duller_than_ahead_and_still_loud() {
    for (cue, height) in [(FOOTSTEP, -1.6), (GROWL, 0.0)] {
        let [ahead, behind] = [-2.0, 2.0].map(|z| alone(cue, Some(Vec3::new(0.0, height, z))));
        let kept = brightness(&behind) / brightness(&ahead);
        assert!(kept < 0.6, "{cue:?} keeps {kept} of its brightness");
        assert!(loudness(&behind) > 0.6 * loudness(&ahead), "{cue:?}");
    }
}

#[test]
fn farther_is_quieter() {
    let levels =
        [1.0, 4.0, 10.0, 25.0].map(|metres| loudness(&alone(FOOTSTEP, Some(Vec3::NEG_Z * metres))));
    assert!(levels.is_sorted_by(|near, far| *near > 1.5 * far), "{levels:?}");
    assert!(levels[3] > SILENT);
}

#[test]
fn a_hum_goes_on_follows_its_maker_and_ends_with_it() {
    for hum in [MOTOR, WAIL] {
        let mut mixer = APP.offline_mixer();
        mixer.loops(&[looping(7, hum, LEFT)]);
        mixer.render(1.0);
        let [left, right] = ears(&settled(&mut mixer));
        assert!(left > 2.0 * right && left > 0.005, "{hum:?}: {left} and {right}");
        mixer.loops(&[looping(7, hum, -LEFT)]);
        let [left, right] = ears(&settled(&mut mixer));
        assert!(right > 2.0 * left, "{hum:?}: {left} and {right}");
        mixer.loops(&[]);
        assert!(peak(&settled(&mut mixer)) < SILENT, "{hum:?}");
    }
}

#[test]
fn of_many_hums_the_nearest_is_heard() {
    let mut hums: Vec<_> = (0..40).map(|id| looping(id, WAIL, -20.0 * LEFT)).collect();
    hums.push(looping(40, WAIL, LEFT));
    let mut mixer = APP.offline_mixer();
    mixer.loops(&hums);
    let [left, right] = ears(&mixer.render(0.5));
    assert!(left > 2.0 * right, "{left} and {right}");
}

#[test]
fn a_snap_turn_does_not_click() {
    // The gong's sustain has almost no treble, so any discontinuity in it stands out.
    let steepest = |turn: f32| {
        let mut mixer = APP.offline_mixer();
        mixer.play(GONG, Some(LEFT), 1.0);
        let mut frames = mixer.render(2.0).split_off(Mixer::OFFLINE_RATE as usize * 19 / 10);
        for snap in 1..=8 {
            mixer.set_listener(Vec3::ZERO, Quat::from_rotation_y(turn * snap as f32));
            frames.extend(mixer.render(0.05));
        }
        peak(&slopes(&frames))
    };
    let [still, turning] = [0.0, PI].map(steepest);
    assert!(turning < 1.5 * still, "{turning} against {still}");
}
