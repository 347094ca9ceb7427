//! The features of a night: bonuses, charms, the gong, the chief, and lessons.

use std::sync::Arc;

use glam::{Vec3, vec3};
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::controls::RECALL;
use onigokko_sim::night::{self, Night, Source, Stage, rack_slot};
use onigokko_sim::{Id, Input};

use crate::run::{FLOOR, Run, looking, parse};

fn night(night: &str, watches: &str, entities: &str, seed: u64) -> Run {
    let text = format!(
        "night = {{ {night} }}\nwatch = [{watches}]\nentity = [{FLOOR}, {{ kind = 'lantern', pos = [9, 0, 9] }}, {entities}]"
    );
    Run::new(Arc::new(parse(text.as_bytes()).unwrap()), seed)
}

fn state(run: &Run) -> &Night {
    night::progress_and_rules(&run.sim).unwrap().0
}

fn shoot(run: &mut Run, at: Vec3) -> &mut Run {
    run.input.head = looking(Input::STANDING_HEAD.pos, at);
    run.throw().wait(0.7)
}

const DUMMY: &str = "kind = 'oni', count = 0, pos = [0, 0, -5], yaw = 180, follow = { speed = 0, knock_speed = 0 }, blows = true";
const BODY: Vec3 = vec3(0.0, 0.6, -5.0);

#[test]
fn a_streak_multiplies_until_a_miss_and_the_tally_adds_up_to_the_score() {
    let oni = format!("{{ {DUMMY}, health = {{ hits = 5, head = 2 }} }}");
    let scores = [("bonuses = true", false), ("bonuses = true", true), ("", false)].map(
        |(rules, misses)| {
            let mut run = night(rules, "{ waves = { send = 'oni' } }", &oni, 1);
            shoot(shoot(run.wait(0.1), vec3(0.0, 1.125, -5.0)), BODY);
            if misses {
                shoot(&mut run, vec3(3.0, 0.0, 0.0));
            }
            let night = state(shoot(shoot(&mut run, BODY), BODY));
            assert_eq!(night.score.tally.iter().sum::<u32>(), night.score.points);
            [Source::Foes, Source::HeadShot, Source::Streak]
                .map(|source| night.score.tally[source as usize])
        },
    );
    assert_eq!(scores, [[100, 200, 20], [100, 200, 10], [100, 0, 0]]);
}

#[test]
fn one_ball_through_a_line_is_a_combo() {
    let line = "{ kind = 'player', quiver = { charged = ['tanuki'] } }, { kind = 'oni', name = 'next', count = 0, pos = [0, 0, -6.05], speed = 0, blows = true }";
    let mut run = night(
        "bonuses = true",
        "{ waves = [{ send = 'oni' }, { send = 'next' }] }",
        &format!("{{ {DUMMY} }}, {line}"),
        1,
    );
    assert_eq!(
        state(shoot(run.wait(0.1), vec3(0.0, 1.0, -5.0))).score.tally[Source::Combo as usize],
        300
    );
}

fn between_watches(seed: u64) -> Run {
    let things =
        "{ kind = 'charm_rack', pos = [0, 0, 3] }, { kind = 'gong', pos = [3, 0, 0], yaw = 90 }";
    let watches = "{ waves = { send = 'oni' } }, { gather = 60, waves = { send = 'oni' } }";
    let mut run =
        night("", watches, &format!("{{ {DUMMY}, health = {{ hits = 1 }} }}, {things}"), seed);
    shoot(run.wait(0.1), BODY).wait(3.0);
    run
}

#[test]
fn the_charm_that_is_pointed_at_is_taken_and_the_offers_vary_by_seed() {
    let offers = [1, 2].map(|seed| {
        let mut run = between_watches(seed);
        let offers = state(&run).charms.offers.clone();
        let place = rack_slot(run.sim.world(), 2).unwrap().0.pos;
        assert!(state(shoot(&mut run, BODY)).charms.taken.is_empty());
        assert_eq!(state(shoot(shoot(&mut run, place), place)).charms.taken, offers[2..]);
        offers
    });
    assert_ne!(offers[0], offers[1]);
}

#[test]
fn the_gong_leaves_three_seconds_and_one_who_chose_nothing_gets_a_charm() {
    let mut run = between_watches(1);
    let seconds =
        shoot(&mut run, vec3(3.0, 1.0, 0.0)).until(4.0, |run| state(run).stage == Stage::Watch);
    assert!(seconds > 2.0 && run.count("ready") == 1 && state(&run).charms.taken.len() == 1);
}

#[test]
fn waves_vary_by_seed_only_where_the_night_says_so() {
    let things = format!(
        "{{ {DUMMY} }}, {{ {DUMMY}, name = 'other' }}, {{ kind = 'group', name = 'a', pos = [9, 0, 0] }}, {{ kind = 'group', name = 'b', pos = [-9, 0, 0] }}"
    );
    let ways = |rules, wave| {
        let arrivals = (1..12).map(|seed| {
            let mut run = night(rules, wave, &things, seed);
            let seconds = run.until(9.0, |run| run.count("arrived") == 1);
            let name = if run.all("oni").is_empty() { "other" } else { "oni" };
            (seconds.to_bits(), name, run.pos(name).x > 0.0)
        });
        let all = Vec::from_iter(arrivals);
        [
            all.iter().any(|arrival| arrival.0 != all[0].0),
            all.iter().any(|arrival| arrival.1 != all[0].1),
            all.iter().any(|arrival| arrival.2 != all[0].2),
        ]
    };
    assert_eq!(ways("", "{ waves = { at = 4, send = 'oni', gate = 'a' } }"), [false; 3]);
    assert_eq!(
        ways("jitter = 2", "{ waves = { at = 4, send = ['oni', 'other'], gate = ['a', 'b'] } }"),
        [true; 3]
    );
}

#[test]
fn a_chief_is_warded_as_it_changes_and_its_fall_ends_the_watch() {
    let wave = "{ waves = { send = 'oni', phases = [{ below = 0.5, becomes = 'angry', calls = 'imp', count = 2 }] } }";
    let things = format!(
        "{{ {DUMMY}, health = {{ hits = 4 }} }}, {{ {DUMMY}, name = 'angry', stomp = {{ range = 1 }} }},
        {{ kind = 'oni', name = 'imp', count = 0, pos = [9, 0, -9], speed = 0 }}"
    );
    let mut run = night("", wave, &things, 1);
    shoot(shoot(run.wait(0.1), BODY), BODY);
    assert_eq!((run.count("enraged"), run.all("imp").len()), (1, 2));
    assert_eq!(shoot(&mut run, BODY).count("blocked"), 1);
    run.until(10.0, |run| run.count("stomped") == 1);
    assert_eq!(state(shoot(shoot(&mut run, BODY), BODY)).stage, Stage::Watch);
    assert_eq!((state(run.wait(1.5)).stage, run.count("defeated")), (Stage::Won, 1));
}

#[test]
fn each_lesson_comes_before_its_first_attack() {
    let foes = "{ kind = 'oni', name = 'club', count = 0, pos = [0, 0, -1.2], blows = true },
        { kind = 'oni', name = 'sweep', count = 0, pos = [1.2, 0, 0], blows = { sweep = true } },
        { kind = 'oni', name = 'foot', count = 0, pos = [0, 0, 4], speed = 0, stomp = true },
        { kind = 'oni', name = 'fire', count = 0, pos = [-6, 0, 0], speed = 0, hurl = true }";
    let waves = "{ practice = 60, waves = [{ send = 'club' }, { send = 'sweep' }, { send = 'foot' }, { send = 'fire' }] }";
    let mut run = night("", waves, foes, 1);
    run.wait(20.0);
    for (name, lesson) in
        [("club", "dodge"), ("sweep", "duck"), ("foot", "jump"), ("fire", "return")]
    {
        let taught = run.events.iter().position(|event| event["lesson"] == lesson);
        let attacked = run
            .events
            .iter()
            .position(|event| event["type"] == "wound_up" && event["id"] == run.id(name).0);
        assert!(taught.unwrap() < attacked.unwrap(), "{name}");
    }
}

#[test]
fn a_held_throw_dismisses_the_result_and_a_tapped_one_does_not() {
    let oni = "{ kind = 'oni', count = 0, pos = [0, 0, -1], blows = true }";
    let mut run = night("", "{ gather = 1, waves = { send = 'oni' } }", oni, 1);
    run.until(9.0, |run| state(run).stage == Stage::Lost);
    for _ in 0..20 {
        run.throw().wait(0.3);
    }
    assert_eq!(state(&run).stage, Stage::Lost);
    run.input.controls.buttons.select = true;
    assert_eq!(state(run.wait(1.1)).stage, Stage::Gathering);
}

#[test]
fn a_head_shot_pays_for_its_damage_so_weak_balls_earn_no_more_than_a_charged_one() {
    let oni = format!("{{ {DUMMY}, health = {{ hits = 6, head = 2 }} }}");
    let points = ["[]", "['plain']"].map(|charged| {
        let player =
            format!("{{ kind = 'player', quiver = {{ charged = {charged}, recharge = 0.3 }} }}");
        let things = format!("{oni}, {player}");
        let mut run = night("bonuses = true", "{ waves = { send = 'oni' } }", &things, 1);
        run.wait(0.1);
        for _ in 0..3 {
            shoot(&mut run, vec3(0.0, 1.125, -5.0));
        }
        (run.count("hit"), state(&run).score.tally[Source::HeadShot as usize])
    });
    assert_eq!(points, [(3, 600), (1, 600)]);
}

#[test]
fn the_fight_stops_for_the_chiefs_fall() {
    let waves = "{ waves = [{ send = 'oni', phases = [{ below = 0.1 }] }, { send = 'imp', count = 3, every = 0 }] }";
    let things = format!(
        "{{ {DUMMY}, health = {{ hits = 1, linger = 3 }} }},
        {{ kind = 'oni', name = 'imp', count = 0, pos = [6, 0, -6], speed = 0, hurl = true }}"
    );
    let mut run = night("", waves, &things, 1);
    assert_eq!(run.wait(0.1).all("imp").len(), 3);
    shoot(&mut run, BODY);
    assert_eq!((run.all("oni").len(), run.all("imp").len()), (1, 0));
    assert_eq!((state(&run).stage, state(run.wait(3.0)).stage), (Stage::Watch, Stage::Won));
}

/// A car that drives straight into a spirit as soon as there is one, and on to an offering box.
const ERRAND: &str = "{ kind = 'player', quiver = true }, { kind = 'car', pos = [4, 0, 0], cargo = true },
    { kind = 'scared', name = 'wisp', count = 0, pos = [4, 0, -0.5], scale = 0.3, speed = 0, spirit = { shy = true, hover = 0.1 } },
    { kind = 'offering_box', pos = [4, 0, -1.5], scale = 0.3 }";

#[test]
fn a_player_who_runs_dry_in_a_watch_refills_by_catching_a_spirit() {
    let things = format!("{{ {DUMMY} }}, {ERRAND}");
    let balls = ["spirit = 'wisp', refill = 8", "spirit = 'wisp'"].map(|rules| {
        let mut run = night(rules, "{ waves = { send = 'oni' } }", &things, 1);
        run.input.controls.game_stick.y = 1.0;
        let world = run.wait(2.0).sim.world();
        world.get::<Quiver>(Id::PLAYER).unwrap().charged.len()
    });
    assert!(balls[0] >= 8 && balls[1] == 0, "{balls:?}");

    let onto_the_car = things.replace("pos = [4, 0, -0.5]", "pos = [4, 0, 0]");
    let rules = "spirit = 'wisp', refill = 8";
    let mut parked = night(rules, "{ waves = { send = 'oni' } }", &onto_the_car, 1);
    assert!(parked.wait(3.0).count("caught") > 0 && parked.count("refilled") == 0);
}

#[test]
fn losing_on_purpose_and_retrying_does_not_raise_the_score() {
    let things = format!(
        "{{ kind = 'oni', count = 0, pos = [0, 0, -1.2], yaw = 180, blows = true }}, {ERRAND}"
    );
    let watch = "{ gather = 6, spirits = 1, waves = { send = 'oni' } }";
    let mut run = night("spirit = 'wisp'", watch, &things, 1);
    let scores = [0; 3].map(|_| {
        run.input.controls.game_stick.y = 1.0;
        run.until(8.0, |run| state(run).stage == Stage::Watch);
        let points = state(&run).score.points;

        run.input.controls.game_stick.y = 0.0;
        run.until(30.0, |run| state(run).stage == Stage::Lost);
        run.wait(3.0).input.controls.buttons.select = true;
        run.input.controls.buttons.actions.set(RECALL, true);
        run.until(3.0, |run| state(run).stage == Stage::Gathering);
        run.input.controls.buttons = Default::default();
        points
    });
    assert!(run.count("delivered") >= 3 && scores[0] > 0);
    assert_eq!(scores, [scores[0]; 3]);
}
