//! The command `explore`, which searches for a way of playing that breaks something.

mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, panic, thread};

use onigokko_document::printable;
use onigokko_replay::explore::{Explorer, Finding, MOVES_IN_A_ROUND};
use onigokko_world::{NewGame, seconds_at, tick_at};

use crate::app::App;
use crate::assets::{is_a_script, read_script};
use crate::commands::replay::{Companions, new_game_keys};
use crate::commands::test::{Expectations, Pictures};
use crate::failure::{Failure, Result};
use crate::options::{Explore, WorldChoice};
use crate::output::{self, OutputKind};
use crate::runtime::run::Run;
use crate::runtime::scripted::Scripted;
use crate::stop;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);
/// The most characters of a finding's description that go into its file's name.
const LONGEST_STEM: usize = 48;

/// Runs `explore`. After Ctrl-C, it still writes and reports what it has found.
pub fn run(app: &'static App, options: &Explore) -> Result<()> {
    let scripted = load(app, &options.file)?;
    let Scripted { script, start, .. } = &scripted;
    let pages = Vec::from_iter(options.html.iter().map(|path| (path, OutputKind::Report)));
    scripted.check_outputs(&pages)?;
    // This refuses an expectation that could never fail.
    Expectations::new(Path::new(&options.file), script, start, &Pictures::new(false))?;

    // A panic is a finding, and may happen thousands of times.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let threads = |work: &(dyn Fn() + Sync)| {
        thread::scope(|scope| {
            for _ in 0..jobs.min(MOVES_IN_A_ROUND) {
                scope.spawn(work);
            }
        });
    };
    let searched = Explorer::new(script, start, options.seed, &threads).map(|mut explorer| {
        search(&mut explorer, options.minutes);
        let findings = explorer.findings(&|| !stop::requested());
        (explorer, findings)
    });
    panic::set_hook(usual_hook);
    let (explorer, findings) = searched.map_err(|cause| {
        let help = "keep only its scene and its expectations";
        Failure::Input(format!(
            "{} cannot be explored, because {cause}\n  help: {help}",
            printable(&options.file)
        ))
    })?;

    let write = |finding| write_test(app, &scripted, finding, &options.out);
    let files = findings.iter().map(write).collect::<Result<Vec<_>>>()?;
    let report = report::Report {
        app,
        subject: &options.file,
        start,
        explorer: &explorer,
        findings: &findings,
        files: &files,
    };
    if let Some(path) = &options.html {
        output::write(path, report.html().as_bytes()).or_else(Failure::unless_reader_left)?;
    }
    output::report(&pages, &report.text()).or_else(Failure::unless_reader_left)?;

    if !findings.is_empty() {
        return Err(Failure::Check("it found a way to break something".into()));
    }
    stop::check(|| "the search was not finished".into())
}

/// Loads `file`, which is a script, a scene's file or a built-in scene's name.
fn load(app: &'static App, file: &str) -> Result<Scripted> {
    let path = Path::new(file);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    if is_toml && is_a_script(&read_script(path)?) {
        Scripted::load_without_running_bot(app, Some(path), &WorldChoice::default())
    } else {
        Scripted::load(
            app,
            None,
            &WorldChoice { scene: Some(file.to_owned()), ..WorldChoice::default() },
        )
    }
}

/// Plays rounds until `minutes` have been simulated, and shows the progress.
fn search(explorer: &mut Explorer<'_>, minutes: f64) {
    let mut last_shown = Instant::now();
    while explorer.ticks_spent < tick_at(minutes * 60.0)
        && !stop::requested()
        && explorer.play_a_round()
    {
        if last_shown.elapsed() >= PROGRESS_INTERVAL {
            last_shown = Instant::now();
            let spent = seconds_at(explorer.ticks_spent) / 60.0;
            let [states, findings] = [explorer.state_count(), explorer.finding_count()];
            writeln!(
                io::stderr(),
                "[{spent:.0}/{minutes} min] states: {states}, findings: {findings}"
            )
            .ok();
        }
    }
}

/// Writes `finding` as a script in `folder`, and returns its path. It replaces no file, and writes
/// nothing if an earlier search has left the same script there.
fn write_test(
    app: &'static App,
    scripted: &Scripted,
    finding: &Finding,
    folder: &Path,
) -> Result<PathBuf> {
    let Scripted { script, start, models, .. } = scripted;
    let run = Run::without_outputs(app, start.fork()).with_model_search(models.clone());
    let difficulty = script.difficulty.unwrap_or_default();
    let game =
        NewGame { seed: start.seed(), difficulty, stage: script.stage, ..NewGame::default() };
    let keys = new_game_keys(game, &start.scene().registry);

    let stem = file_stem(finding);
    let mut path = folder.join(format!("{stem}.toml"));
    for number in 2.. {
        let mut companions = Companions::new(&path);
        let (choice, _) = companions.choose_scenes(&run, &[Arc::clone(start.scene())]).remove(0);
        let heading = [choice.toml_entries(), keys.clone()].concat().join("\n");
        let text = format!("# {}\n{heading}\n{}", printable(&finding.description), finding.text);
        match fs::read(&path) {
            Ok(existing) if existing == text.as_bytes() => break,
            Ok(_) => path = folder.join(format!("{stem}-{number}.toml")),
            Err(_) => {
                companions.write_with(text)?;
                break;
            }
        }
    }
    Ok(path)
}

/// A name for the file of `finding`, such as `expectation-3` or `key-passed-into-wall`.
fn file_stem(finding: &Finding) -> String {
    if let Some(line) = finding.line {
        return format!("expectation-{line}");
    }
    let first_clause = finding.description.split([',', ':']).next().unwrap_or_default();
    let words = first_clause
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    Vec::from_iter(words).join("-").to_lowercase().chars().take(LONGEST_STEM).collect()
}
