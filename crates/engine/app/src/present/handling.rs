//! How taking, holding and bumping things looks, sounds and feels.

use glam::{Vec3, Vec4};
use onigokko_audio::{Cue, Rank};
use onigokko_world::joint::{Closed, Opened};
use onigokko_world::player::hands::{Bumped, Grabbed, Hands, Side, Socket, Socketed, Target};
use onigokko_world::{Events, Id, Sim};

use super::moment::Moment;
use super::presenter::{Frame, Presenter};
use super::styles::Styles;
use crate::input::Pulse;
use crate::present::Soundscape;

const TAKE: Cue = Cue::new("take", -16.0, 1.5, Rank::Answer);
const LATCH: Cue = Cue::new("latch", -8.0, 3.0, Rank::Answer);
const KNOCK: Cue = Cue::new("knock", -6.0, 3.0, Rank::Texture);
/// Metres a second of the bump that is as loud and as strong as any.
const HARDEST: f32 = 4.0;
const HIGHLIGHT: f32 = 0.12;
const GUIDE: Vec4 = Vec4::new(0.9, 0.75, 0.35, 0.5);

pub struct Handling;

fn targets(moment: Moment<'_>) -> [Option<Target>; 2] {
    let hands = moment.sim.world().read::<Hands>(Id::PLAYER);
    [0, 1].map(|side| hands.as_ref()?.0[side].target.filter(|it| moment.is_live || !it.by_head))
}

fn only(hand: Side) -> [bool; 2] {
    [hand == Side::Left, hand == Side::Right]
}

impl Presenter for Handling {
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        let (events, place) = (sim.events(), |id| Some(sim.world().pose(id).pos));
        events.of().for_each(|Grabbed { id, .. }| sound.play(TAKE, place(id), 1.0));
        events.of().for_each(|Socketed { id, .. }| sound.play(LATCH, place(id), 1.3));
        events.of().for_each(|Opened { id }| sound.play(LATCH, place(id), 1.0));
        events.of().for_each(|Closed { id }| sound.play(LATCH, place(id), 0.8));
        for Bumped { id, pos, speed, .. } in events.of() {
            let level = KNOCK.level + 20.0 * (speed / HARDEST).min(1.0).log10();
            // The larger a thing, the lower its note.
            let size = sim.prefab(id).map_or(0.2, |it| it.size.max_element());
            sound.play(Cue { level, ..KNOCK }, Some(pos), (0.2 / size).powf(0.4).clamp(0.5, 1.6));
        }
    }

    fn pulse(&self, events: &Events) -> Option<Pulse> {
        let taken = events.of().map(|Grabbed { hand, .. }| Pulse::new(only(hand), 0.35, 25));
        let bumps = events.of().filter_map(|Bumped { hand, speed, .. }| {
            Some(Pulse::new(only(hand?), (0.2 + speed / HARDEST).min(1.0), 30))
        });
        taken.chain(bumps).reduce(Pulse::join)
    }

    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        targets(moment).into_iter().flatten().for_each(|it| styles.of(it.id).glow = HIGHLIGHT);
        for side in [Side::Left, Side::Right] {
            if moment.sim.world().hold(side).is_some_and(|it| !it.by_head) {
                styles.hands_closed[side as usize] = Some(0.85);
            }
        }
    }

    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let (sim, world) = (frame.moment.sim, frame.moment.sim.world());
        for (target, hand) in targets(frame.moment).into_iter().zip(frame.viewer.hands) {
            if let Some((target, hand)) = target.filter(|it| it.is_remote).zip(hand) {
                let from = frame.moment.world_from_play.transform(hand.aim.pos);
                frame.lines.line([from, target.point], 0.002, [GUIDE * 0.1, GUIDE]);
            }
        }
        let held = [Side::Left, Side::Right].into_iter().filter_map(|side| world.hold(side));
        for socket in held.filter_map(|it| Socket::near(world, it.id, sim.prefab(it.id)?)) {
            frame.lines.glow(
                frame.moment.pose(socket).pos + Vec3::Y * 0.01,
                0.09,
                GUIDE.with_w(0.0),
            );
        }
    }
}
