//! Rules that spawn many solids on one spot.

use onigokko_world::Pose;

use crate::run::*;

const CUBE: &str =
    "{ kind = 'block', name = 'cube', size = [0.2, 0.2, 0.2], body = 'dynamic', count = 0 }";

fn overlapping_pairs(poses: &[Pose]) -> usize {
    let overlap = |a: &Pose, b: &Pose| (a.pos - b.pos).abs().max_element() < 0.18;
    let later_ones = |(index, a)| poses[index + 1..].iter().filter(|b| overlap(a, b)).count();
    poses.iter().enumerate().map(later_ones).sum()
}

#[test]
fn a_thousand_at_once_are_spread_out_on_their_own_side_of_a_wall() {
    let wall = "{ kind = 'wall', pos = [0, 0, -9], size = [80, 60, 0.1] }";
    let rule =
        "{ when = { after = 0 }, then = { spawn = 'cube', count = 1000, pos = [0, 0, -8] } }";
    let cubes = Run::new(&[CUBE, wall], &[rule]).wait(0.011).poses("cube");
    assert_eq!((cubes.len(), overlapping_pairs(&cubes)), (1000, 0));
    assert!(cubes.iter().all(|cube| cube.pos.z > -9.0 && cube.pos.y >= 0.0));
}

#[test]
fn many_small_spawns_make_no_large_pile_either() {
    let rule = "{ when = { after = 0 }, then = { spawn = 'cube', count = 3, pos = [0, 0, -8] } }";
    let cubes = Run::new(&[CUBE], &[rule; 100]).wait(0.011).poses("cube");
    assert_eq!((cubes.len(), overlapping_pairs(&cubes)), (300, 32 * 31 / 2));
}
