//! Checks that the frame thread does not allocate in a steady frame, which is one where nothing new
//! appears. Rapier is exempt, because it builds a few short lists in each step.
#![cfg(test)]

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use onigokko_bot::Bot;
use onigokko_engine::{App, Harness, Headless, SceneSource};
use onigokko_sim::night::{self, Stage};
use onigokko_sim::{Input, Pacer, Pose, ticks};

use super::horde;

static APP: LazyLock<App> = LazyLock::new(crate::app);

fn play(source: SceneSource, frames: impl FnOnce(&mut Headless)) {
    let harness = Harness::new(&APP, source, Default::default(), Default::default()).unwrap();
    let drive = |headless: &mut Headless| {
        frames(headless);
        Ok(None)
    };
    harness.play_headless(drive).unwrap();
}

fn built_in(name: &str) -> SceneSource {
    SceneSource::new(&*APP, name, Path::new(""), &[])
}

/// Runs one frame, and returns the stack trace of each allocation that rapier did not make.
fn allocations(headless: &mut Headless, input: Input) -> Vec<String> {
    // Without a pause, the recorder's thread may fall behind and run out of spare buffers.
    if headless.sim().tick().is_multiple_of(45) {
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut stacks =
        onigokko_allocations::made_in(|| headless.frame(Pacer::ONE_TICK, input).unwrap());
    stacks.retain(|stack| !stack.contains("rapier3d"));
    stacks
}

fn looking_round(frame: u32) -> Input {
    let head = Pose::new(Input::STANDING_HEAD.pos, frame as f32 / 25.0, -0.2);
    Input { head, ..Input::default() }
}

/// Warms up for two seconds, and then asserts that no frame allocates for another two.
fn assert_no_allocations(headless: &mut Headless) {
    for frame in 0..ticks(2.0) {
        headless.frame(Pacer::ONE_TICK, looking_round(frame)).unwrap();
    }
    for frame in ticks(2.0)..ticks(4.0) {
        let stacks = allocations(headless, looking_round(frame));
        assert!(stacks.is_empty(), "frame {frame}:\n{}", stacks[0]);
    }
}

#[test]
fn a_horde_marches_without_allocating() {
    play(
        SceneSource::from_text(&*APP, "horde", horde::scene(500, horde::Layout::Apart), &[]),
        assert_no_allocations,
    );
}

#[test]
fn nor_do_the_small_scenes_or_a_menu_allocate() {
    for source in ["oni", "car", "spirits", "course", "garden"].map(built_in) {
        play(source, assert_no_allocations);
    }
    play(built_in("oni"), |paused| {
        paused.pause();
        assert_no_allocations(paused);
    });
}

/// A frame is not steady if something spawns or despawns, or if some text is shown for the first time.
#[test]
fn a_watch_at_the_shrine_allocates_only_when_something_happens() {
    play(built_in("shrine"), keep_a_watch);
}

fn keep_a_watch(headless: &mut Headless) {
    let mut bot = Bot::new(0, Default::default());
    let mut was_quiet = false;
    for frame in 0..ticks(145.0) {
        let input = bot.input(headless.sim());
        if frame < ticks(130.0) {
            headless.frame(Pacer::ONE_TICK, input).unwrap();
            continue;
        }
        let stacks = allocations(headless, input);
        // A new entity is first stepped in the tick after it spawns, so that tick is not steady either.
        let is_quiet = headless.sim().events().is_empty();
        let is_steady = was_quiet && is_quiet;
        was_quiet = is_quiet;
        assert!(stacks.is_empty() || !is_steady, "frame {frame}:\n{}", stacks[0]);
    }
    let (night, _) = night::progress_and_rules(headless.sim()).unwrap();
    assert!(night.stage == Stage::Watch && night.score.points > 1000, "{night:?}");
}
