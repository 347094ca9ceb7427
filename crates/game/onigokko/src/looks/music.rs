//! Each night's music and ambience. Even with every instrument playing, the music stays quieter than
//! a growl from behind, because the player must not miss that warning.

use glam::vec3;
use onigokko_engine::audio::{Call, Music, Note, Part, Wind};

/// One piece for each night, indexed by [`Theme`](onigokko_sim::night::Theme).
pub const PIECES: [Music; 3] = [SHRINE, TERRACES, BRIDGE];

/// The playing style that every piece shares. In a pattern, `X` is a full stroke, `x` a lighter one,
/// `-` a tap and `.` a rest.
const ENSEMBLE: Music = Music {
    winds: &[],
    calls: &[],
    // Calls stop during a fight, so that the player does not mistake one for an enemy.
    calls_below: 0.3,
    parts: &[],
    notes: &[stroke('X', 1.0), stroke('x', 0.62), stroke('-', 0.36)],
    base_gain: 0.6,
    intensity_gain: 0.4,
    tempo: [0.0; 2],
};

/// A stroke with a `force` from 0 to 1. A lighter stroke stretches the drumhead less, so its pitch is
/// slightly lower.
const fn stroke(symbol: char, force: f32) -> Note {
    Note { symbol, gain: force, pitch: 0.97 + 0.03 * force }
}

/// Wind in the pines, an owl, a bamboo pipe by the pond, and a taiko ensemble.
const SHRINE: Music = Music {
    winds: &on_both_sides("wind", -29.0, 0.97),
    calls: &[
        Call {
            sound: "owl",
            level: -31.0,
            bearing: vec3(-0.64, 0.48, -0.6),
            first: 6.0,
            every: 31.0,
        },
        Call {
            sound: "deer-scarer",
            level: -28.0,
            bearing: vec3(0.8, 0.0, -0.6),
            first: 13.0,
            every: 19.0,
        },
    ],
    parts: &[
        part(
            "odaiko",
            0.0,
            -12.0,
            1.0,
            0.0,
            "X.......x.......X.......x.....-.X.......x.......X.....x.X...x...",
        ),
        part(
            "nagado",
            0.2,
            -12.0,
            1.0,
            -0.25,
            "X...x.-.X...x...X...x.-.X.x.X...X...x.-.X...x...X.-.x.-.X.x.X...",
        ),
        part("rim", 0.38, -20.0, 1.0, 0.35, "..x...........X...x...........Xx"),
        part("shime", 0.52, -18.0, 1.0, 0.2, "X.--x.--x.--x.--"),
        part("kane", 0.7, -24.0, 1.0, -0.4, "X.-xX.-xX...X.-x"),
        part(
            "nagado",
            0.85,
            -13.0,
            1.26,
            0.3,
            "...x..X....x..X....x..X..x.x..X....x..X....x..X.--xx--xxXxXxXXXX",
        ),
    ],
    tempo: [92.0, 126.0],
    ..ENSEMBLE
};

/// The part for one pitch of the koto, a Japanese zither. A part plays a single pitch, so a melody
/// needs several. `pattern` marks the beats on which this pitch sounds.
const fn koto(pitch: f32, pattern: &'static str) -> Part {
    part("koto", 0.25, -19.0, pitch, 0.25, pattern)
}

/// The part for one pitch of the fue, a Japanese flute.
const fn fue(pitch: f32, pattern: &'static str) -> Part {
    part("fue", 0.28, -22.0, pitch, -0.1, pattern)
}

/// A high wind, a distant temple bell, a mokugyo (wooden temple block), and a koto in the
/// dark *in* scale.
const TERRACES: Music = Music {
    winds: &on_both_sides("wind", -27.0, 1.35),
    calls: &[Call {
        sound: "gong",
        level: -30.0,
        bearing: vec3(0.6, 0.3, -0.74),
        first: 5.0,
        every: 23.0,
    }],
    parts: &[
        part("odaiko", 0.0, -13.0, 0.89, 0.0, "X...............X.........x....."),
        part("mokugyo", 0.1, -19.0, 1.0, -0.3, "X...x...x...x..."),
        koto(1.0, "X...............................X.......................X......."),
        koto(1.0595, "....X...................X...........X.................X........."),
        koto(1.3348, "......X.............X.................X.............X..........."),
        koto(1.4983, "........X.........X.....................X.........X............."),
        koto(1.5874, "................X...............................X..............."),
        koto(0.7492, "............................................................X..."),
        koto(2.0, "............................................X..................."),
        part("nagado", 0.55, -14.0, 0.89, -0.2, "......x...X...x."),
        part("mokugyo", 0.75, -21.0, 1.5, 0.4, "..x...x-..x...xx"),
    ],
    tempo: [76.0, 108.0],
    ..ENSEMBLE
};

/// The river, frogs, and a festival band: small drums, a hand gong, and a flute in the bright *yo* scale.
const BRIDGE: Music = Music {
    winds: &on_both_sides("river", -31.0, 1.0),
    calls: &[Call {
        sound: "frog",
        level: -31.0,
        bearing: vec3(-0.9, -0.2, -0.4),
        first: 3.0,
        every: 11.0,
    }],
    parts: &[
        part("shime", 0.0, -19.0, 1.0, 0.2, "X.xxX.x.X.xxX.x-"),
        part("nagado", 0.1, -13.0, 1.0, -0.25, "X...X...X.x.X...X...X...x.x.X.X."),
        fue(1.0, "........................................................X......."),
        fue(1.1225, "............X.................................X.......X........."),
        fue(1.3348, "........X.....X.............................X...X...X..........."),
        fue(1.4983, "X.X...X.........X.......X...............X.........X............."),
        fue(1.6818, "....X.............X...X.........X.X...X........................."),
        fue(2.0, "....................X...............X..........................."),
        part("kane", 0.5, -24.0, 1.0, -0.4, "X.-xX.-xX.X.X.-x"),
        part("odaiko", 0.7, -13.0, 1.0, 0.0, "X.......X...x..."),
    ],
    tempo: [112.0, 138.0],
    ..ENSEMBLE
};

/// Builds a part from the fields of [`Part`]: the sound, the intensity at which it joins, its level
/// in decibels, its pitch, its stereo position, and its pattern of strokes.
const fn part(
    sound: &'static str,
    joins: f32,
    level: f32,
    pitch: f32,
    side: f32,
    pattern: &'static str,
) -> Part {
    Part { sound, joins, level, pitch, side, pattern }
}

/// Two copies of an ambient loop such as wind, one on the listener's left and one on their right.
/// They differ slightly in pitch and in the timing of their gusts, so that they sound like separate
/// sources.
const fn on_both_sides(sound: &'static str, level: f32, pitch: f32) -> [Wind; 2] {
    [
        Wind {
            sound,
            level,
            pitch: pitch - 0.1,
            bearing: vec3(-0.8, 0.6, 0.0),
            gusts: [7.3, 17.9],
        },
        Wind { sound, level, pitch: pitch + 0.1, bearing: vec3(0.8, 0.6, 0.0), gusts: [9.7, 23.3] },
    ]
}
