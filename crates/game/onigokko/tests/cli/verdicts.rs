//! Status 0 from `test` or `replay` means that everything was run and checked.

use std::fs;
use std::path::MAIN_SEPARATOR;

use onigokko_sim::{Onigokko, Random, Registry};

use crate::program::Folder;

/// An oni that a wave sends is shot and is gone at once, while a spirit hurts the player.
const NIGHT: &[u8] = b"entity = [
    { kind = 'block', pos = [0, -0.1, 0], size = [60, 0.1, 60] },
    { kind = 'lantern', pos = [9, 0, 9] },
    { kind = 'chaser', pos = [0, 0, 0.4], spirit = { acceleration = 0 } },
    { kind = 'oni', name = 'aka', count = 0, pos = [0, 0, -3], speed = 0, health = { hits = 1, linger = 0 } },
]
watch = [{ gather = 0, waves = { send = 'aka' } }]";
const PLAY: &str = "scene = 'night.toml'\nseconds = 8
input = [{ head = { pos = [0, 1, 0] } }, { at = 5, throw = true }, { at = 5.1, throw = false }]\n";

fn expecting(expectation: &str) -> Vec<u8> {
    format!("{PLAY}expect = [{{ {expectation} }}]").into_bytes()
}

#[test]
fn an_event_counts_for_everyone_in_it_and_is_refused_for_others() {
    for (event, entity, status) in [
        ("hurt", "head", 1),
        ("hurt", "player", 1),
        ("hurt", "chaser", 1),
        ("hurt", "aka", 0),
        ("thrown", "player", 1),
        ("thrown", "ball", 1),
        ("hit", "aka", 1),
        ("defeated", "oni", 1),
        ("hit", "chaser", 0),
        ("hit", "player", 2),
        ("hit", "ball", 2),
        ("attack", "aka", 2),
        ("stage", "player", 2),
    ] {
        let script = expecting(&format!("event = '{event}', entity = '{entity}', count = 0"));
        let folder = Folder::with(&[("night.toml", NIGHT), ("it.toml", &script)]);
        let output = folder.command(&["test", "it.toml"]).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{event} of {entity}");
    }
}

#[test]
fn no_expectation_passes_together_with_its_negation() {
    let mut random = Random::new(15);
    let mut pick = |among: &[&'static str]| {
        among[((random.within(0.499) + 0.5) * among.len() as f32) as usize]
    };
    let entities = ["head", "player", "chaser", "aka", "Oni", "ball", "lantern", "nobody"];
    let times = [
        "",
        "at = 0,",
        "at = 5.2,",
        "at = 8,",
        "between = [5, 5],",
        "throughout = [0, 0],",
        "throughout = [1, 7],",
    ];
    let events = Vec::from_iter(Registry::of::<Onigokko>().event_names());
    let mut files = vec![("night.toml".to_owned(), NIGHT.to_vec())];
    for number in 0..150 {
        let entity = pick(&entities);
        let when = pick(&times);
        let event = pick(&events);
        let pairs = [
            [0, 1].map(|side| {
                format!(
                    "entity = '{entity}', event = '{event}', count = {}",
                    ["0", "{ min = 1 }"][side]
                )
            }),
            ["max = 1", "min = 2"].map(|bound| format!("event = '{event}', count = {{ {bound} }}")),
            ["max = 0", "min = 1"]
                .map(|bound| format!("entity = '{entity}', count = {{ {bound} }}")),
            ["max = 1", "min = 1.01"]
                .map(|bound| format!("entity = '{entity}', distance = {{ {bound} }}")),
            ["idle", "grounded"].map(|state| format!("entity = '{entity}', state = '{state}'")),
            ["playing", "won"].map(|phase| format!("game = {{ phase = '{phase}' }}")),
        ];
        for (side, check) in ["a", "b"].into_iter().zip(&pairs[number % pairs.len()]) {
            files.push((format!("{number}{side}.toml"), expecting(&format!("{when} {check}"))));
        }
    }
    let folder =
        Folder::with(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    let said = folder.ends_with(2, &["test", "."]).replace(MAIN_SEPARATOR, "/");
    let passes = |number, side| said.contains(&format!("ok     ./{number}{side}.toml"));
    let passed: Vec<_> =
        (0..150).map(|number| [passes(number, "a"), passes(number, "b")]).collect();
    assert_eq!(passed.iter().position(|&pair| pair == [true; 2]), None);
    assert!(passed.contains(&[true, false]) && passed.contains(&[false, true]));
}

#[test]
fn only_a_motion_may_run_on_a_little_past_the_end() {
    for (input, status) in [
        ("at = 1.05, right = { pos = [0, 1, 0] }", 0),
        ("at = 1.5, right = { pos = [0, 1, 0] }", 2),
        ("at = 1, jump = true", 2),
    ] {
        let script = format!(
            "scene = 'oni'\nseconds = 1\ninput = [{{ {input} }}]\nexpect = {{ entity = 'oni', count = 1 }}"
        );
        Folder::with(&[("it.toml", script.as_bytes())]).ends_with(status, &["test", "it.toml"]);
    }
}

#[test]
fn what_cannot_be_checked_is_a_bad_script_even_beside_a_good_one() {
    let from = |keys: &str| format!("start = 'night.onirec'\n{keys}");
    for (script, cause) in [
        ("scene = 'oni'\nentity = 'oni'\ncount = 7", "`[[expect]]`"),
        ("scene = 'oni'\n[[entity]]\nkind = 'oni'", "top level"),
        ("", "empty"),
        ("scene = 'oni'\nexpect = { event = 'contact', count = 0 }", "nothing is told"),
        (
            "scene = 'oni'\nseconds = 1\ninput = [{ at = 0 },\n{ at = 5, jump = true }]\nexpect = { event = 'jumped', count = 0 }",
            "bad.toml:4:8: the run has ended by then",
        ),
        ("\u{feff}# all that was saved\n", "empty"),
        ("scene = 'oni'\nseconds = 0\nexpect = { event = 'hurt', count = 0 }", "no tick has run"),
        (
            "scene = 'oni'\nseconds = 0\nexpect = { throughout = true, entity = 'oni', count = 1 }",
            "no tick has run",
        ),
        (&from("expect = { at = 1, event = 'hurt', count = 0 }"), "before the run"),
        (&from("expect = { throughout = [0, 900], entity = 'car', count = 1 }"), "before the run"),
        (&from("seconds = 5\nexpect = { entity = 'car', count = 1 }"), "before the run"),
        (
            &from("input = { recentre = true }\nexpect = { entity = 'car', count = 1 }"),
            "never happen",
        ),
    ] {
        let folder = Folder::with(&[
            ("good.toml", b"scene = 'oni'\nseconds = 0\nexpect = { entity = 'oni', count = 1 }"),
            ("bad.toml", script.as_bytes()),
            ("night.onirec", include_bytes!("../version1/mid-night.onirec")),
        ]);
        let said = folder.ends_with(2, &["test", "."]).replace(MAIN_SEPARATOR, "/");
        assert!(said.contains("ok     ./good.toml") && said.contains(cause), "{script}: {said}");
    }
    assert!(Folder::with(&[("it.toml", b"")]).ends_with(2, &["sim", "it.toml"]).contains("empty"));
}

#[test]
fn replay_holds_a_script_to_the_expectations_that_are_due() {
    let script = expecting("at = 2, event = 'hit', count = 9");
    let folder = Folder::with(&[("night.toml", NIGHT), ("it.toml", &script)]);
    folder.ends_with(1, &["replay", "it.toml"]);
    folder.ends_with(1, &["replay", "it.toml", "--at", "3"]);
    folder.ends_with(0, &["replay", "it.toml", "--at", "3", "--trace", "-"]);

    // This one is due at the end, but the throw at 5 s has already broken it.
    fs::write(folder.path("it.toml"), expecting("event = 'thrown', count = 0")).unwrap();
    folder.ends_with(4, &["replay", "it.toml", "--at", "4"]);
    folder.ends_with(1, &["replay", "it.toml", "--at", "6"]);
}

#[test]
fn a_count_of_zero_that_nothing_could_spoil_is_refused() {
    let scene = b"entity = [
        { kind = 'block', name = 'floor', pos = [0, -1, 0], size = [30, 1, 30] },
        { kind = 'wall', pos = [0, 0, -9] },
        { kind = 'oni', pos = [9, 0, 0], told_of = 'wall' },
        { kind = 'car', pos = [-9, 0, 0] },
    ]
    rule = [{ name = 'Too-Late', when = { after = 99 }, then = [{ sound = 'gong' }, { sound = 'bell', loop = true }] }]";
    for (event, status, said) in [
        ("'fired', rule = 'too_late'", 0, ""),
        ("'fired', rule = 'too_lat'", 2, "did you mean `Too-Late`?"),
        ("'sounded', sound = 'gong'", 0, ""),
        ("'sounded', sound = 'gnog'", 2, "did you mean `gong`?"),
        ("'sounded', sound = 'bell'", 2, "without `loop`"),
        ("'contact', entity = 'oni'", 0, ""),
        ("'contact', entity = 'wall'", 0, ""),
        ("'contact', id = 'oni', other = 'wall'", 0, ""),
        ("'contact', entity = 'car'", 2, "told_of"),
        ("'contact', id = 'wall'", 2, "told_of"),
        ("'contact', entity = 'oni', other = 'car'", 2, "told_of"),
    ] {
        let script =
            format!("scene = 'it.toml'\nseconds = 1\nexpect = {{ event = {event}, count = 0 }}");
        let folder = Folder::with(&[("it.toml", scene), ("test.toml", script.as_bytes())]);
        assert!(folder.ends_with(status, &["test", "test.toml"]).contains(said), "{event}");
    }
}

#[test]
fn a_script_from_a_won_night_pins_the_win_whatever_the_names() {
    let named = "{ kind = 'oni', name = 'head', pos = [5, 0, 5], speed = 0 },
        { kind = 'oni', name = 'Oni', pos = [7, 0, 5], speed = 0 }, { kind = 'oni', pos = [-7, 0, 5], speed = 0 },
        { kind = 'lantern'";
    let scene = str::from_utf8(NIGHT).unwrap().replace("{ kind = 'lantern'", named);
    let folder = Folder::with(&[("night.toml", scene.as_bytes()), ("play.toml", PLAY.as_bytes())]);
    folder.ends_with(0, &["replay", "play.toml", "--record", "it.onirec"]);
    folder.ends_with(0, &["replay", "it.onirec", "--to-script", "won.toml"]);
    folder.ends_with(0, &["test", "won.toml"]);
    fs::write(folder.path("night.toml"), scene.replace("hits = 1", "hits = 99")).unwrap();
    let said = folder.ends_with(1, &["test", "won.toml"]);
    assert!(said.contains("`phase` to be \"won\"") || said.contains("`score`"), "{said}");
    assert!(said.contains("`defeated` events"), "{said}");
}

#[test]
fn damage_part_way_is_no_pass_and_becomes_no_script() {
    let mut bytes = include_bytes!("../present-rules.onirec").to_vec();
    let place = bytes.len() - 300;
    bytes[place] ^= 1;
    let folder = Folder::with(&[("it.onirec", &bytes)]);
    let said = folder.ends_with(2, &["replay", "it.onirec", "--to-script", "it.toml"]);
    assert!(said.contains("damaged after tick") && !folder.path("it.toml").exists(), "{said}");
    folder.ends_with(2, &["film", "it.onirec", "it.gif"]);
    let whole = said.split("`--at ").nth(1).unwrap().split('`').next().unwrap();
    folder.ends_with(0, &["replay", "it.onirec", "--at", whole, "--to-script", "it.toml"]);
    folder.ends_with(0, &["test", "it.toml"]);
}

#[cfg(unix)]
#[test]
fn a_signal_is_no_pass() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let script = |seconds| {
        format!("scene = 'garden'\nseconds = {seconds}\nexpect = {{ entity = 'car', count = 1 }}")
    };
    let folder =
        Folder::with(&[("a.toml", script(1).as_bytes()), ("b.toml", script(86_400).as_bytes())]);
    folder.ends_with(0, &["sim", "garden", "--record", "it.onirec"]);
    // Each command writes to standard error once it has started. A full pipe then blocks `replay`.
    for (signal, line) in [
        ("-INT", "test . -j 1 --junit junit.xml"),
        ("-TERM", "replay it.onirec --to-script new.toml --trace /dev/stderr"),
    ] {
        let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut said = String::new();
        stderr.read_line(&mut said).unwrap();
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        stderr.read_to_string(&mut said).unwrap();
        let output = crate::program::checked(child.wait_with_output().unwrap(), 130);
        assert!(
            said.contains("interrupted")
                && !String::from_utf8_lossy(&output.stdout).contains("verified")
        );
    }
    assert!(
        fs::read_to_string(folder.path("junit.xml"))
            .unwrap()
            .contains("tests=\"2\" failures=\"0\" errors=\"1\"")
    );
    assert!(!folder.path("new.toml").exists());
}
