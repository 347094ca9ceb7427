//! The text that an entity shows: its own, or the latest that a rule has written on it.

use std::fmt::{self, Display};

use onigokko_world::rules::{Progress, Written};
use onigokko_world::{Id, Sim, TICKS_PER_SECOND};

use crate::language::Messages;

/// The text of the entity `id`, if it has any. `{score}` and `{time}` are filled in only in what a
/// rule has written.
pub(super) fn text_of<'a>(sim: &'a Sim, id: Id, messages: &'a Messages) -> Option<impl Display> {
    let written = sim.world().read::<Written>(id);
    let text = match &written {
        Some(written) => &written.text,
        None => sim.prefab(id)?.look.text.as_deref()?,
    };
    let is_a_template = written.is_some();
    let text = messages.translate_scene_text(Some(text).filter(|text| !text.is_empty())?);
    Some(fmt::from_fn(
        move |out| {
            if is_a_template { fill_in(&text, sim, out) } else { out.write_str(&text) }
        },
    ))
}

fn fill_in(template: &str, sim: &Sim, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let score = || sim.scene().registry.read_status("score", sim.world(), sim.scene());
    let ending = sim.world().resource::<Progress>().ending;
    let seconds = ending.map_or(sim.age(), |ending| ending.length) / u64::from(TICKS_PER_SECOND);

    for piece in template.split_inclusive('}') {
        if let Some(before) = piece.strip_suffix("{score}") {
            write!(out, "{before}{}", score().unwrap_or(0.into()))?;
        } else if let Some(before) = piece.strip_suffix("{time}") {
            write!(out, "{before}{}:{:02}", seconds / 60, seconds % 60)?;
        } else {
            out.write_str(piece)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Input, Registry, Sandbox, Scene};

    use super::*;

    #[test]
    fn written_text_follows_the_score_and_the_clock_and_an_entitys_own_stays_literal() {
        let scene = b"entity = [{ kind = 'sign', text = 'own {score}' }]
            rule = [
                { when = { after = 1 }, then = { write = '{score} in {time} {x}', on = 'sign' } },
                { every = 30, then = { score = 5 } },
                { when = { after = 62 }, then = { write = '', on = 'sign' } },
            ]";
        let scene = Scene::parse_with("it", scene, &mut |_| Ok(None), &Registry::of::<Sandbox>());
        let mut sim = Sim::new(scene.unwrap().into(), 0);
        let messages = crate::app::for_tests().catalogue.messages(Default::default());
        let texts = [0, 2, 61, 63].map(|seconds| {
            while sim.tick() < seconds * u64::from(TICKS_PER_SECOND) {
                sim.step(&Input::default());
            }
            text_of(&sim, Id(2), messages).map(|text| text.to_string()).unwrap_or_default()
        });
        assert_eq!(texts, ["own {score}", "0 in 0:02 {x}", "10 in 1:01 {x}", ""]);
    }
}
