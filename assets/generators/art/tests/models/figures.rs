//! The clips that the game times its rules by.

use glam::{Vec3, vec3};

use crate::reading::{bounds, clip, joint_at, key_times, model_from_node, open, posed};

const LAST_KEY: usize = 40;

fn key_of_impact(model: &gltf::Gltf, blow: &str) -> usize {
    let times = key_times(model, &clip(model, blow));
    times.iter().position(|time| (time - 0.12).abs() < 1e-4).expect("a key at 0.12 s")
}

#[test]
fn the_oni_always_has_a_foot_planted_and_sliding_back_at_half_a_metre_a_second() {
    let oni = open("oni");
    let walk = clip(&oni, "walk");
    let feet = ["foot_left", "foot_right"]
        .map(|name| oni.nodes().find(|node| node.name() == Some(name)).expect(name));
    let ankle = |foot, clip, key| Vec3::from(model_from_node(&oni, foot, clip, key).translation);
    let idle = clip(&oni, "idle");
    let standing_height = ankle(&feet[0], &idle, 0).y;

    for (key, times) in key_times(&oni, &walk).windows(2).enumerate() {
        let planted: Vec<_> = feet
            .iter()
            .map(|foot| [key, key + 1].map(|key| ankle(foot, &walk, key)))
            .filter(|ends| ends.iter().all(|end| (end.y - standing_height).abs() < 1e-3))
            .collect();
        assert!(!planted.is_empty(), "both feet are up at key {key}");
        for [from, to] in planted {
            let velocity = (to - from) / (times[1] - times[0]);
            assert!(velocity.abs_diff_eq(Vec3::NEG_Z * 0.5, 0.005), "{velocity} at key {key}");
        }
    }
}

#[test]
fn the_club_rises_overhead_and_meets_the_ground_ahead_on_time() {
    for name in ["oni", "chief"] {
        let model = open(name);
        assert!(bounds(&posed(&model, "windup", LAST_KEY)).1.y > 1.75, "{name}");

        let impact = key_of_impact(&model, "strike");
        let lowest_ahead = |key| {
            let ahead = posed(&model, "strike", key).into_iter().filter(|point| point.z > 0.7);
            ahead.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
        };
        let hit = lowest_ahead(impact);
        assert!(hit.y.abs() < 0.04 && hit.distance(vec3(0.0, 0.0, 1.1)) < 0.15, "{name}: {hit}");
        assert!(lowest_ahead(impact - 1).y > 0.15, "{name} lands early");
    }
}

#[test]
fn the_foot_rises_above_the_hips_and_lands_on_time() {
    let oni = open("oni");
    let foot_y = |clip, key| joint_at(&oni, "foot_left", clip, key).y;
    assert!(foot_y("raise", LAST_KEY) > joint_at(&oni, "hips", "raise", LAST_KEY).y);
    let (impact, standing) = (key_of_impact(&oni, "stomp"), foot_y("idle", 0));
    assert!((foot_y("stomp", impact) - standing).abs() < 1e-3);
    assert!(foot_y("stomp", impact - 1) > standing + 0.05);
}

#[test]
fn each_blow_starts_where_its_warning_ends_and_keeps_the_right_foot_planted() {
    let oni = open("oni");
    let planted = joint_at(&oni, "foot_right", "idle", 0);
    for (warning, blow) in [("windup", "strike"), ("raise", "stomp")] {
        for (held, released) in posed(&oni, warning, LAST_KEY).into_iter().zip(posed(&oni, blow, 0))
        {
            assert!(held.distance(released) < 1e-3, "{blow} jumps at {held}");
        }
        for (clip, key) in
            [warning, blow].into_iter().flat_map(|clip| (0..=LAST_KEY).map(move |key| (clip, key)))
        {
            let foot = joint_at(&oni, "foot_right", clip, key);
            assert!(foot.distance(planted) < 0.005, "{clip} at key {key}: {foot}");
        }
    }
}

#[test]
fn each_hand_closes_round_the_grip_from_its_own_side() {
    let hands = [
        ("hand_left", -1.0),
        ("hand_right", 1.0),
        ("plain_hand_left", -1.0),
        ("plain_hand_right", 1.0),
    ];
    for (name, side) in hands {
        let hand = open(name);
        for finger in ["index", "middle", "ring", "little"] {
            let at = |bone, key| joint_at(&hand, &format!("{finger}_{bone}"), "grip", key);
            assert!(at(1, 0).x * side > 0.02, "{name}: the {finger} knuckle is on the wrong side");
            assert!(at(3, 0).y < -0.05, "{name}: {finger} starts bent");
            let closed = at(3, LAST_KEY);
            assert!(closed.x * side < 0.0 && closed.truncate().length() < 0.03, "{name}: {closed}");
        }
        assert!(joint_at(&hand, "thumb_3", "grip", 0).z < -0.04, "{name}");
    }
}
