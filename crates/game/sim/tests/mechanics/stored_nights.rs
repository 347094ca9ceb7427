//! The nights that earlier releases stored can still be read.

use std::sync::Arc;

use onigokko_sim::Sim;
use onigokko_sim::night::{Night, progress_and_rules};
use serde_json::{Value, json};

use crate::run::{FLOOR, Run, parse};

#[test]
fn retired_keys_are_accepted_and_change_nothing() {
    let state_after_a_fight = |night_keys: &str, quiver_keys: &str| {
        let text = format!(
            "night = {{ {night_keys} }}
            watch = {{ waves = {{ send = 'oni' }} }}
            entity = [{FLOOR}, {{ kind = 'lantern', pos = [9, 0, 9] }},
                {{ kind = 'player', quiver = {{ {quiver_keys} charged = ['ghost', 'plain'] }} }},
                {{ kind = 'oni', count = 0, pos = [0, 0, -1], blows = true }}]"
        );
        let mut run = Run::new(Arc::new(parse(text.as_bytes()).unwrap()), 1);
        run.wait(0.1).throw().wait(7.0).throw().wait(0.5).sim.describe()
    };

    let without_keys = state_after_a_fight("", "");
    for (night_keys, quiver_keys) in [
        ("lessons_first = true, retry_hold = 1", "belt = true,"),
        ("lessons_first = false, retry_hold = 0", "belt = false,"),
    ] {
        assert_eq!(state_after_a_fight(night_keys, quiver_keys), without_keys, "{night_keys}");
    }
}

#[test]
fn a_night_keeps_each_released_field() {
    let released = json!({
        "difficulty": "hard",
        "stage": "watch",
        "age": 1,
        "watch": 2,
        "score": 3,
        "tally": [3, 0, 0, 0, 0, 0, 0, 0, 0],
        "streak": 4,
        "charms": ["swift"],
        "offers": ["mist"],
        "chief": { "id": 5, "wave": 0, "phases_begun": 1, "age": 6, "full_hits": 7.0 },
        "held": 8,
        "lanterns_lost": 9,
        "retries": 10,
        "gather_ticks": 11,
        "sent": [12],
        "draws": [{ "delay": 0.5, "gate": 1 }],
        "ticks_of_grace": 13,
        "checkpoint": [14, ["crow"]],
        "tally_at_checkpoint": [0, 14, 0, 0, 0, 0, 0, 0, 0],
        "lessons": { "showing": null, "learnt": [true, false] },
    });
    // A description is migrated as a whole, so the night is put into one.
    let sim = Run::built_in("shrine").sim;
    let mut description: Value = serde_json::from_str(&sim.describe()).unwrap();
    description["resources"]["night"] = released.clone();
    let resumed = Sim::resume(sim.scene().clone(), &description.to_string()).unwrap();
    let night: &Night = progress_and_rules(&resumed).unwrap().0;
    assert_eq!((night.score.points, night.setbacks.retries), (3, 10));

    // The night has gained fields since, and each tally has gained a source at its end.
    let mut stored = json!(night);
    for tally in ["tally", "tally_at_checkpoint"] {
        assert_eq!(stored[tally].as_array_mut().unwrap().pop(), Some(json!(0)));
    }
    stored["lessons"].as_object_mut().unwrap().remove("showings");
    for (field, value) in released.as_object().unwrap() {
        assert_eq!(&stored[field], value, "{field}");
    }
}
