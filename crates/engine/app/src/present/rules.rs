//! Presents a scene's rules: captions, the score, the result screen and the scene's own sounds.

use std::fmt;

use epaint::{Color32, Rect, pos2, vec2};
use glam::Vec3;
use onigokko_audio::{Cue, LoopSound, Rank};
use onigokko_world::rules::{Caption, Ended, Ending, Looping, Progress, Rules, Scored, Sounded};
use onigokko_world::scene::{Color, SoundUse};
use onigokko_world::{Events, Id, Outcome, PrefabId, Scratch, Sim, TICKS_PER_SECOND};

use super::effects::{Effect, Effects};
use super::flat_shape::FlatShape;
use super::palette::{ASH, GOLD, LACQUER, PAPER, VERMILION};
use super::presenter::{Frame, Presenter};
use super::typesetter::TextStyle;
use super::ui::BODY;
use crate::input::Pulse;
use crate::present::Soundscape;

/// The gain of a scene's sounds, in decibels. It makes a full-scale file about as loud as the
/// game's loudest sound.
const SCENE_SOUND_DECIBELS: f32 = -6.0;
/// The width at which text wraps, in points.
const WRAP_WIDTH: f32 = 1150.0;
/// The bottom edge of the newest caption, in points below the gaze.
const CAPTIONS_BOTTOM: f32 = 560.0;
const CAPTION_FADE_SECONDS: f32 = 0.25;
/// The banner key of the result screen. Captions count down from just below it, far from a game's
/// keys.
const RESULT_BANNER_KEY: u32 = u32::MAX;

pub struct SceneRules;

/// The mixer cue for a sound that a scene names, with its volume converted to decibels.
fn cue(SoundUse { index, volume, reach }: SoundUse) -> Cue {
    // `volume` is an amplitude. Its lower limit keeps the logarithm finite.
    let decibels = SCENE_SOUND_DECIBELS + 20.0 * volume.max(1e-5).log10();
    // The cue needs no name, because `clip` selects one of the scene's own sounds by index.
    Cue { clip: Some(index), ..Cue::new("", decibels, reach, Rank::Signal) }
}

impl Presenter for SceneRules {
    /// Plays the sounds that the scene's rules have triggered in this tick.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Sounded { pos, action, .. } in sim.events().of() {
            if let Some(used) = sim.scene().section::<Rules>().and_then(|rules| rules.sound(action))
            {
                sound.play(cue(used), pos, 1.0);
            }
        }
    }

    /// A long pulse when the run ends, or else a click when points are scored.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        let ended = events.any::<Ended>().then_some(Pulse::new(Pulse::BOTH, 0.6, 250));
        ended.or(events.any::<Scored>().then_some(Pulse::CLICK))
    }

    /// Lists the scene's looping sounds: those that entities carry, and those that rules have
    /// started.
    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        let world = sim.world();
        let scene = sim.scene();
        if scene.sounds.is_empty() {
            return;
        }
        let centre_of = |id: Id| world.pose(id).pos + Vec3::Y * sim.height(id) / 2.0;
        let looping =
            |id, used, at| LoopSound { id, cue: cue(used), at, loudness: 1.0, pitch: 1.0 };

        // Entities whose prefab has a `sound`.
        for (index, prefab) in scene.prefabs.iter().enumerate() {
            if let Some(used) = prefab.look.sound {
                let instances = world.instances(PrefabId(index));
                sound.loops.extend(instances.iter().map(|&id| looping(id.0, used, centre_of(id))));
            }
        }

        // Loops that a rule has started, either at an entity or at the listener.
        for &Looping { action, at: entity } in &world.resource::<Progress>().loops {
            let is_gone = entity.is_some_and(|id| sim.prefab(id).is_none());
            let used = scene.section::<Rules>().and_then(|rules| rules.sound(action));
            if let Some(used) = used.filter(|_| !is_gone) {
                // A loop with no entity plays at the listener's head, and uses 0 as its emitter id.
                let position = entity.map_or(sound.head, centre_of);
                sound.loops.push(looping(entity.map_or(0, |id| id.0), used, position));
            }
        }
    }

    /// Shows the result screen once the run has ended, and the captions until then.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let Some(rules) = frame.moment.sim.scene().section::<Rules>() else { return };
        let progress = frame.moment.sim.world().resource::<Progress>();
        if let Some(ending) = progress.ending {
            frame.banner(RESULT_BANNER_KEY, &result_screen(ending, progress.score, rules, frame));
        } else if let Some(newest) = progress.captions.last() {
            // A banner is placed in front of the viewer again whenever its key changes, which
            // should happen for each new caption. `words` is the index of the caption's text.
            // Subtracting it gives each text a key that differs from the others and from the result
            // screen's.
            let key = RESULT_BANNER_KEY - 1 - newest.words;
            frame.banner(key, &caption_stack(&progress.captions, rules, frame));
        }
    }

    /// Shows the points scored in this tick as floating text in front of the player.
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

/// Lays out the captions (the texts that a scene's rules show) as a column of plates, with the
/// newest at the bottom. Each fades in and out.
fn caption_stack(captions: &[Caption], rules: &Rules, frame: &Frame<'_>) -> Scratch<FlatShape> {
    let mut shapes = Scratch::default();
    let mut bottom = CAPTIONS_BOTTOM;
    for &Caption { words, age, length } in captions.iter().rev() {
        // `age` and `length` are in ticks, and `words` is the index of the caption's text.
        let seconds_shown = frame.moment.seconds(age + 1);
        let seconds_left = frame.moment.seconds(length - age);
        let opacity = (seconds_shown.min(seconds_left) / CAPTION_FADE_SECONDS).min(1.0);
        let faded = |color: Color32| color.gamma_multiply(opacity);

        let words = frame.messages().translate_scene_text(rules.words(words));
        let mut text =
            frame.ui.bold(pos2(0.0, 0.0), words, BODY.wrapped_at(WRAP_WIDTH), faded(PAPER));
        text.centre.y += bottom - text.ink_bounds().bottom();

        let plate = text.ink_bounds().expand2(vec2(34.0, 22.0));
        shapes.extend([FlatShape::Rect(plate, 26, faded(LACQUER)), text.into()]);
        bottom = plate.top() - 40.0;
    }
    shapes
}

/// Lays out the end of a run: the outcome, the time and score, and a bar that fills while the
/// player holds the button to retry.
fn result_screen(
    ending: Ending,
    score: u32,
    rules: &Rules,
    frame: &Frame<'_>,
) -> Scratch<FlatShape> {
    let messages = frame.messages();
    let (title, rim) =
        if ending.outcome == Outcome::Won { ("you-won", GOLD) } else { ("you-lost", VERMILION) };
    let seconds = ending.length / u64::from(TICKS_PER_SECOND);
    let time_and_score = fmt::from_fn(|out| {
        write!(out, "{} {}:{:02}", messages.get("time"), seconds / 60, seconds % 60)?;
        if rules.keeps_score {
            write!(out, "     {} {score}", messages.get("score"))?;
        }
        Ok(())
    });

    let mut lines = Scratch::default();
    let mut top = -230.0;
    // Stacks the lines downwards. `top` is the y at which the next one starts, in points.
    let mut add_line = |words: &dyn fmt::Display, style: TextStyle, color| {
        let mut text = frame.ui.bold(pos2(0.0, 0.0), words, style.wrapped_at(WRAP_WIDTH), color);
        text.centre.y += top - text.ink_bounds().top();
        top = text.ink_bounds().bottom() + 56.0;
        lines.push(text);
    };
    match ending.title {
        Some(own) => add_line(
            &messages.translate_scene_text(rules.words(own)),
            TextStyle::sized(120.0),
            GOLD,
        ),
        None => add_line(&messages.get(title), TextStyle::sized(120.0), GOLD),
    }
    if let Some(words) = ending.words {
        add_line(&messages.translate_scene_text(rules.words(words)), BODY, PAPER);
    }
    add_line(&time_and_score, BODY, PAPER);

    let can_retry = ending.age >= Ending::RETRY_DELAY_TICKS;
    let control = frame.viewer.prompts.press.as_str();
    let retry_prompt = messages.with("hold-to-retry", &[("control", control.into())]);
    add_line(&retry_prompt, BODY, if can_retry { GOLD } else { ASH });

    let bar = Rect::from_min_size(pos2(-300.0, top - 24.0), vec2(600.0, 14.0));
    // The bar fills as the player holds the button, and is full when the retry happens.
    let filled_width =
        bar.width() * ending.retry_hold.ticks() as f32 / Ending::RETRY_HOLD_TICKS as f32;
    let plate = lines.iter().fold(bar, |plate, line| plate.union(line.ink_bounds())).expand(56.0);
    let shapes = [
        FlatShape::Framed(plate, rim),
        FlatShape::Rect(bar, 7, ASH),
        FlatShape::Rect(bar.with_max_x(bar.left() + filled_width), 7, GOLD),
    ];
    shapes.into_iter().chain(lines.into_iter().map(FlatShape::from)).collect()
}
