use glam::Vec3;
use onigokko_sim::Id;
use onigokko_sim::physics::{Contact, ContactPhase};
use onigokko_sim::state;

use crate::run::*;

#[test]
fn they_hop_along_their_facing_and_turn_at_random_and_the_floor_raises_no_contact() {
    let scene = scene_of(&[FLOOR, "{ kind = 'walker', pos = [20, 0, 0] }"]);
    let yaws = [1, 2].map(|seed| {
        let mut run = Run::new(scene.clone(), seed);
        for _ in 0..900 {
            let before = run.pos("walker");
            at(
                (run.tick().pos("walker") - before) * 90.0,
                (run.pose("walker").forward() * 0.6).into(),
                0.001,
            );
        }
        assert!(run.events.is_empty());
        run.yaw("walker")
    });
    assert!(yaws[0] != yaws[1] && yaws[0] != 0.0);
}

#[test]
fn a_collision_stops_it_turns_it_away_and_is_reported_from_beginning_to_end() {
    let mut run = Run::on_floor(&[
        "{ kind = 'walker', name = 'it', pos = [5, 0, 0], wander = { whim_time = 999 } }",
        "{ kind = 'wall', pos = [5, 0, -2] }",
    ]);
    let mut states = Vec::new();
    let mut contacts = Vec::new();
    run.watch(4.5, |run| {
        states.push(run.state("it"));
        contacts.extend(run.sim.events().of::<Contact>().filter(|contact| contact.id == Id(3)));
    });
    states.dedup();
    assert_eq!(states, [state::HOP, state::STOP, state::TURN, state::HOP]);
    assert!(run.pose("it").forward().z > 0.4);

    let Contact { other, point, normal, depth, impulse, .. } = contacts[0];
    assert_eq!(other, run.id("wall"));
    at(point.with_y(0.0), [5.0, 0.0, -1.95], 1e-4);
    at(normal, Vec3::Z.into(), 1e-5);
    assert!(depth > 0.0 && depth <= 0.6 / 90.0);
    // The wanderer weighs 20.1 kg, and is stopped from 0.6 m/s.
    near(impulse, 20.1 * 0.6, 0.01);
    let mut phases: Vec<_> = contacts.iter().map(|contact| contact.phase).collect();
    phases.dedup();
    assert_eq!(phases, [ContactPhase::Begin, ContactPhase::Continue, ContactPhase::End]);
}

#[test]
fn none_escapes_from_the_garden_in_an_hour() {
    let mut run = Run::built_in("garden");
    let [lawn, pond] = ["lawn", "pond"].map(|name| run.sim.world().solid(run.id(name)).unwrap());
    let walls: Vec<_> =
        run.all("wall").into_iter().filter_map(|id| run.sim.world().solid(id)).collect();
    let kinds = ["walker", "flyer", "ghost"].map(|name| run.all(name));
    for _ in 0..90 * 3600 {
        run.tick().events.clear();
        for (kind, id) in
            kinds.iter().enumerate().flat_map(|(kind, ids)| ids.iter().map(move |&id| (kind, id)))
        {
            let pose = run.sim.world().pose(id);
            assert!(lawn.outline.distance_to(pose.spot()) < -0.19 && pose.pos.y == lawn.top);
            assert!(kind > 0 || pond.outline.distance_to(pose.spot()) > 0.19);
            assert!(
                kind > 1 || walls.iter().all(|wall| wall.outline.distance_to(pose.spot()) > 0.19)
            );
        }
    }
    // A stuck wanderer would pass the other checks. An unhindered one hops 36 m a minute.
    let least = 1000.0;
    assert!(kinds.concat().iter().all(|&id| run.sim.world().activity(id).travelled > least));
}
