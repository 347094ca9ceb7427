//! Visuals, sounds and haptics for grabbing, holding and bumping objects.

use glam::{Vec3, Vec4};
use onigokko_audio::{Cue, Rank};
use onigokko_world::joint::{Closed, Opened};
use onigokko_world::player::hands::{Bumped, Grabbed, Hands, Hold, Side, Socket, Socketed, Target};
use onigokko_world::{Events, Id, Sim};

use super::moment::Moment;
use super::presenter::{Frame, Presenter};
use super::styles::Styles;
use crate::input::Pulse;
use crate::present::Soundscape;

const TAKE: Cue = Cue::new("take", -16.0, 1.5, Rank::Answer);
const LATCH: Cue = Cue::new("latch", -8.0, 3.0, Rank::Answer);
const KNOCK: Cue = Cue::new("knock", -6.0, 3.0, Rank::Texture);
/// The impact speed at which a bump reaches full volume and haptic strength, in metres per second.
const FULL_BUMP_SPEED: f32 = 4.0;
/// The highlight on an object that a hand is about to grab.
const TARGET_GLOW: f32 = 0.12;
/// How far a hand is closed around a held object, from 0 (open) to 1 (a fist).
const HOLDING_GRIP: f32 = 0.85;
/// The colour of the line to a distant grab target, and of the glow on a nearby socket.
const GUIDE_COLOR: Vec4 = Vec4::new(0.9, 0.75, 0.35, 0.5);

pub struct Handling;

/// The object that each hand would grab now, for highlighting. The off hand is first.
///
/// A player without tracked hands picks a target by looking at it (`by_head`). Such a target is
/// shown only in live play, and not in replays and screenshots.
fn grab_targets(moment: Moment<'_>) -> [Option<Target>; 2] {
    let hands = moment.sim.world().read::<Hands>(Id::PLAYER);
    [Side::Left, Side::Right].map(|side| {
        let target = hands.as_ref()?.0[side as usize].target?;
        let is_shown = moment.has_live_input || !target.by_head;
        is_shown.then_some(target)
    })
}

/// The value of `Pulse::hands` for a haptic pulse that only `hand` feels.
fn only_in_hand(hand: Side) -> [bool; 2] {
    [hand == Side::Left, hand == Side::Right]
}

impl Presenter for Handling {
    /// Plays a sound when an object is grabbed, put in a socket, opened, closed or bumped.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        let events = sim.events();
        let position_of = |id| Some(sim.world().pose(id).pos);
        // The last argument of `play` is the pitch, which tells the three uses of `LATCH` apart.
        for Grabbed { id, .. } in events.of() {
            sound.play(TAKE, position_of(id), 1.0);
        }
        for Socketed { id, .. } in events.of() {
            sound.play(LATCH, position_of(id), 1.3);
        }
        for Opened { id } in events.of() {
            sound.play(LATCH, position_of(id), 1.0);
        }
        for Closed { id } in events.of() {
            sound.play(LATCH, position_of(id), 0.8);
        }

        for Bumped { id, pos, speed, .. } in events.of() {
            // The amplitude is proportional to the speed, and a cue's level is in decibels.
            let amplitude = (speed / FULL_BUMP_SPEED).min(1.0);
            let level = KNOCK.level + 20.0 * amplitude.log10();
            // Larger objects sound lower. One of 0.2 m has the sound's original pitch.
            let size = sim.prefab(id).map_or(0.2, |prefab| prefab.size.max_element());
            let pitch = (0.2 / size).powf(0.4).clamp(0.5, 1.6);
            sound.play(Cue { level, ..KNOCK }, Some(pos), pitch);
        }
    }

    /// Vibrates a hand when it grabs something or bumps something. A faster bump is stronger.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        // A pulse has a strength from 0 to 1, and a length in milliseconds. A bump that involves no
        // hand gives no pulse.
        let taken =
            events.of().map(|Grabbed { hand, .. }| Pulse::new(only_in_hand(hand), 0.35, 25));
        let bumps = events.of().filter_map(|Bumped { hand, speed, .. }| {
            Some(Pulse::new(only_in_hand(hand?), (0.2 + speed / FULL_BUMP_SPEED).min(1.0), 30))
        });
        taken.chain(bumps).reduce(Pulse::join)
    }

    /// Highlights the objects that the hands would grab, and closes each hand that holds one.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for target in grab_targets(moment).into_iter().flatten() {
            styles.of(target.id).glow = TARGET_GLOW;
        }
        for side in [Side::Left, Side::Right] {
            if Hold::of(moment.sim.world(), side).is_some_and(|hold| !hold.by_head) {
                styles.hands_closed[side as usize] = Some(HOLDING_GRIP);
            }
        }
    }

    /// Draws the guides for grabbing distant objects, and for putting held objects in sockets.
    fn draw_hud(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let world = sim.world();

        // A line from each hand to the distant object that it would grab.
        for (target, hand) in grab_targets(frame.moment).into_iter().zip(frame.viewer.hands) {
            if let Some((target, hand)) = target.filter(|target| target.is_remote).zip(hand) {
                let from = frame.moment.world_from_play.transform(hand.aim.pos);
                frame.lines.line([from, target.point], 0.002, [GUIDE_COLOR * 0.1, GUIDE_COLOR]);
            }
        }

        // A glow on each socket that a held object is close to.
        let holds = [Side::Left, Side::Right].into_iter().filter_map(|side| Hold::of(world, side));
        for socket in holds.filter_map(|hold| Socket::near(world, sim.scene(), hold.id)) {
            let position = frame.moment.pose(socket).pos + Vec3::Y * 0.01;
            frame.lines.glow(position, 0.09, GUIDE_COLOR.with_w(0.0));
        }
    }
}
