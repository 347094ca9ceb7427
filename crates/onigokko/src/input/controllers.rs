//! Headset controllers.

use glam::Vec2;
use onigokko_sim::control::{Buttons, Controls};
use onigokko_sim::{Hand, Input, Pose};
use onigokko_xr::Controller;

use super::{Latch, Sticks, Wishes};

/// The left hand's speed, in metres a second, at which it rings the bell.
const BELL_SWING: f32 = 2.0;

#[derive(Default)]
pub struct Controllers {
    triggers: [Latch; 2],
    squeeze: Latch,
    swing: Latch,
}

impl Controllers {
    /// Puts the hands into `input`, and gives what the left and the right one want.
    pub fn read(
        &mut self,
        controllers: [Option<Controller>; 2],
        sticks: Sticks,
        input: &mut Input,
    ) -> [Option<Wishes>; 2] {
        // A lone hand is the one that points, whichever it is.
        let [left, right] = match controllers {
            [lone @ Some(_), None] => [None, lone],
            both => both,
        };
        let hand = |controller: Controller| {
            Some(Hand { pose: pose(controller.aim?), velocity: controller.velocity })
        };
        (input.left, input.right) = (left.and_then(hand), right.and_then(hand));
        input.pointing = right.is_some_and(|right| !right.has_enough_buttons || left.is_none());

        let (l, r) = (left.unwrap_or_default(), right.unwrap_or_default());
        let swung = self.swing.update(l.velocity.length() / BELL_SWING * 0.7);
        let attack = self.triggers[0].update(l.trigger) || swung;
        let of_left = Controls {
            buttons: Buttons { attack, ..Buttons::default() },
            ..sticks.controls(l.stick, Vec2::ZERO, self.squeeze.update(l.squeeze))
        };
        let buttons = Buttons {
            throw: self.triggers[1].update(r.trigger),
            jump: r.primary,
            recall: r.secondary,
            attack: false,
        };
        // When the right one sleeps, the left one's stick must go on walking and not start to turn.
        let of_right = match controllers {
            [Some(_), None] => {
                Controls { buttons, ..sticks.controls(r.stick, Vec2::ZERO, r.squeeze > 0.5) }
            }
            _ => Controls { buttons, ..sticks.controls(Vec2::ZERO, r.stick, false) },
        };
        let wishes = |controls, menu| Wishes { controls, menu, aims_with_head: false };
        // Each keeps its own place, so that the mixer sees which one has gone.
        match controllers {
            [Some(_), None] => [Some(wishes(of_right, r.menu)), None],
            _ => [left.map(|_| wishes(of_left, l.menu)), right.map(|_| wishes(of_right, r.menu))],
        }
    }
}

pub fn pose(tracked: onigokko_xr::Pose) -> Pose {
    Pose { pos: tracked.position, rot: tracked.rotation }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};
    use onigokko_sim::control::StickResponse;

    use super::*;

    fn read(left: Option<Controller>, right: Option<Controller>) -> (Controls, Input) {
        let (mut input, sticks) =
            (Input::default(), Sticks { response: StickResponse::default(), walking: true });
        let wishes = Controllers::default().read([left, right], sticks, &mut input);
        (Controls::merge(wishes.into_iter().flatten().map(|wish| wish.controls)), input)
    }

    fn held() -> Controller {
        let aim = Some(onigokko_xr::Pose { position: Vec3::ONE, rotation: Quat::IDENTITY });
        Controller { aim, has_enough_buttons: true, ..Controller::default() }
    }

    #[test]
    fn each_control_has_its_action() {
        let left = Controller { stick: Vec2::Y, velocity: Vec3::X * 2.5, ..held() };
        let right =
            Controller { stick: Vec2::X, trigger: 1.0, primary: true, secondary: true, ..held() };
        let buttons = Buttons { jump: true, attack: true, throw: true, recall: true };
        let (controls, input) = read(Some(left), Some(right));
        assert_eq!(controls, Controls { drive: Vec2::ZERO, walk: Vec2::Y, turn: 1.0, buttons });
        assert!(!input.pointing);
    }

    #[test]
    fn too_few_buttons_or_one_hand_means_pointing() {
        let wand = Controller { has_enough_buttons: false, ..held() };
        assert!(read(Some(wand), Some(wand)).1.pointing);
        let (controls, input) =
            read(Some(Controller { trigger: 1.0, stick: Vec2::Y, ..held() }), None);
        assert!(input.pointing && input.right.is_some() && controls.buttons.throw);
        assert_eq!(controls.walk, Vec2::Y);
    }

    #[test]
    fn an_untracked_hand_has_no_pose() {
        assert_eq!(read(Some(held()), Some(Controller { aim: None, ..held() })).1.right, None);
    }
}
