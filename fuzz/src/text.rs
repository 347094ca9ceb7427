//! Mutations that leave TOML and JSON well formed. Random bytes alone seldom get past the parser.

use fastrand::Rng;

use crate::scramble;

/// The ends of the readers' ranges and of the machine's types.
const EDGES: &str = "0 1 -1 2 3 4 7 0.5 0.01 -0.0 1e-6 1e-20 1e-38 1e-45 90 100 180 255 3600 9999 \
    10000 -10000 36000 65535 65536 86400 100000 16777216 1e12 1e19 3e38 -3e38 1e300 2147483648 \
    4294967295 4294967296 9223372036854775807 18446744073709551615";

/// `dictionary` is in libFuzzer's format, with a key and its value in each entry.
pub fn mutate(text: &mut Vec<u8>, dictionary: &str, rng: &mut Rng) {
    let changed = match rng.u8(..10) {
        0..4 => change_a_number(text, rng),
        4..7 => add_an_entry(text, dictionary, rng),
        7 => drop_a_line(text, rng),
        _ => None,
    };
    changed.unwrap_or_else(|| scramble(text));
}

fn change_a_number(text: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let is_digit = |byte: &u8| byte.is_ascii_digit() || b"-.e".contains(byte);
    let start = after(text, rng, |pair| b" :,[".contains(&pair[0]) && pair[1].is_ascii_digit())?;
    let length = text[start..].iter().take_while(|byte| is_digit(byte)).count();
    let edge = rng.choice(EDGES.split(' ').collect::<Vec<_>>())?;
    text.splice(start..start + length, edge.bytes());
    Some(())
}

fn add_an_entry(text: &mut Vec<u8>, dictionary: &str, rng: &mut Rng) -> Option<()> {
    let entries = dictionary.lines().filter_map(|it| it.strip_prefix('"')?.strip_suffix('"'));
    let entry = rng.choice(entries.collect::<Vec<_>>())?;
    let entry = entry.replace("\\\"", "\"").replace("\\x0a", "\n").replace("\\\\", "\\");
    let place = after(text, rng, |pair| b"{\n".contains(&pair[0]))?;
    let end = if text[place - 1] == b'{' { b',' } else { b'\n' };
    text.splice(place..place, entry.bytes().chain([end]));
    Some(())
}

fn drop_a_line(text: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let start = after(text, rng, |pair| pair[0] == b'\n')?;
    let length = text[start..].iter().position(|&byte| byte == b'\n')?;
    text.drain(start..=start + length);
    Some(())
}

/// The middle of some pair of bytes that `fits`.
fn after(text: &[u8], rng: &mut Rng, fits: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let places = (1..).zip(text.windows(2)).filter(|(_, pair)| fits(pair)).map(|(place, _)| place);
    rng.choice(places.collect::<Vec<_>>())
}
