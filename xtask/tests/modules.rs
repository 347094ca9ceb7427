//! The program's own modules use each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

type Uses = BTreeMap<String, BTreeSet<String>>;

fn used_in(code: &str) -> impl Iterator<Item = String> {
    let first_word = |path: &str| {
        path.trim().split(|it: char| !it.is_alphanumeric() && it != '_').take(1).collect()
    };
    code.split("crate::").skip(1).flat_map(move |rest| match rest.strip_prefix('{') {
        Some(list) => {
            list.split('}').take(1).flat_map(|it| it.split(',')).map(first_word).collect()
        }
        None => vec![first_word(rest)],
    })
}

/// What is left when each module that uses no other, or that none uses, has been taken away.
fn in_cycles(mut uses: Uses) -> Vec<String> {
    loop {
        let before = uses.clone();
        uses.retain(|name, used| {
            used.iter().any(|it| it != name && before.contains_key(it))
                && before.iter().any(|(other, used)| other != name && used.contains(name))
        });
        if uses.len() == before.len() {
            return uses.into_keys().collect();
        }
    }
}

#[test]
fn no_module_of_the_program_is_used_by_one_that_it_uses() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/onigokko/src");
    let mut uses = Uses::new();
    for file in WalkDir::new(&top).into_iter().map(Result::unwrap) {
        if let Ok(code) = fs::read_to_string(file.path()) {
            let module = file.path().strip_prefix(&top).unwrap().iter().next().unwrap();
            let module = module.to_str().unwrap().trim_end_matches(".rs");
            uses.entry(module.to_owned()).or_default().extend(used_in(&code));
        }
    }
    assert_eq!(in_cycles(uses.clone()), [""; 0]);

    uses.get_mut("store").unwrap().extend(used_in("use crate::{stop, input::Mixer};"));
    assert_eq!(in_cycles(uses), ["input", "store"]);
}
