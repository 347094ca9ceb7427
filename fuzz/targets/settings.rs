//! Parses the input as settings and as scores. What is read must be saved and read back the same.
#![no_main]

use std::fmt::Debug;

use libfuzzer_sys::fuzz_target;
use onigokko_engine::{Scores, Stored};
use onigokko_fuzz::{NAME, check_error, mutate_with, seeds, text};

fn read<T: Stored + PartialEq + Debug>(defaults: &T, bytes: &[u8]) {
    let Ok(value) = defaults.parse(NAME, bytes).map_err(check_error) else { return };
    assert_eq!(defaults.parse(NAME, value.text().as_bytes()).unwrap(), value);
}

mutate_with!(|bytes, rng| text::mutate(bytes, include_str!("../dictionaries/settings.dict"), rng));

fuzz_target!(init: seeds::plant("settings", seeds::files("toml")), |bytes: &[u8]| {
    read(&Scores::new("night", &["shrine"]), bytes);
    read(&onigokko::app().default_settings(), bytes);
});
