//! `cargo xtask browser`: opens the page of `onigokko test --html` in Chromium, and checks what it shows.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::packages::{self, CHROMIUM, GAME};
use crate::shell;
use crate::workspace::{BUILD, Workspace, cargo_step, dev_game};

/// An entity's name that would add elements to the page, if it were not kept as text.
const MARKUP: &str = r#""><img src=x onerror=alert(1)><script>document.write(1)</script>&amp;"#;

/// A page that loads the report in a frame, and replaces itself with a summary of it as JSON.
const INSPECTOR: &str = include_str!("browser.html");

/// The failing test in the manual's screenshot. It leaves out the key.
const EXAMPLE: &str = r#"scene = "storehouse"
step = [
    { operate = "drawer", to = 0.26 },
    { look_at = "lock" },
    { operate = "door", to = 90, timeout = 5 },
    { grab = "bale" },
]
"#;

/// What `onigokko test` exits with when a test fails.
const FAILED_STATUS: i32 = 1;

/// Checks the web page of `onigokko test --html` in Chromium
#[derive(clap::Args)]
pub struct Browser {
    /// Also renew the manual's screenshot of the page
    #[arg(long)]
    screenshot: bool,
}

impl Browser {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        packages::ensure(&[GAME, CHROMIUM])?;
        cargo_step(BUILD)?;
        let temporary = tempfile::tempdir()?;
        let folder = temporary.path();

        write_report(workspace, folder, &script_with_markup())?;
        let found = inspect(folder)?;
        // There is a picture for each of the two steps, and one for the failure.
        let expected = json!({
            "heading": "Onigokko: 0 passed, 1 failed",
            "scripts": 0,
            "pictureWidths": [480, 480, 480],
            "barsThatLeadToAStep": 2,
            "overflows": false,
        });
        ensure!(found["page"] == expected, "the page has {}, and not {expected}", found["page"]);
        let text = found["text"].as_str().unwrap_or_default();
        ensure!(
            text.contains(&format!("{MARKUP} grabbed")),
            "a name is not shown as text:\n{text}"
        );
        println!("Chromium shows the page as it should be.");

        if self.screenshot {
            write_report(workspace, folder, EXAMPLE)?;
            let picture = workspace.root.join("docs/images/report.png");
            let mut browser = chromium(folder);
            browser.arg(format!("--screenshot={}", shell::as_text(&picture)?));
            shell::output(browser.arg("--window-size=900,960").arg(folder.join("report.html")))?;
        }
        Ok(())
    }
}

/// A script that takes an entity named [`MARKUP`], and then fails.
fn script_with_markup() -> String {
    let scene = format!(
        "entity = [
            {{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }},
            {{ kind = 'block', name = '{MARKUP}', pos = [0, 0, -1], size = [0.2, 0.2, 0.2], grab = true }},
        ]"
    );
    format!(
        "scene_text = {scene:?}\nstep = [{{ grab = '{MARKUP}' }}, {{ place = [40, 0, 0], timeout = 1 }}]"
    )
}

/// Runs `script`, which must fail, and writes its page to report.html in `folder`.
fn write_report(workspace: &Workspace, folder: &Path, script: &str) -> Result<()> {
    fs::write(folder.join("escape.toml"), script)?;
    let mut test = Command::new(dev_game(&workspace.target));
    test.args(["test", "escape.toml", "--html", "report.html"]).current_dir(folder);
    let output = test.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.code() == Some(FAILED_STATUS),
        "the test did not fail as planned: {said}"
    );
    Ok(())
}

/// Returns what [`INSPECTOR`] finds in the report.
fn inspect(folder: &Path) -> Result<Value> {
    let inspector = folder.join("inspector.html");
    fs::write(&inspector, INSPECTOR)?;
    let mut browser = chromium(folder);
    browser.args(["--allow-file-access-from-files", "--dump-dom"]).arg(inspector);
    let page = shell::output(&mut browser)?;
    let summary = page.split("<!--").nth(1).and_then(|rest| rest.rsplit_once("-->"));
    Ok(serde_json::from_str(summary.context("Chromium did not load the report")?.0)?)
}

/// A headless Chromium that keeps its profile in `folder`, and can reach no host.
fn chromium(folder: &Path) -> Command {
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--hide-scrollbars"]);
    browser.args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    browser.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    // Chromium refuses to start its sandbox as root, which is how containers run.
    if rustix::process::geteuid().is_root() {
        browser.arg("--no-sandbox");
    }
    browser
}
