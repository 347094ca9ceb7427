//! The debug overlay's frame statistics and frame time graph.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use epaint::emath::Align;
use epaint::{Color32, Rect, pos2};
use glam::Vec3;
use onigokko_render::{DrawStats, GpuTimes};
use onigokko_world::{DT, Pose, Scratch};

use super::flat_shape::FlatShape;
use super::moment::Moment;
use super::palette::{LACQUER, PAPER};
use super::typesetter::TextStyle;
use super::ui::{CODE, Sheet, Ui};

const FRAMES_SHOWN: usize = 120;
/// A frame that takes longer than this many ticks is drawn in red.
const LATE_FRAME_TICKS: f32 = 1.5;

// The layout of the graph, in points.
const NEWEST_BAR_X: f32 = 354.0;
const BASELINE_Y: f32 = 155.0;
const BAR_SPACING: f32 = 6.0;
const BAR_WIDTH: f32 = 5.0;
const BAR_HEIGHT_PER_TICK: f32 = 25.0;
const MAX_BAR_HEIGHT: f32 = 85.0;

/// The timings and draw statistics of one frame.
#[derive(Clone, Copy, Default)]
pub struct FrameStats {
    /// The real time since the previous frame.
    pub frame_time: Duration,
    /// The CPU time spent on input, menus and ticks.
    pub simulation_time: Duration,
    pub draws: DrawStats,
    pub gpu: Option<GpuTimes>,
    /// The render scale: the fraction of the full width and height that was drawn.
    pub scale: f32,
}

/// The statistics of recent frames, newest first.
#[derive(Default)]
pub(super) struct Timings(VecDeque<FrameStats>);

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

impl Timings {
    /// Adds the newest frame's statistics, and drops the oldest once the graph is full.
    pub fn push(&mut self, stats: FrameStats) {
        self.0.truncate(FRAMES_SHOWN - 1);
        self.0.push_front(stats);
    }

    /// Draws the statistics and the graph at the upper left of the view. Each frame has a bar for
    /// its time, which is red if it was late, with its GPU time shaded over it.
    pub fn draw(&self, moment: Moment<'_>, ui: &mut Ui) {
        let plate = Rect::from_min_max(pos2(-440.0, -190.0), pos2(440.0, 170.0));
        let style = TextStyle { align: Align::LEFT, ..CODE };
        let text = ui.text(pos2(0.0, -60.0), self.statistics(moment.sim.tick()), style, PAPER);
        let mut shapes = Scratch::from_iter([FlatShape::Rect(plate, 20, LACQUER), text.into()]);

        for (frames_ago, stats) in self.0.iter().enumerate() {
            let is_late = stats.frame_time.as_secs_f32() > LATE_FRAME_TICKS * DT;
            let color = if is_late { Color32::LIGHT_RED } else { Color32::LIGHT_GREEN };
            shapes.push(bar(frames_ago, stats.frame_time, color));
            if let Some(gpu) = stats.gpu {
                shapes.push(bar(frames_ago, gpu.total(), Color32::from_black_alpha(110)));
            }
        }

        let head_from_face = Pose { pos: Vec3::new(-0.2, 0.45, -1.2), ..Pose::IDENTITY };
        let world_from_face = moment.head * head_from_face;
        ui.add(Sheet { world_from_face, metres_per_point: 0.0008, on_top: true }, &shapes);
    }

    /// The newest frame's figures, as lines of text.
    fn statistics(&self, tick: u64) -> impl fmt::Display {
        let FrameStats { frame_time, simulation_time, draws, gpu, scale } =
            self.0.front().copied().unwrap_or_default();
        let worst = self.0.iter().map(|stats| stats.frame_time).max().unwrap_or_default();
        let [frame, worst, simulation] = [frame_time, worst, simulation_time].map(milliseconds);
        fmt::from_fn(move |out| {
            writeln!(out, "frame {frame:6.1} ms  worst {worst:6.1}")?;
            write!(out, "sim   {simulation:6.2} ms  tick {tick}")?;
            if let Some(times @ GpuTimes { pose, shadow, color, copy }) = gpu {
                let [all, pose, shadow, color, copy] =
                    [times.total(), pose, shadow, color, copy].map(milliseconds);
                write!(out, "\nGPU {all:5.2} ms  scale {:.0}%  copy {copy:.1}", scale * 100.0)?;
                write!(out, "\n pose {pose:.1} shadow {shadow:.1} colour {color:.1}")?;
            }
            let DrawStats { instances, mesh_draws, triangles } = draws;
            write!(out, "\n{instances} seen, {mesh_draws} draws, {}k tris", triangles / 1000)
        })
    }
}

/// One bar of the graph, which scrolls to the left.
fn bar(frames_ago: usize, time: Duration, color: Color32) -> FlatShape {
    let left = NEWEST_BAR_X - frames_ago as f32 * BAR_SPACING;
    let ticks = time.as_secs_f32() / DT;
    let height = (ticks * BAR_HEIGHT_PER_TICK).min(MAX_BAR_HEIGHT);
    let rect =
        Rect::from_min_max(pos2(left, BASELINE_Y - height), pos2(left + BAR_WIDTH, BASELINE_Y));
    FlatShape::Rect(rect, 0, color)
}
