//! Which faults are on, and what the layer reports.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::{env, fs};

/// The last report on each subject.
pub static SAID: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());

/// Whether the program was started with a folder of faults.
pub fn has_faults() -> bool {
    env::var_os("ONIGOKKO_FAULTS").is_some()
}

fn file(fault: &str) -> PathBuf {
    PathBuf::from(env::var_os("ONIGOKKO_FAULTS").unwrap_or_default()).join(fault)
}

pub fn is_on(fault: &str) -> bool {
    file(fault).exists()
}

/// The words in a fault's file.
pub fn words(fault: &str) -> Option<Vec<String>> {
    Some(fs::read_to_string(file(fault)).ok()?.split_whitespace().map(String::from).collect())
}

/// For a fault that happens once.
pub fn take(fault: &str) -> bool {
    fs::remove_file(file(fault)).is_ok()
}

/// Says nothing if it is as before.
pub fn report(subject: &'static str, state: String) {
    if SAID.lock().unwrap().insert(subject, state.clone()).as_ref() != Some(&state) {
        println!("faults: {subject} {state}");
    }
}
