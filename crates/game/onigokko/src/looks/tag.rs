//! Shows a game of tag. Only the guest sees which oni is theirs, and where the player is looking.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use onigokko_engine::epaint::{Rect, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, PAPER, linear};
use onigokko_engine::present::{
    Effect, Effects, FlatShape, Frame, Moment, Presenter, Soundscape, Styles, TextStyle, Viewpoint,
};
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::math::{heading, lift};
use onigokko_sim::player::guest;
use onigokko_sim::scene::Color;
use onigokko_sim::tag::{
    Ending, Intruded, Mingle, NEXT_ROUND_HOLD_TICKS, Round, RoundOver, Rules, Swung,
    round_and_rules,
};
use onigokko_sim::{Id, Scratch, Sim, ticks};

use super::cues;
use super::scoreboard::{boards_facing_viewer, lantern_icons, minutes_and_seconds};

/// How long each seat is told its task at the start of a round, in seconds.
const BRIEFING_SECONDS: f32 = 7.0;
/// The gaze is drawn as a fan of this many triangles.
const GAZE_SEGMENTS: u8 = 8;
/// Marks on the ground float this many metres above it.
const MARK_HEIGHT: f32 = 0.03;
const FREE: Color = Color([80, 230, 140]);

pub struct Tag;

impl Presenter for Tag {
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (&id, _) in moment.sim.world().query::<(&Id, &Mingle)>().iter() {
            styles.of(id).is_uniform = true;
        }
    }

    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        if let Some(id) = guest::avatar(sim.world()).filter(|_| sim.events().any::<RoundOver>()) {
            effects.add(Effect::sparks(sim.world().pose(id).pos + Vec3::Y, Color::GOLD, 1.0, 60));
        }
    }

    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        let position_of = |id| Some(sim.world().pose(id).pos);
        for Swung { id } in sim.events().of() {
            sound.play(cues::SMASH, position_of(id), 1.0);
        }
        for Intruded { id } in sim.events().of() {
            sound.play(cues::GROWL, position_of(id), 1.0);
        }
        for RoundOver { ending } in sim.events().of() {
            sound.play(if ending.is_a_win() { cues::CLEARED } else { cues::LOST }, None, 1.0);
        }
    }

    /// The music rises as the time runs out.
    fn loops(&self, sim: &Sim, sound: &mut Soundscape) {
        if let Some((round, rules)) = round_and_rules(sim.world(), sim.scene())
            && round.ending.is_none()
        {
            sound.intensity = 0.7 - 0.6 * round.seconds_left(rules) / rules.seconds.max(1.0);
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let Some((round, rules)) = round_and_rules(sim.world(), sim.scene()) else { return };
        draw_boards(frame, round, rules);
        let is_the_guest = frame.moment.viewpoint == Viewpoint::Guest;
        if is_the_guest && round.ending.is_none() {
            draw_gaze(frame, rules);
            for lantern in &round.struck_lanterns {
                frame.lines.ring(
                    frame.moment.pose(lantern.id).pos + Vec3::Y * MARK_HEIGHT,
                    0.6,
                    0.006,
                    linear(FREE).extend(1.0),
                );
            }
        }
        if is_the_guest || round.ending.is_some() {
            mark_the_guest(frame, round, rules);
        }
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let Some((round, _)) = round_and_rules(sim.world(), sim.scene()) else { return };
        let messages = frame.messages();
        let mut shapes = Scratch::default();
        if let Some(ending) = round.ending {
            add_result(frame, round, ending, &mut shapes);
        } else if frame.moment.seconds(round.age) < BRIEFING_SECONDS {
            add_briefing(
                frame,
                ["tag-find", "tag-find-how"].map(|id| messages.get(id)),
                &mut shapes,
            );
        } else if frame.effects.has_marker(super::effects::LANTERN_LOST) {
            shapes.extend(lantern_icons(sim, pos2(0.0, -400.0)));
        }
        if !shapes.is_empty() {
            // The banner comes in front of the player again for each round and each result.
            frame.banner(2 * round.number + u32::from(round.ending.is_some()), &shapes);
        }
    }

    fn draw_guest_hud(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let Some((round, rules)) = round_and_rules(sim.world(), sim.scene()) else { return };
        let messages = frame.messages();
        let mut shapes: Scratch<_> = lantern_icons(sim, pos2(0.0, -840.0)).collect();
        if let Some(ending) = round.ending {
            add_result(frame, round, ending, &mut shapes);
        } else {
            let ui = &*frame.ui;
            shapes.push(ui.outlined(
                pos2(-850.0, -840.0),
                minutes_and_seconds(round.seconds_left(rules)),
                90.0,
                PAPER,
            ));
            shapes.push(ui.outlined(
                pos2(850.0, -840.0),
                messages.with("players-balls", &[("count", balls(sim).into())]),
                64.0,
                PAPER,
            ));
            let prompts = &frame.viewer.prompts;
            let controls =
                [("swing", (&*prompts.press).into()), ("run", (&*prompts.jump_control).into())];
            shapes.push(ui.tag(pos2(0.0, 860.0), messages.with("tag-controls", &controls), PAPER));
            if frame.moment.seconds(round.age) < BRIEFING_SECONDS {
                add_briefing(
                    frame,
                    ["tag-hide", "tag-hide-how"].map(|id| messages.get(id)),
                    &mut shapes,
                );
            }
        }
        frame.banner(0, &shapes);
    }
}

fn balls(sim: &Sim) -> u32 {
    sim.world().read::<Quiver>(Id::PLAYER).map_or(0, |quiver| quiver.charged.len() as u32)
}

fn add_briefing(frame: &Frame<'_>, [task, how]: [Arc<str>; 2], shapes: &mut Scratch<FlatShape>) {
    shapes.push(frame.ui.outlined(pos2(0.0, -640.0), task, 90.0, GOLD));
    shapes.push(frame.ui.tag(pos2(0.0, -520.0), how, PAPER));
}

/// Says who won and why, and how to begin the next round.
fn add_result(frame: &Frame<'_>, round: &Round, ending: Ending, shapes: &mut Scratch<FlatShape>) {
    let messages = frame.messages();
    let is_the_guest = frame.moment.viewpoint == Viewpoint::Guest;
    let verdict = if ending.is_a_win() == is_the_guest { "tag-lost" } else { "tag-won" };
    let cause = match ending {
        Ending::Caught => "tag-caught",
        Ending::Dawn => "tag-dawn",
        Ending::Tagged => "tag-tagged",
        Ending::Darkness => "tag-darkness",
    };
    add_briefing(frame, [verdict, cause].map(|id| messages.get(id)), shapes);

    if frame.viewer.has_two_players {
        let own =
            if is_the_guest { 1 - round.person_in_headset() } else { round.person_in_headset() };
        let wins = [("own", round.wins[own].into()), ("other", round.wins[1 - own].into())];
        shapes.push(frame.ui.tag(pos2(0.0, -400.0), messages.with("tag-tally", &wins), GOLD));
    }
    if round.offers_next_round() {
        let prompt = if frame.viewer.has_two_players { "tag-swap" } else { "tag-again" };
        let control = [("control", (&*frame.viewer.prompts.press).into())];
        shapes.push(frame.ui.tag(pos2(0.0, 420.0), messages.with(prompt, &control), PAPER));
    }
    let progress = round.ticks_held() as f32 / NEXT_ROUND_HOLD_TICKS as f32;
    if progress > 0.0 {
        shapes.push(FlatShape::Rect(
            Rect::from_center_size(pos2(0.0, 500.0), vec2(700.0 * progress, 20.0)),
            8,
            GOLD,
        ));
    }
}

/// Shows the lanterns, the time and the balls that are left on the scene's boards.
fn draw_boards(frame: &mut Frame<'_>, round: &Round, rules: &Rules) {
    let sim = frame.moment.sim;
    let messages = frame.messages();
    let text = |centre, width, text: &dyn std::fmt::Display, color| {
        FlatShape::from(frame.ui.bold(centre, text, TextStyle::sized(72.0), color).fitted(width))
    };
    let mut shapes: Scratch<_> = lantern_icons(sim, pos2(0.0, 0.0)).collect();
    shapes.push(text(
        pos2(0.0, -112.0),
        620.0,
        &messages.with("tag-round", &[("count", round.number.into())]),
        GOLD,
    ));
    if round.ending.is_none() {
        shapes.push(text(
            pos2(-165.0, 112.0),
            290.0,
            &minutes_and_seconds(round.seconds_left(rules)),
            PAPER,
        ));
    }
    shapes.push(text(
        pos2(165.0, 112.0),
        290.0,
        &messages.with("tag-balls", &[("count", balls(sim).into())]),
        PAPER,
    ));
    for sheet in boards_facing_viewer(frame.moment) {
        frame.ui.add(sheet, &shapes);
    }
}

/// Paints the player's gaze on the ground, and the circle that the crowd keeps out of.
fn draw_gaze(frame: &mut Frame<'_>, rules: &Rules) {
    let head = frame.moment.player_head();
    let apex = lift(head.spot(), frame.moment.pose(Id::PLAYER).pos.y + MARK_HEIGHT);
    frame.lines.ring(apex, rules.keep_away, 0.003, Vec4::new(0.5, 0.1, 0.05, 0.6));
    if !rules.is_watched(head, head.spot() + heading(head.yaw())) {
        return;
    }
    let rim = |segment: u8| {
        let turn = rules.gaze * (2.0 * f32::from(segment) / f32::from(GAZE_SEGMENTS) - 1.0);
        apex + lift(heading(head.yaw() + turn), 0.0) * 1.5 * rules.radius
    };
    for segment in 0..GAZE_SEGMENTS {
        frame
            .lines
            .triangle([apex, rim(segment), rim(segment + 1)], Vec4::new(0.16, 0.13, 0.04, 0.1));
    }
}

/// Marks the guest's oni with an arrow. While the crowd would stand still, a bar replaces the arrow.
fn mark_the_guest(frame: &mut Frame<'_>, round: &Round, rules: &Rules) {
    const SIZE: f32 = 0.13;
    let moment = frame.moment;
    let world = moment.sim.world();
    let Some(id) = guest::avatar(world) else { return };
    let ticks_watched = world.get::<Mingle>(id).map_or(0, |mingle| mingle.ticks_watched);
    let must_freeze = round.ending.is_none() && (1..ticks(rules.patience)).contains(&ticks_watched);
    let color = linear(if must_freeze { Color::RED } else { FREE }).extend(1.0);

    let feet = moment.pose(id).pos;
    frame.lines.ring(feet + Vec3::Y * MARK_HEIGHT, 0.6, 0.008, color);
    let tip = feet + Vec3::Y * (moment.sim.height(id) + 0.15);
    let across = Vec3::Y.cross(tip - moment.head.pos).normalize_or(Vec3::X) * SIZE;
    if must_freeze {
        // The bar shrinks until the crowd would move again.
        let remaining = 1.0 - ticks_watched as f32 / ticks(rules.patience) as f32;
        frame.lines.line(
            [tip - across * 4.0 * remaining, tip + across * 4.0 * remaining],
            0.025,
            [color; 2],
        );
    } else {
        let top = tip + Vec3::Y * SIZE * 2.0;
        frame.lines.triangle([tip, top + across, top - across], color);
    }
}
