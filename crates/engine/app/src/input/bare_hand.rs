//! A bare hand takes things by a grasp or a pinch, and its pinch is also its trigger.

use onigokko_xr::{Controller, Pose};

use super::device::Latch;

#[derive(Default)]
pub struct BareHand {
    pinch: Latch,
    grasp: Latch,
    /// The present pinch is for taking.
    is_taking: bool,
    /// Where the fingertip was from the palm, when the hand began to close.
    palm_from_aim: Option<onigokko_world::Pose>,
}

impl BareHand {
    /// Makes it act as a controller would. `is_near` says that it is at something that it could take.
    pub fn adapt(&mut self, hand: &mut Controller, is_near: bool, is_holding: bool) {
        let was_pinching = self.pinch.0;
        let (pinches, grasps) = (self.pinch.update(hand.trigger), self.grasp.update(hand.squeeze));
        // A fist brings the thumb to the finger too.
        self.is_taking = pinches && (self.is_taking || grasps || !was_pinching && is_near);
        if self.is_taking {
            (hand.trigger, hand.squeeze) = (0.0, 1.0);
        }

        // What is held must turn with the wrist, and not be flung by the finger as that opens.
        let Some([palm, aim]) =
            hand.grip.zip(hand.aim).map(|it| [it.0, it.1].map(super::device::pose))
        else {
            return;
        };
        if !(is_holding || self.is_taking || hand.squeeze > Latch::RELEASE) {
            self.palm_from_aim = None;
            return;
        }
        let steady = palm * *self.palm_from_aim.get_or_insert(palm.inverse() * aim);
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
                let mut it = Controller { trigger, ..Controller::default() };
                hand.adapt(&mut it, is_near, false);
                (it.trigger, it.squeeze)
            },
        );
        assert_eq!(seen, [(1.0, 0.0), (1.0, 0.0), (0.0, 0.0), (0.0, 1.0), (0.0, 1.0)]);
    }

    #[test]
    fn what_is_held_follows_the_palm_and_not_the_finger() {
        let (mut hand, half_turn) = (BareHand::default(), Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
        let aims = [(Vec3::X, Quat::IDENTITY), (Vec3::Y, half_turn)].map(|(tip, rotation)| {
            let (aim, grip) = (
                Pose { position: tip, rotation: Quat::IDENTITY },
                Pose { position: Vec3::ZERO, rotation },
            );
            let mut it = Controller { aim: Some(aim), grip: Some(grip), ..Controller::default() };
            hand.adapt(&mut it, false, true);
            it.aim.unwrap().position
        });
        assert_eq!(aims, [Vec3::X, Vec3::NEG_X]);
    }
}
