//! Tests the sound of a running simulation.

use onigokko_sim::{Input, Scene, Sim};

use crate::measure::*;

/// Each ear's energy and the highest peak, in three seconds among `oni`.
fn heard(oni: &str) -> ([f32; 2], f32) {
    let text = format!(
        "entity = [{{ kind = 'block', pos = [0, -1, 0], size = [40, 1, 40] }}, {{ kind = 'oni', blows = true, {oni} }}]"
    );
    let scene =
        Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), APP.registry()).unwrap();
    let frames = APP.listen_to(&mut Sim::new(scene.into(), 0), 270, |_| Input::default());
    (ears(&frames).map(|ear| ear * ear), peak(&frames))
}

#[test]
fn an_oni_is_louder_in_the_ear_on_its_side() {
    let ([left, right], _) = heard("pos = [-4, 0, 0]");
    let ([far, near], _) = heard("pos = [4, 0, 0]");
    assert!(left > 2.0 * right && near > 2.0 * far && right > 0.0, "{left} {right}, {far} {near}");
}

#[test]
fn a_mob_that_strikes_all_at_once_does_not_clip() {
    let (_, peak) = heard("count = 40, spread = [9, 9], speed = 3");
    assert!((0.3..1.0).contains(&peak), "{peak}");
}

#[test]
fn a_scenes_sounds_are_heard_where_and_while_it_says() {
    let seconds = |text: &str| {
        let text = format!(
            "entity = [{{ kind = 'block', pos = [0, -1, 0] }}, {{ kind = 'group', name = 'left', pos = [-2, 1, 0] {text}"
        );
        let scene =
            Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), APP.registry()).unwrap();
        let frames = APP.listen_to(&mut Sim::new(scene.into(), 0), 450, |_| Input::default());
        [0, 1, 4].map(|second| ears(&frames[second * frames.len() / 5..][..frames.len() / 5]))
    };
    let [before, [left, right], _] =
        seconds("}]\nrule = { when = { after = 1.05 }, then = { sound = 'bell', at = 'left' } }");
    assert!(before[0] < 1e-6 && left > 1.5 * right && right > 1e-3, "{left} {right}");
    let rules = "}]\nrule = [{ when = { after = 0 }, then = { sound = 'motor', loop = true } }, { when = { after = 2 }, then = { silence = 'motor' } }]";
    let [_, [left, right], after] = seconds(rules);
    assert!(
        (left / right - 1.0).abs() < 0.2 && after[0] < left / 100.0,
        "{left} {right} {after:?}"
    );
    let [.., [left, right]] = seconds(", sound = 'motor' }]");
    assert!(left > 1.5 * right && right > 1e-3, "{left} {right}");
}
