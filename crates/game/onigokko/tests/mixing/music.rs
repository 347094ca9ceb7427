//! Tests each night's ambience and music.

use onigokko_engine::audio::{Mixer, Music, Note, Part};

use crate::measure::*;

fn playing(intensity: f32) -> Mixer {
    let mut mixer = APP.offline_mixer();
    mixer.music(intensity);
    mixer.render(1.5);
    mixer
}

#[test]
fn music_grows_from_a_quiet_night_with_intensity() {
    let levels = [0.0, 0.15, 0.5, 1.0].map(|level| loudness(&playing(level).render(4.0)));
    assert!(levels[0] > 0.002, "{levels:?}");
    assert!(levels.is_sorted_by(|less, more| 1.25 * less < *more), "{levels:?}");
}

#[test]
fn the_drums_leave_and_the_night_stays() {
    let mut mixer = playing(1.0);
    let drums = loudness(&mixer.render(1.0));
    mixer.music(0.0);
    mixer.render(1.0);
    let night = loudness(&settled(&mut mixer));
    assert!((0.002..0.2 * drums).contains(&night), "{night} after {drums}");
}

#[test]
fn the_players_keep_time_with_each_other() {
    // At 126 beats a minute, all the drummers repeat their parts after sixteen beats.
    let mut mixer = playing(1.0);
    mixer.render(2.0);
    let first = mixer.render(2.0);
    mixer.render(16.0 * 60.0 / 126.0 - 2.0);
    let second = mixer.render(2.0);
    let change: Vec<_> =
        first.iter().zip(&second).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]).collect();
    assert!(loudness(&change) < 0.25 * loudness(&first));
}

#[test]
fn each_night_has_its_own_piece_and_none_is_much_louder() {
    let pieces = [0, 1, 2].map(|piece| {
        let mut mixer = APP.offline_mixer();
        mixer.choose_music(piece);
        mixer.music(1.0);
        mixer.render(6.0)
    });
    let levels = pieces.each_ref().map(|piece| loudness(piece));
    assert!(levels.iter().all(|level| (0.5..1.3).contains(&(level / levels[0]))), "{levels:?}");
    assert!(pieces[0] != pieces[1] && pieces[1] != pieces[2]);
}

/// The loudness of a piece with one part, in which `o` is the only note.
fn loudness_of_own_piece(pattern: &'static str, tempo: f32) -> f32 {
    let part = Part { sound: "shime", joins: 0.0, level: -12.0, pitch: 1.0, side: 0.0, pattern };
    let music = Music {
        parts: vec![part].leak(),
        notes: &[Note { symbol: 'o', gain: 1.0, pitch: 1.0 }],
        base_gain: 1.0,
        tempo: [tempo; 2],
        ..Music::default()
    };
    let mut app = onigokko::app();
    app.music = vec![music].leak();
    let mut mixer = app.offline_mixer();
    mixer.music(1.0);
    loudness(&mixer.render(1.0))
}

#[test]
fn a_game_defines_the_notes_of_its_patterns() {
    assert!(loudness_of_own_piece("o.", 120.0) > 1e-3);
    assert!(loudness_of_own_piece("X.", 120.0) < 1e-6);
}

#[test]
fn an_empty_pattern_is_silent() {
    assert!(loudness_of_own_piece("", 120.0) < 1e-6);
}

#[test]
fn an_impossible_tempo_does_not_hang_the_mixer() {
    for tempo in [-120.0, 0.0, f32::MAX, f32::INFINITY] {
        assert!(loudness_of_own_piece("o.", tempo).is_finite());
    }
}
