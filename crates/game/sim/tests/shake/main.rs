//! Plays random scenes at random, and checks the engine's invariants after every tick.
//!
//! The test plays a few seeds. `cargo xtask shake` plays more, by setting `ONIGOKKO_SHAKE_SEEDS` to a
//! range such as `100..200`.

mod actor;
mod scene;

use std::ops::Range;
use std::sync::Arc;

use onigokko_sim::invariants::Monitor;
use onigokko_sim::{Random, Sim, ticks};

use crate::actor::Actor;

const PLAYING_SECONDS: f32 = 40.0;
/// The player then stands still for long enough that everything must come to rest.
const WAITING_SECONDS: f32 = 32.0;
/// After a snapshot is restored, the copy is compared with the original for this long.
const COMPARING_SECONDS: f32 = 2.0;

fn seeds() -> Range<u64> {
    let range = std::env::var("ONIGOKKO_SHAKE_SEEDS").unwrap_or("0..12".into());
    let (first, end) = range.split_once("..").expect("a range such as 0..12");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Plays one seed. Returns how many objects were grabbed, or what went wrong.
fn shake(seed: u64) -> Result<usize, String> {
    let mut random = Random::new(seed);
    let mut sim = Sim::new(Arc::new(scene::generate(&mut random)), seed);
    let mut actor = Actor::default();
    let mut monitor = Monitor::default();
    let snapshot_tick = ticks(random.range(1.0..PLAYING_SECONDS));
    let mut copy: Option<Sim> = None;
    let mut grab_count = 0;

    for tick in 0..ticks(PLAYING_SECONDS + WAITING_SECONDS) {
        let is_playing = tick < ticks(PLAYING_SECONDS);
        let input = if is_playing { actor.act(&sim, &mut random) } else { actor.stand_still() };
        sim.step(&input);
        grab_count += sim.events().of::<onigokko_sim::player::hands::Grabbed>().count();

        if let Err(violation) = monitor.check(&sim) {
            let name = &sim.prefab(violation.id).unwrap().name;
            let pos = sim.world().pose(violation.id).pos;
            return Err(format!("seed {seed}, tick {tick}: {violation} (`{name}` at {pos:.3})"));
        }

        if let Some(copy) = &mut copy {
            copy.step(&input);
        }
        if tick == snapshot_tick {
            copy = Some(Sim::restore(Arc::clone(sim.scene()), &sim.save()).unwrap());
        } else if tick == snapshot_tick + ticks(COMPARING_SECONDS)
            && copy.take().unwrap().hash() != sim.hash()
        {
            return Err(format!(
                "seed {seed}: the snapshot of tick {snapshot_tick} played differently"
            ));
        }
    }
    Ok(grab_count)
}

#[test]
fn random_play_breaks_no_invariant() {
    let results = Vec::from_iter(seeds().map(|seed| {
        std::panic::catch_unwind(|| shake(seed)).unwrap_or(Err(format!("seed {seed} panicked")))
    }));
    let failures = Vec::from_iter(results.iter().filter_map(|result| result.clone().err()));
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    // An actor that never got hold of anything would test very little.
    let grab_count: usize = results.into_iter().flatten().sum();
    assert!(grab_count >= seeds().count(), "only {grab_count} objects were grabbed");
}
