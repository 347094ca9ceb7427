//! Parses the input as settings and as scores. What is read must be saved and read back the same.
#![no_main]

use std::fmt::Debug;

use libfuzzer_sys::fuzz_target;
use onigokko::{Scores, Settings, Stored};
use onigokko_fuzz::{NAME, check_error, mutate_with, seeds, text};

fn read<T: Stored + PartialEq + Debug>(bytes: &[u8]) -> Option<T> {
    let value = T::parse(NAME, bytes).map_err(check_error).ok()?;
    assert_eq!(T::parse(NAME, value.text().as_bytes()).unwrap(), value);
    Some(value)
}

mutate_with!(|bytes, rng| text::mutate(bytes, include_str!("../dictionaries/settings.dict"), rng));

fuzz_target!(init: seeds::plant("settings", seeds::files("toml")), |bytes: &[u8]| {
    read::<Scores>(bytes);
    if let Some(mut settings) = read::<Settings>(bytes) {
        settings.dials().into_iter().for_each(|mut setting| setting.dial.turn(1));
        assert_eq!(read(settings.text().as_bytes()), Some(settings));
    }
});
