//! Draws charms (upgrades that last for the night) as wooden plaques on the rack. The rack shows the
//! charms on offer, or else the last ones that the player took.

use std::f32::consts::PI;

use glam::Vec3;
use onigokko_engine::epaint::{Color32, Rect, pos2, vec2};
use onigokko_engine::present::palette::{GOLD, LACQUER, PAPER, VERMILION};
use onigokko_engine::present::{FlatShape, Frame, Presenter, Sheet, TextStyle, Ui};
use onigokko_sim::Pose;
use onigokko_sim::night::{self, pointed_charm, rack_slot};

/// The message ids of each charm's name and description, indexed by
/// [`Charm`](onigokko_sim::night::Charm).
const MESSAGE_IDS: [[&str; 2]; 9] = [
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
/// Half of a plaque's width, in points.
const HALF_WIDTH: f32 = 230.0;
const RACK_SLOTS: usize = 3;
/// How far a plaque moves out from the rack while the player points at it.
const HIGHLIGHT_OFFSET_METRES: f32 = 0.03;

struct PlaqueColors {
    wood: Color32,
    border: Color32,
}

pub struct Charms;

impl Presenter for Charms {
    /// Draws a plaque on the rack for each charm (upgrade) on offer, and highlights the one that
    /// the player points at. With nothing on offer, it draws the latest charms that the player
    /// took.
    fn draw(&self, frame: &mut Frame<'_>) {
        let moment = frame.moment;
        let messages = frame.messages();
        let world = moment.sim.world();
        let Some((night, _)) = night::progress_and_rules(moment.sim) else { return };

        let is_offering = !night.charms.offers.is_empty();
        let [_, main_hand] = frame.viewer.hands;
        let aim = main_hand.map_or(moment.head, |hand| moment.world_from_play * hand.aim);
        let pointed_slot = if is_offering { pointed_charm(world, aim) } else { None };
        let shown = if is_offering {
            &night.charms.offers[..]
        } else {
            &night.charms.taken[night.charms.taken.len().saturating_sub(RACK_SLOTS)..]
        };

        for (slot, &charm) in shown.iter().enumerate() {
            let Some((pose, radius)) = rack_slot(world, slot) else { return };
            let is_highlighted = pointed_slot == Some(slot);
            let offset = if is_highlighted { HIGHLIGHT_OFFSET_METRES } else { 0.0 };
            let scale = if is_highlighted { 1.0 } else { 0.9 };
            // A sheet is a flat surface for 2D shapes. This one is turned to face out from the
            // rack.
            let sheet = Sheet {
                world_from_face: pose * Pose::new(Vec3::NEG_Z * offset, PI, 0.0),
                metres_per_point: radius * scale / HALF_WIDTH,
                on_top: false,
            };
            // All plaques face the same way, so none is drawn for a viewer behind the rack.
            if !sheet.faces(moment.head) {
                return;
            }

            let colors = if is_highlighted {
                PlaqueColors { wood: PAPER, border: GOLD }
            } else if is_offering {
                PlaqueColors { wood: WOOD, border: VERMILION }
            } else {
                PlaqueColors { wood: OLD_WOOD, border: LACQUER }
            };
            let [name, description] = MESSAGE_IDS[charm as usize].map(|id| messages.get(id));
            draw_plaque(frame.ui, sheet, colors, &name, &description);
        }
    }
}

/// Draws a wooden plaque on `sheet`, with a charm's name above its description. The plaque has a
/// gabled top, and a hole to hang it by.
fn draw_plaque(ui: &mut Ui, sheet: Sheet, colors: PlaqueColors, name: &str, description: &str) {
    // Sizes are in points, and +Y is down. The plaque is drawn twice: a larger copy in the border's
    // colour, and then a smaller copy in the wood's colour.
    let gable = |y: f32, color| {
        let corners = [pos2(-HALF_WIDTH, y), pos2(HALF_WIDTH, y), pos2(0.0, y - 100.0)];
        FlatShape::Triangle(corners, color)
    };
    let border = Rect::from_center_size(pos2(0.0, 24.0), vec2(2.0 * HALF_WIDTH, 392.0));
    let face = Rect::from_center_size(pos2(0.0, 30.0), vec2(2.0 * HALF_WIDTH - 20.0, 362.0));
    let name = ui.bold(pos2(0.0, -80.0), name, TextStyle::sized(120.0), VERMILION).fitted(400.0);
    let description =
        ui.bold(pos2(0.0, 100.0), description, TextStyle::sized(64.0), LACQUER).fitted(410.0);

    let shapes = [
        gable(-172.0, colors.border),
        FlatShape::Rect(border, 0, colors.border),
        gable(-150.0, colors.wood),
        FlatShape::Rect(face, 0, colors.wood),
        FlatShape::Disc(pos2(0.0, -200.0), 13.0, LACQUER),
        name.into(),
        description.into(),
    ];
    ui.add(sheet, &shapes);
}
