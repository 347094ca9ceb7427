//! Finding things in what Monado shows.

use glam::{Vec2, Vec3};
use image::RgbImage;

/// The middle, in each eye, of the pixels that are within a few steps of `color`.
pub fn find(picture: &RgbImage, color: [u8; 3]) -> Option<[Vec2; 2]> {
    let eye_width = picture.width() / 2;
    let in_eye = |eye| {
        let matching = picture.enumerate_pixels().filter(|(x, _, pixel)| {
            x / eye_width == eye
                && pixel.0.iter().zip(color).all(|(&seen, wanted)| seen.abs_diff(wanted) <= 3)
        });
        let spots: Vec<_> =
            matching.map(|(x, y, _)| Vec2::new((x % eye_width) as f32, y as f32)).collect();
        (spots.len() > 60).then(|| spots.iter().sum::<Vec2>() / spots.len() as f32)
    };
    Some([in_eye(0)?, in_eye(1)?])
}

/// A scene of flat, glowing squares against the night.
pub fn cards(cards: &[(Vec3, &str)]) -> String {
    let card = |(pos, color): &(Vec3, &str)| {
        let side = -pos.z * 0.15;
        format!(
            "{{ kind = 'block', pos = {pos}, size = [{side}, {side}, 0], surface = 'glow', color = '{color}' }},"
        )
    };
    format!(
        "sky = 'night'\nentity = [{{ kind = 'player', on_foot = false }}, {}]",
        cards.iter().map(card).collect::<String>()
    )
}

/// How many pixels under the horizon are bright, as hands are and the night is not.
pub fn skin(picture: &RgbImage) -> usize {
    picture
        .enumerate_pixels()
        .filter(|(_, y, pixel)| *y > picture.height() / 2 && pixel[0] > 70)
        .count()
}
