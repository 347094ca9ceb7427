//! `onigokko test`: the project's own scenarios, and what a failure tells.

use std::fs;

use crate::program::Folder;

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn the_projects_scenarios_pass() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/scenarios");
    let said = Folder::with(&[]).ends_with(0, &["test", root]);

    // A script that was taken for a scene would be passed over in silence.
    let topics = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    for topic in topics.filter(|path| path.is_dir() && !path.ends_with("scenes")) {
        let files = fs::read_dir(topic).unwrap().map(|entry| entry.unwrap().path());
        for script in files.filter(|path| path.extension() == Some("toml".as_ref())) {
            assert!(said.contains(script.to_str().unwrap()), "{script:?} did not run");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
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
        ("picture = 'none.png'", "the picture", "--update-pictures"),
    ];
    for (expectation, expected, actual) in misses {
        let folder = Folder::with(&[(
            "a <b>.toml",
            format!("scene = 'oni'\nseconds = 3\n[[expect]]\n{expectation}").as_bytes(),
        )]);
        let said = folder.ends_with(1, &["test", ".", "--junit", "junit.xml"]);
        for part in
            ["a <b>.toml:3:", expected, actual, "onigokko replay './a <b>.toml' --desktop --at "]
        {
            assert!(said.contains(part), "{part} is not in {said}");
        }
        let junit = fs::read_to_string(folder.path("junit.xml")).unwrap();
        assert!(
            junit.contains("tests=\"1\" failures=\"1\"")
                && junit.contains("a &#60;b&#62;.toml")
                && !junit.contains("<b>"),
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
