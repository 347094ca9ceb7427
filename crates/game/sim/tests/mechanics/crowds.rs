//! The oni of a night differ from each other, and spread out to surround the player.

use glam::Vec2;
use onigokko_sim::behaviour::follow::Follow;

use crate::run::Run;

/// Twelve oni that start together, 14 m to the north.
fn pack(follow: &str) -> Run {
    Run::on_floor(&[&format!(
        "{{ kind = 'oni', pos = [0, 0, -14], count = 12, spread = [5, 5], speed = 1.2, follow = {{ {follow} }} }}"
    )])
}

/// The bearing of each oni when it first comes within 4.5 m of the player, in degrees from the north.
fn bearings_on_arrival(mut run: Run) -> Vec<f32> {
    let mut on_their_way = run.all("oni");
    let mut bearings = Vec::new();
    run.watch(30.0, |run| {
        on_their_way.retain(|&id| {
            let spot = run.sim.world().pose(id).spot();
            let has_arrived = spot.length() < 4.5;
            if has_arrived {
                bearings.push(Vec2::NEG_Y.angle_to(spot).to_degrees());
            }
            !has_arrived
        });
    });
    assert_eq!(on_their_way, []);
    bearings.sort_by(f32::total_cmp);
    bearings
}

#[test]
fn a_flanking_pack_arrives_from_both_sides_and_a_plain_one_from_the_front() {
    let [plain, flanking] = ["", "flank = 50"].map(|follow| bearings_on_arrival(pack(follow)));
    assert!(plain[0] > -45.0 && plain[11] < 45.0, "{plain:?}");
    assert!(flanking[0] < -50.0 && flanking[11] > 50.0, "{flanking:?}");
}

#[test]
fn variety_gives_each_copy_its_own_speed_within_the_stated_fraction() {
    let run = pack("variety = 0.15");
    let speed_of = |id| run.sim.world().get::<Follow>(id).unwrap().speed / 1.2;
    let mut factors = Vec::from_iter(run.all("oni").into_iter().map(speed_of));
    factors.sort_by(f32::total_cmp);
    assert!(
        (0.85..0.95).contains(&factors[0]) && (1.05..1.15).contains(&factors[11]),
        "{factors:?}"
    );
}
