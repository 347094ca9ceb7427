//! The debug overlay's plate of frame times.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use epaint::emath::Align;
use epaint::{Color32, Rect, pos2};
use glam::Vec3;
use onigokko_render::{DrawStats, GpuTimes};
use onigokko_world::{DT, Pose, Scratch};

use super::marks::FlatShape;
use super::moment::Moment;
use super::palette::{LACQUER, PAPER};
use super::typesetter::TextStyle;
use super::ui::{CODE, Sheet, Ui};

const FRAMES_SHOWN: usize = 120;

/// What one frame cost.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub frame: Duration,
    pub simulation: Duration,
    pub load: DrawStats,
    pub gpu: Option<GpuTimes>,
    /// The share of the picture's width and height that was drawn.
    pub scale: f32,
}

/// The latest first.
#[derive(Default)]
pub(super) struct Timings(VecDeque<Cost>);

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

impl Timings {
    pub fn push(&mut self, cost: Cost) {
        self.0.truncate(FRAMES_SHOWN - 1);
        self.0.push_front(cost);
    }

    pub fn draw(&self, moment: Moment<'_>, ui: &mut Ui) {
        let Cost { frame, simulation, load, gpu, scale } =
            self.0.front().copied().unwrap_or_default();
        let worst = self.0.iter().map(|cost| cost.frame).max().unwrap_or_default();
        let [frame, worst, simulation] = [frame, worst, simulation].map(milliseconds);
        let text = fmt::from_fn(|out| {
            writeln!(out, "frame {frame:6.1} ms  worst {worst:6.1}")?;
            write!(out, "sim   {simulation:6.2} ms  tick {}", moment.sim.tick())?;
            if let Some(times @ GpuTimes { pose, shadow, color }) = gpu {
                let [all, pose, shadow, color] =
                    [times.total(), pose, shadow, color].map(milliseconds);
                write!(out, "\nGPU   {all:6.2} ms  scale {:.0}%", scale * 100.0)?;
                write!(out, "\n pose {pose:.1} shadow {shadow:.1} colour {color:.1}")?;
            }
            let DrawStats { instances, mesh_draws, triangles } = load;
            write!(out, "\n{instances} seen, {mesh_draws} draws, {}k tris", triangles / 1000)
        });
        let plate = Rect::from_min_max(pos2(-440.0, -190.0), pos2(440.0, 170.0));
        let text = ui.text(pos2(0.0, -60.0), text, TextStyle { align: Align::LEFT, ..CODE }, PAPER);
        let mut marks = Scratch::from_iter([FlatShape::Rect(plate, 20, LACQUER), text.into()]);
        for (age, cost) in self.0.iter().enumerate() {
            let bar = |time: Duration, color| {
                let (x, ticks) = (354.0 - age as f32 * 6.0, time.as_secs_f32() / DT);
                let top = pos2(x, 155.0 - (ticks * 25.0).min(85.0));
                FlatShape::Rect(Rect::from_min_max(top, pos2(x + 5.0, 155.0)), 0, color)
            };
            let is_late = cost.frame.as_secs_f32() > 1.5 * DT;
            marks.push(bar(
                cost.frame,
                if is_late { Color32::LIGHT_RED } else { Color32::LIGHT_GREEN },
            ));
            marks.extend(cost.gpu.map(|gpu| bar(gpu.total(), Color32::from_black_alpha(110))));
        }
        let world_from_face =
            moment.head * Pose { pos: Vec3::new(-0.2, 0.45, -1.2), ..Pose::IDENTITY };
        ui.add(Sheet { world_from_face, metres_a_point: 0.0008, on_top: true }, &marks);
    }
}
