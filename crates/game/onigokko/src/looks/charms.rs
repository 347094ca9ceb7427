//! The charms that hang on the rack: the three on offer, or else those that the player has.

use std::f32::consts::PI;

use glam::Vec3;
use onigokko_engine::epaint::{Color32, Pos2, Rect, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{FlatShape, Frame, Presenter, Sheet, TextStyle};
use onigokko_sim::Pose;
use onigokko_sim::night::{self, on_the_rack, pointed_charm};

/// The ids of each one's name and of what it does, by [`Charm`](onigokko_sim::night::Charm).
const WORDS: [[&str; 2]; 9] = [
    ["charm-swift", "does-swift"],
    ["charm-heavy", "does-heavy"],
    ["charm-keen", "does-keen"],
    ["charm-bounty", "does-bounty"],
    ["charm-chime", "does-chime"],
    ["charm-ember", "does-ember"],
    ["charm-mist", "does-mist"],
    ["charm-thrift", "does-thrift"],
    ["charm-daring", "does-daring"],
];
const WOOD: Color32 = Color32::from_rgb(226, 190, 134);
const OLD_WOOD: Color32 = Color32::from_rgb(150, 122, 88);
/// Half of a plaque's width.
const HALF: f32 = 230.0;

pub struct Charms;

impl Presenter for Charms {
    fn draw(&self, frame: &mut Frame<'_>) {
        let &mut Frame { moment, viewer, ref mut ui, .. } = frame;
        let messages = viewer.prompts.messages;
        let Some((night, _)) = night::of(moment.sim) else { return };
        let (world, is_an_offer) = (moment.sim.world(), !night.offers.is_empty());
        let aim = viewer.hands[1].map_or(moment.head, |it| moment.world_from_play * it.aim);
        let pointed = is_an_offer.then(|| pointed_charm(world, aim)).flatten();
        let shown = if is_an_offer {
            &night.offers[..]
        } else {
            &night.charms[night.charms.len().saturating_sub(3)..]
        };
        for (index, &charm) in shown.iter().enumerate() {
            let Some((pose, radius)) = on_the_rack(world, index) else { return };
            let is_lit = pointed == Some(index);
            let world_from_face = pose * Pose::new(Vec3::NEG_Z * 0.03 * f32::from(is_lit), PI, 0.0);
            let sheet = Sheet {
                world_from_face,
                metres_a_point: radius * if is_lit { 1.0 } else { 0.9 } / HALF,
                on_top: false,
            };
            if !sheet.faces(moment.head) {
                return;
            }
            let [name, does] = WORDS[charm as usize].map(|id| messages.get(id));
            let (wood, roof) = match () {
                _ if is_lit => (PAPER, GOLD),
                _ if is_an_offer => (WOOD, VERMILION),
                _ => (OLD_WOOD, LACQUER),
            };
            let gable = |y: f32, color| {
                FlatShape::Triangle([pos2(-HALF, y), pos2(HALF, y), pos2(0.0, y - 100.0)], color)
            };
            ui.add(
                sheet,
                &[
                    gable(-172.0, roof),
                    FlatShape::Rect(
                        Rect::from_center_size(Pos2::new(0.0, 24.0), vec2(2.0 * HALF, 392.0)),
                        0,
                        roof,
                    ),
                    gable(-150.0, wood),
                    FlatShape::Rect(
                        Rect::from_center_size(
                            Pos2::new(0.0, 30.0),
                            vec2(2.0 * HALF - 20.0, 362.0),
                        ),
                        0,
                        wood,
                    ),
                    FlatShape::Disc(pos2(0.0, -200.0), 13.0, LACQUER),
                    ui.bold(pos2(0.0, -80.0), name, TextStyle::sized(120.0), VERMILION)
                        .fitted(400.0)
                        .into(),
                    ui.bold(pos2(0.0, 100.0), does, TextStyle::sized(64.0), LACQUER)
                        .fitted(410.0)
                        .into(),
                ],
            );
        }
    }
}
