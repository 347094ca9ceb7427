//! `onigokko test`: the project's own scenarios, and the report of a failure.

use std::fs;
use std::path::Path;

use crate::program::Folder;

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/scenarios");

/// Runs the project's scenarios that expect a picture, or else all the others. Each is named, since a
/// script that was mistaken for a scene would be silently skipped.
fn run_scenarios(with_pictures: bool) {
    let files =
        walkdir::WalkDir::new(SCENARIOS).into_iter().map(|entry| entry.unwrap().into_path());
    let scripts = files.filter(|path| {
        path.extension() == Some("toml".as_ref())
            && !path.starts_with(Path::new(SCENARIOS).join("scenes"))
            && fs::read_to_string(path).unwrap().contains("picture =") == with_pictures
    });
    let scripts = Vec::from_iter(scripts.map(|path| path.to_str().unwrap().to_owned()));
    let arguments = Vec::from_iter(["test"].into_iter().chain(scripts.iter().map(String::as_str)));
    let summary = Folder::with(&[]).prints(0, &arguments);
    assert_eq!(summary.trim(), format!("{} passed, 0 failed", scripts.len()));
}

#[test]
fn the_projects_scenarios_pass() {
    run_scenarios(false);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_projects_picture_scenarios_pass() {
    run_scenarios(true);
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_picture_that_is_missing_fails_and_says_how_to_make_it() {
    let folder = Folder::with(&[("it.toml", b"scene = 'oni'\nexpect = { picture = 'none.png' }")]);
    assert!(folder.ends_with(1, &["test", "it.toml"]).contains("--update-pictures"));
}

#[cfg(unix)]
#[test]
fn the_command_to_watch_a_failure_opens_the_script_whatever_its_name() {
    for name in ["-x.toml", "bug.txt", "bug", "it's $a.toml", "two\nlines.toml"] {
        let script = b"scene = 'oni'\nseconds = 1\nexpect = { event = 'hit' }";
        let folder = Folder::with(&[(name, script)]);
        let said = folder.ends_with(1, &["test", "--", name]);
        let arguments = said.split("watch:    onigokko").nth(1).unwrap().lines().next().unwrap();
        let mut shell = std::process::Command::new("bash");
        shell.arg("-c").arg(format!("'{}' {arguments}", env!("CARGO_BIN_EXE_onigokko")));
        shell.current_dir(folder.path("")).env_clear();
        // It gets as far as opening the window.
        let said = crate::program::checked(shell.output().unwrap(), 3).stderr;
        assert!(String::from_utf8_lossy(&said).contains("no display"), "{name}");
    }
}

#[test]
fn each_kind_of_expectation_can_fail_and_says_where_what_and_how_to_watch() {
    let misses = [
        (
            "at = 1\nentity = 'oni'\npos = [0, 0, -1]",
            "at tick 90",
            "[0.000, 0.000, -1.500], 0.500 m off",
        ),
        ("at = 1\nentity = 'oni'\nyaw = 90", "yaw 90 ± 1", "180.00"),
        ("throughout = true\nentity = 'oni'\ndistance = { min = 1.5001 }", "at tick 90", "1.500 m"),
        (
            "between = [0.5, 1.5]\nentity = 'oni'\nstate = 'idle'",
            "between 0.50 s and 1.50 s",
            "walk",
        ),
        ("entity = 'oni'\ncount = 2", "2 of \"oni\"", "actual:   1"),
        ("event = 'hit'", "at least 1 `hit`", "actual:   0"),
        ("entity = 'onni'\ncount = 0", "the scene to have", "did you mean `oni`?"),
    ];
    for (expectation, expected, actual) in misses {
        let folder = Folder::with(&[(
            "a &b.toml",
            format!("scene = 'oni'\nseconds = 3\n[[expect]]\n{expectation}").as_bytes(),
        )]);
        let said = folder.ends_with(1, &["test", ".", "--junit", "junit.xml"]);
        let watch = if cfg!(windows) { r#"".\a &b.toml""# } else { "'./a &b.toml'" };
        let watch = format!("onigokko replay {watch} --desktop --at ");
        for part in ["a &b.toml:3:", expected, actual, &watch] {
            assert!(said.contains(part), "{part} is not in {said}");
        }
        let junit = fs::read_to_string(folder.path("junit.xml")).unwrap();
        assert!(
            junit.contains("tests=\"1\" failures=\"1\"")
                && junit.contains("a &#38;b.toml")
                && !junit.contains("&b"),
            "{junit}"
        );
    }
}

#[test]
fn finding_nothing_to_check_is_an_error() {
    let folder = Folder::with(&[
        ("scenes/it.toml", b"entity = []"),
        ("idle.toml", b"scene = 'oni'"),
        ("broken/it.toml", b"scene = "),
    ]);
    for (path, cause) in [
        ("scenes", "no script"),
        ("gone", "gone"),
        ("idle.toml", "no `[[expect]]`"),
        ("broken", "it.toml:1:"),
    ] {
        assert!(folder.ends_with(2, &["test", path]).contains(cause), "{path}");
    }
}

#[test]
fn a_plot_has_each_entitys_path_and_its_name_as_text() {
    let scene = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }, { kind = 'oni', name = '<a&b>', pos = [0, 0, -3] }]";
    let folder = Folder::with(&[("it.toml", scene)]);
    folder.ends_with(0, &["sim", "it.toml", "--seconds", "2", "--plot", "it.svg"]);
    let svg = fs::read_to_string(folder.path("it.svg")).unwrap();
    // The plot is 5 m tall in 900 pixels, and the oni walks 1 m down it.
    assert!(
        svg.contains("points=\"180.0,180.0 ") && svg.contains("cx=\"180.0\" cy=\"360.0\""),
        "{svg}"
    );
    assert!(svg.contains("&#60;a&#38;b&#62; 3") && svg.matches("<polyline").count() == 2);
}
