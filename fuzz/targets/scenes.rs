//! Parses a scene, and plays a few ticks of a small one.
#![no_main]

use libfuzzer_sys::fuzz_target;
use onigokko_fuzz::{mutate_with, seeds, text, world};
use onigokko_sim::Sim;

const TICKS: u64 = 8;

mutate_with!(|bytes, rng| text::mutate(bytes, include_str!("../dictionaries/scenes.dict"), rng));

fuzz_target!(init: seeds::plant("scenes", seeds::files("toml")), |bytes: &[u8]| {
    let Some(scene) = world::scene(bytes).filter(|scene| world::is_small(scene)) else { return };
    let mut sim = Sim::new(scene, 1);
    (0..TICKS).for_each(|tick| sim.step(&world::busy(tick)));
    world::check_places(&sim);
});
