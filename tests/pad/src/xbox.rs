//! How the kernel's xpad driver describes a wired Xbox 360 pad. Names are those of `linux/input.h`.

const EVIOCGID: u8 = 0x02;
const EVIOCGNAME: u8 = 0x06;
const EVIOCGBIT: u8 = 0x20;
const EVIOCGABS: u8 = 0x40;

const EV_SYN: u8 = 0;
const EV_KEY: u8 = 1;
const EV_ABS: u8 = 3;
const EV_FF: u8 = 0x15;

const NAME: &[u8] = b"Microsoft X-Box 360 pad";
/// Bus (USB), vendor, product and version, by which clients look up the layout.
const ID: [u16; 4] = [0x03, 0x045e, 0x028e, 0x0114];

/// A, B, X, Y, the bumpers, back, start, guide and the stick clicks.
const BUTTONS: [u16; 11] =
    [0x130, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];

/// Rumble, periodic, its three waves, and gain.
const EFFECTS: [u16; 6] = [0x50, 0x51, 0x58, 0x59, 0x5a, 0x60];

/// An `input_absinfo`: value, minimum, maximum, fuzz, flat and resolution.
type AbsInfo = [i32; 6];
const STICK: AbsInfo = [0, -32768, 32767, 16, 128, 0];
const TRIGGER: AbsInfo = [0, 0, 255, 0, 0, 0];
const HAT: AbsInfo = [0, -1, 1, 0, 0, 0];

const AXES: [(u8, AbsInfo); 8] = [
    (0x00, STICK),
    (0x01, STICK),
    (0x02, TRIGGER),
    (0x03, STICK),
    (0x04, STICK),
    (0x05, TRIGGER),
    (0x10, HAT),
    (0x11, HAT),
];

/// The answer to the query with this number, less any trailing zeros. To most, such as which keys
/// are down, all zeros is the right answer.
pub fn answer(number: u8) -> Vec<u8> {
    match number {
        EVIOCGID => ID.map(u16::to_ne_bytes).concat(),
        EVIOCGNAME => NAME.to_vec(),
        EVIOCGBIT..EVIOCGABS => capabilities(number - EVIOCGBIT),
        EVIOCGABS.. => range(number - EVIOCGABS),
        _ => Vec::new(),
    }
}

fn capabilities(event_type: u8) -> Vec<u8> {
    match event_type {
        EV_SYN => bit_set(&[EV_SYN, EV_KEY, EV_ABS, EV_FF].map(u16::from)),
        EV_KEY => bit_set(&BUTTONS),
        EV_ABS => bit_set(&AXES.map(|(code, _)| code.into())),
        EV_FF => bit_set(&EFFECTS),
        _ => Vec::new(),
    }
}

fn range(axis: u8) -> Vec<u8> {
    AXES.iter()
        .find(|(code, _)| *code == axis)
        .map(|(_, info)| info.map(i32::to_ne_bytes).concat())
        .unwrap_or_default()
}

fn bit_set(codes: &[u16]) -> Vec<u8> {
    let mut bits = vec![0; libc::KEY_CNT / 8];
    for &code in codes {
        bits[usize::from(code / 8)] |= 1 << (code % 8);
    }
    bits
}
