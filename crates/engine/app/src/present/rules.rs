//! What a scene's rules show and sound: captions, the score, the result, and the scene's own sounds.

use std::fmt;

use epaint::{Color32, Rect, pos2, vec2};
use glam::Vec3;
use onigokko_audio::{Cue, LoopSound, Rank};
use onigokko_world::rules::{Caption, Ended, Ending, Looping, Progress, Rules, Scored, Sounded};
use onigokko_world::scene::{Color, SoundUse};
use onigokko_world::{Events, Outcome, PrefabId, Scratch, Sim, TICKS_PER_SECOND};

use super::effects::{Effect, Effects};
use super::marks::FlatShape;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::presenter::{Frame, Presenter};
use super::typesetter::TextStyle;
use super::ui::BODY;
use crate::input::Pulse;
use crate::present::Soundscape;

/// Decibels. A file at full scale is then about as loud as the game's loudest sound.
const LEVEL: f32 = -6.0;
const WIDEST: f32 = 1150.0;
/// Points below the gaze, at which the newest caption ends.
const CAPTIONS_BOTTOM: f32 = 560.0;
const FADE_SECONDS: f32 = 0.25;

pub struct SceneRules;

fn cue(SoundUse { index, volume, reach }: SoundUse) -> Cue {
    Cue {
        clip: Some(index),
        ..Cue::new("", LEVEL + 20.0 * volume.max(1e-5).log10(), reach, Rank::Signal)
    }
}

impl Presenter for SceneRules {
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Sounded { pos, action, .. } in sim.events().of() {
            let used = sim.scene().section::<Rules>().and_then(|it| it.sound(action));
            used.into_iter().for_each(|it| sound.play(cue(it), pos, 1.0));
        }
    }

    fn pulse(&self, events: &Events) -> Option<Pulse> {
        let ended = events.any::<Ended>().then_some(Pulse::new(Pulse::BOTH, 0.6, 250));
        ended.or(events.any::<Scored>().then_some(Pulse::CLICK))
    }

    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        let (world, scene) = (sim.world(), sim.scene());
        if scene.sounds.is_empty() {
            return;
        }
        let middle = |id| world.pose(id).pos + Vec3::Y * sim.height(id) / 2.0;
        let looping =
            |id, used, at| LoopSound { id, cue: cue(used), at, loudness: 1.0, pitch: 1.0 };
        for (prefab, used) in (0..)
            .map(PrefabId)
            .zip(&scene.prefabs)
            .filter_map(|(id, it)| Some((id, it.look.sound?)))
        {
            sound
                .loops
                .extend(world.instances(prefab).iter().map(|&id| looping(id.0, used, middle(id))));
        }
        for &Looping { action, at } in &world.resource::<Progress>().loops {
            let used = scene.section::<Rules>().and_then(|it| it.sound(action));
            sound.loops.extend(
                used.map(|it| looping(at.map_or(0, |id| id.0), it, at.map_or(sound.head, middle))),
            );
        }
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let Some(rules) = frame.moment.sim.scene().section::<Rules>() else { return };
        let progress = frame.moment.sim.world().resource::<Progress>();
        if let Some(ending) = progress.ending {
            frame.banner(u32::MAX, &result(ending, progress.score, rules, frame));
        } else if let Some(newest) = progress.captions.last() {
            frame.banner(u32::MAX - 1 - newest.words, &captions(&progress.captions, rules, frame));
        }
    }

    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        let head = sim.world().player().world_from_head();
        let points: i64 = sim.events().of().map(|Scored { points }| i64::from(points)).sum();
        if points != 0 {
            effects.add(Effect::Words {
                at: head.transform(Vec3::new(0.0, 0.1, -1.5)),
                color: Color::GOLD,
                text: format!("{points:+}"),
            });
        }
    }
}

fn captions(
    all: &[Caption],
    rules: &Rules,
    Frame { moment, ui, viewer, .. }: &Frame<'_>,
) -> Scratch<FlatShape> {
    let (mut marks, mut bottom) = (Scratch::default(), CAPTIONS_BOTTOM);
    for &Caption { words, age, length } in all.iter().rev() {
        let shown =
            (moment.seconds(age + 1).min(moment.seconds(length - age)) / FADE_SECONDS).min(1.0);
        let faded = |color: Color32| color.gamma_multiply(shown);
        let mut text = ui.bold(
            pos2(0.0, 0.0),
            viewer.prompts.messages.of_a_scene(rules.words(words)),
            BODY.wrapped_at(WIDEST),
            faded(PAPER),
        );
        text.centre.y += bottom - text.inked().bottom();
        let plate = text.inked().expand2(vec2(34.0, 22.0));
        marks.extend([FlatShape::Rect(plate, 26, faded(LACQUER)), text.into()]);
        bottom = plate.top() - 40.0;
    }
    marks
}

fn result(
    ending: Ending,
    score: u32,
    rules: &Rules,
    Frame { ui, viewer, .. }: &Frame<'_>,
) -> Scratch<FlatShape> {
    let (title, rim) =
        if ending.outcome == Outcome::Won { ("you-won", GOLD) } else { ("you-lost", VERMILION) };
    let seconds = ending.length / u64::from(TICKS_PER_SECOND);
    let messages = viewer.prompts.messages;
    let figures = fmt::from_fn(|out| {
        write!(out, "{} {}:{:02}", messages.get("time"), seconds / 60, seconds % 60)?;
        if rules.keeps_score {
            write!(out, "     {} {score}", messages.get("score"))
        } else {
            Ok(())
        }
    });
    let (mut lines, mut top) = (Scratch::default(), -230.0);
    let mut line = |words: &dyn fmt::Display, style: TextStyle, color| {
        let mut text = ui.bold(pos2(0.0, 0.0), words, style.wrapped_at(WIDEST), color);
        text.centre.y += top - text.inked().top();
        top = text.inked().bottom() + 56.0;
        lines.push(text);
    };
    line(&messages.get(title), TextStyle::sized(120.0), GOLD);
    ending
        .words
        .into_iter()
        .for_each(|it| line(&messages.of_a_scene(rules.words(it)), BODY, PAPER));
    line(&figures, BODY, PAPER);
    let offer = if ending.age >= Ending::PAUSE { GOLD } else { ASH };
    line(
        &messages.with("hold-to-retry", &[("control", viewer.prompts.press.as_str().into())]),
        BODY,
        offer,
    );

    let bar = Rect::from_min_size(pos2(-300.0, top - 24.0), vec2(600.0, 14.0));
    let held = bar.with_max_x(bar.left() + bar.width() * ending.held as f32 / Ending::HOLD as f32);
    let plate = lines.iter().fold(bar, |plate, it| plate.union(it.inked())).expand(56.0);
    let shapes = [
        FlatShape::Framed(plate, rim),
        FlatShape::Rect(bar, 7, ASH),
        FlatShape::Rect(held, 7, GOLD),
    ];
    shapes.into_iter().chain(lines.into_iter().map(FlatShape::from)).collect()
}
