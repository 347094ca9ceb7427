//! Shows warning sounds as text, each with an arrow towards where it came from.

use std::fmt::Write;

use arrayvec::ArrayString;
use epaint::{Pos2, pos2, vec2};
use glam::{Vec2, Vec3};
use onigokko_world::Pose;

use super::flat_shape::FlatShape;
use super::palette::{GOLD, LACQUER, PAPER};
use super::presenter::Frame;
use super::ui::{BODY, Sheet};

/// The middle of the lowest caption's left edge, in points from the centre of the view. It is clear
/// of the aim, and of the banners above and below.
const LOWEST: Pos2 = pos2(300.0, 330.0);
const LINE_HEIGHT: f32 = 88.0;
const MAX_WIDTH: f32 = 620.0;
const ARROW_SIZE: f32 = 24.0;

/// Draws a caption for each recent sound that has one, fixed to the head.
pub(super) fn draw(frame: &mut Frame<'_>) {
    let head = frame.moment.head;
    let ahead = head * Pose { pos: Vec3::NEG_Z * Sheet::READING_DISTANCE, ..Pose::IDENTITY };
    let messages = frame.messages();
    let size = frame.moment.text_size;
    // Larger text grows from the same corner, so that it stays in view.
    let mut position = LOWEST / size;

    for heard in frame.viewer.heard.iter().rev() {
        let mut id = ArrayString::<64>::new();
        if write!(id, "sound-{}", heard.name).is_err() || !messages.has(&id) {
            continue;
        }
        let text = frame.ui.bold(position, messages.get(&id), BODY, PAPER);
        let text = text.fitted(MAX_WIDTH / size).starting_at(position.x + 3.0 * ARROW_SIZE);
        let plate =
            FlatShape::Rect(text.ink_bounds().with_min_x(position.x).expand(14.0), 14, LACQUER);
        let direction =
            heard.at.map(|at| Pose::new(head.pos, head.yaw(), 0.0).inverse().transform(at));
        let sign = direction_sign(position + vec2(ARROW_SIZE, 0.0), direction);
        frame.ui.add(Sheet::anchored(ahead).scaled(size), &[plate, sign, text.into()]);
        position.y -= LINE_HEIGHT;
    }
}

/// An arrow that points up for a sound ahead and down for one behind, or a dot for a sound with no
/// direction. `direction` is relative to the head.
fn direction_sign(centre: Pos2, direction: Option<Vec3>) -> FlatShape {
    // The head faces −Z, and up on a sheet is −Y, so Z maps straight onto Y.
    let flat = direction.and_then(|direction| Vec2::new(direction.x, direction.z).try_normalize());
    let Some(forward) = flat else { return FlatShape::Disc(centre, ARROW_SIZE / 2.5, GOLD) };

    let side = forward.perp() * 0.6;
    let corners = [forward, side - forward * 0.8, -side - forward * 0.8];
    FlatShape::Triangle(corners.map(|corner| centre + vec2(corner.x, corner.y) * ARROW_SIZE), GOLD)
}
