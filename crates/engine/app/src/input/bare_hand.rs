//! Makes a bare hand behave like a controller.
//!
//! A pinch has two meanings: near something that can be picked up it grabs, and elsewhere it is the
//! trigger. A fist always grabs.

use onigokko_xr::{Controller, Pose};

use super::device::{Latch, pose_from_xr};

#[derive(Default)]
pub struct BareHand {
    pinch: Latch,
    grasp: Latch,
    /// Whether the current pinch is a grab rather than a trigger press.
    is_pinch_a_grab: bool,
    /// The aim pose relative to the grip, as it was when the hand began to close.
    grip_from_aim: Option<onigokko_world::Pose>,
}

impl BareHand {
    /// Rewrites the trigger, grip and aim of a tracked `hand`, so that it behaves like a
    /// controller. `is_near` says whether something that it could pick up is within reach, and
    /// `is_holding` whether it holds something.
    pub fn adapt(&mut self, hand: &mut Controller, is_near: bool, is_holding: bool) {
        self.interpret_pinch(hand, is_near);
        self.steady_aim(hand, is_holding);
    }

    /// Decides whether a pinch presses the trigger or grabs. It grabs if it began near an object or
    /// if the hand makes a fist, and it then stays a grab until the fingers part.
    ///
    /// For a bare hand, `hand.trigger` arrives as the strength of the pinch, and `hand.squeeze` as
    /// that of the fist. A grab is passed on as a full squeeze with no trigger.
    fn interpret_pinch(&mut self, hand: &mut Controller, is_near: bool) {
        let was_pinching = self.pinch.is_down();
        let is_pinching = self.pinch.update(hand.trigger);
        let is_fist = self.grasp.update(hand.squeeze);

        // A fist brings the thumb to the index finger too, which must not press the trigger.
        let began_near = !was_pinching && is_near;
        self.is_pinch_a_grab = is_pinching && (self.is_pinch_a_grab || is_fist || began_near);
        if self.is_pinch_a_grab {
            hand.trigger = 0.0;
            hand.squeeze = 1.0;
        }
    }

    /// Fixes the aim to the grip while the hand is closed. A held object then turns with the wrist,
    /// and is not flung by the index finger as the hand opens.
    fn steady_aim(&mut self, hand: &mut Controller, is_holding: bool) {
        let (Some(grip), Some(aim)) = (hand.grip, hand.aim) else { return };
        let is_closed = is_holding || self.is_pinch_a_grab || hand.squeeze > Latch::RELEASE;
        if !is_closed {
            self.grip_from_aim = None;
            return;
        }

        let grip = pose_from_xr(grip);
        // The offset is measured in the first frame in which the hand is closed, and then reused.
        let grip_from_aim = *self.grip_from_aim.get_or_insert(grip.inverse() * pose_from_xr(aim));
        let steady = grip * grip_from_aim;
        hand.aim = Some(Pose { position: steady.pos, rotation: steady.rot.normalize() });
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn a_pinch_takes_only_if_it_begins_at_something() {
        let mut hand = BareHand::default();
        let seen = [(1.0, false), (1.0, true), (0.0, true), (1.0, true), (1.0, false)].map(
            |(trigger, is_near)| {
                let mut controller = Controller { trigger, ..Controller::default() };
                hand.adapt(&mut controller, is_near, false);
                (controller.trigger, controller.squeeze)
            },
        );
        assert_eq!(seen, [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0), (0.0, 1.0)]);
    }

    #[test]
    fn what_is_held_follows_the_palm_and_not_the_finger() {
        let mut hand = BareHand::default();
        let half_turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let aims = [(Vec3::X, Quat::IDENTITY), (Vec3::Y, half_turn)].map(|(tip, rotation)| {
            let aim = Pose { position: tip, rotation: Quat::IDENTITY };
            let grip = Pose { position: Vec3::ZERO, rotation };
            let mut controller =
                Controller { aim: Some(aim), grip: Some(grip), ..Controller::default() };
            hand.adapt(&mut controller, false, true);
            controller.aim.unwrap().position
        });
        assert_eq!(aims, [Vec3::X, Vec3::NEG_X]);
    }
}
