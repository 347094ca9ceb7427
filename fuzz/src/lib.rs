//! What the targets share: their seeds, their mutations, and what must hold of every outcome.

pub mod glb;
pub mod recording;
pub mod seeds;
pub mod text;
pub mod world;

use libfuzzer_sys::fuzzer_mutate;

/// What errors call the input.
pub const NAME: &str = "input.toml";

/// An error starts with the file, is short, and cannot drive a terminal.
pub fn check_error(error: impl ToString) {
    let message = error.to_string();
    assert!(message.starts_with(NAME) && message.len() < 10_000, "{message:?}");
    assert!(!message.replace('\n', "").contains(char::is_control), "{message:?}");
}

/// One of libFuzzer's own mutations.
pub fn scramble(bytes: &mut Vec<u8>) {
    const ROOM: usize = 64;
    let length = bytes.len();
    bytes.resize(length + ROOM, 0);
    let length = fuzzer_mutate(bytes, length, length + ROOM);
    bytes.truncate(length);
}

/// Declares the target's mutator, from a `fn(&mut Vec<u8>, &mut Rng)`.
#[macro_export]
macro_rules! mutate_with {
    ($mutate:expr) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let mut bytes = data[..size].to_vec();
            $mutate(&mut bytes, &mut fastrand::Rng::with_seed(seed.into()));
            bytes.truncate(most);
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        });
    };
}
