//! The wire format of Monado's remote driver: its `struct r_remote_data`, as it lies in memory.

use crate::{Controller, Eye, Fov, Pose};

pub const SIZE: usize = 376;

const HEADER: &[u8; 8] = b"mndrmt3\0";
const HEAD_OFFSET: usize = 104;
const LEFT_OFFSET: usize = 136;
const RIGHT_OFFSET: usize = 256;

/// How far a trigger is pulled when it clicks.
const TRIGGER_CLICK: f32 = 0.9;

pub fn encode(head: &Pose, eyes: Option<&[Eye; 2]>, hands: [&Controller; 2]) -> Vec<u8> {
    let mut packet = Packet(HEADER.to_vec());
    for eye in eyes.copied().unwrap_or_default() {
        packet.eye(&eye);
    }
    packet.pose(head);
    packet.flags([eyes.is_some()]);
    for hand in hands {
        packet.controller(hand);
    }
    packet.0
}

/// Whether the two packets with which Monado greets a client are laid out as ours are.
///
/// Monado neither fills in nor checks the header, so it would misread another version's packets in
/// silence. But it starts with three unturned poses, which must lie where we put ours.
pub fn matches_greeting(greeting: &[u8; 2 * SIZE]) -> bool {
    let unturned = [0.0, 0.0, 0.0, 1.0].map(f32::to_ne_bytes).concat();
    greeting.chunks(SIZE).all(|packet| {
        [HEAD_OFFSET, LEFT_OFFSET, RIGHT_OFFSET]
            .iter()
            .all(|&offset| packet[offset..].starts_with(&unturned))
    })
}

struct Packet(Vec<u8>);

impl Packet {
    fn eye(&mut self, eye: &Eye) {
        let Fov { left, right, up, down } = eye.fov;
        self.floats([left, right, up, down].map(f32::to_radians));
        self.pose(&eye.pose);
        self.0.extend([0; 4]);
    }

    fn controller(&mut self, hand: &Controller) {
        let finger_curls = [hand.curl; 5];
        let trackpad = [0.0; 3];
        // The touch sensor is full on in any hand that holds the controller.
        let squeeze_value = if hand.fingers_open { 0.0 } else { 1.0 };
        let squeeze_force = hand.squeeze;
        self.pose(&hand.pose);
        self.floats(hand.velocity);
        self.floats(hand.angular_velocity);
        self.floats(finger_curls);
        self.floats([hand.trigger, squeeze_value, squeeze_force]);
        self.floats(hand.stick);
        self.floats(trackpad);

        let (hand_tracking, trackpad_touch) = (hand.hand_tracked, false);
        let clicks_and_touches = [
            [false, false], // The system button belongs to the runtime.
            [hand.a, hand.a],
            [hand.b, hand.b],
            [hand.trigger > TRIGGER_CLICK, hand.trigger > 0.0],
            [hand.stick_click, hand.stick_click || hand.stick != [0.0; 2]],
        ];
        let buttons = clicks_and_touches.as_flattened();
        self.flags([&[hand_tracking, hand.active], buttons, &[trackpad_touch]].concat());
    }

    fn pose(&mut self, pose: &Pose) {
        self.floats(pose.orientation());
        self.floats(pose.position);
    }

    fn floats<const N: usize>(&mut self, values: [f32; N]) {
        self.0.extend(values.map(f32::to_ne_bytes).as_flattened());
    }

    /// A run of C `bool`s, padded to the alignment of a float.
    fn flags(&mut self, values: impl IntoIterator<Item = bool>) {
        self.0.extend(values.into_iter().map(u8::from));
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

    use super::*;

    #[track_caller]
    fn assert_floats(packet: &[u8], offset: usize, expected: &[f32]) {
        let (words, _) = packet[offset..][..4 * expected.len()].as_chunks();
        let found: Vec<f32> = words.iter().copied().map(f32::from_ne_bytes).collect();
        let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(close, "{found:?} is not {expected:?}");
    }

    #[test]
    fn the_head_and_eyes_lie_where_monado_reads_them() {
        let head = Pose { position: [1.0, 2.0, 3.0], yaw: 90.0, pitch: 90.0 };
        let fov = Fov { left: -90.0, right: 45.0, up: 90.0, down: -45.0 };
        let eyes = [-0.03, 0.03].map(|x| Eye { pose: Pose::at([x, 0.0, 0.0]), fov });
        let idle = Controller::default();
        let hands = [&idle; 2];

        let packet = encode(&head, Some(&eyes), hands);
        assert_eq!((packet.len(), &packet[..8]), (SIZE, &b"mndrmt3\0"[..]));
        assert_floats(&packet, 8, &[-FRAC_PI_2, FRAC_PI_4, FRAC_PI_2, -FRAC_PI_4]);
        assert_floats(&packet, 40, &[-0.03]);
        assert_floats(&packet, 88, &[0.03]);
        assert_floats(&packet, HEAD_OFFSET, &[0.5, 0.5, -0.5, 0.5, 1.0, 2.0, 3.0]);
        assert_eq!((packet[132], encode(&head, None, hands)[132]), (1, 0));
    }

    #[test]
    fn the_controllers_lie_where_monado_reads_them() {
        let left = Controller {
            velocity: [4.0, 5.0, 6.0],
            angular_velocity: [7.0, 8.0, 9.0],
            trigger: 0.5,
            squeeze: 0.25,
            stick: [-1.0, 0.75],
            b: true,
            ..Controller::at([1.0, 2.0, 3.0])
        };
        let right = Controller { a: true, trigger: 1.0, ..Controller::default() };

        let packet = encode(&Pose::default(), None, [&left, &right]);
        assert_floats(&packet, LEFT_OFFSET + 16, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
        assert_floats(&packet, LEFT_OFFSET + 72, &[0.5, 1.0, 0.25, -1.0, 0.75]);
        let flags = |hand: usize| &packet[hand + 104..][..13];
        assert_eq!(flags(LEFT_OFFSET), [0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 1, 0]);
        assert_eq!(flags(RIGHT_OFFSET), [0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0]);
    }

    #[test]
    fn a_greeting_of_longer_packets_is_refused() {
        let greeting = |packet_size: usize| {
            let mut packet = vec![0; packet_size];
            for w in [116, 148, 268] {
                packet[w..][..4].copy_from_slice(&1_f32.to_ne_bytes());
            }
            *packet.repeat(2).first_chunk().unwrap()
        };
        assert!(matches_greeting(&greeting(SIZE)));
        assert!(!matches_greeting(&greeting(SIZE + 8)));
    }
}
