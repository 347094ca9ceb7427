//! Particles and glows. They follow from events and ticks, so a run always looks the same.

use glam::{IVec2, Vec3};
use onigokko_sim::behaviour::ball::{self, Ball};
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::player::bell::Bell;
use onigokko_sim::scene::Color;
use onigokko_sim::{Event, Id, Sim, ticks};

use super::ink::Ink;
use super::surfaces::chance;
use super::{Moment, linear};

const BURST_SECONDS: f32 = 0.9;

#[derive(Default)]
pub struct Effects {
    bursts: Vec<Burst>,
}

struct Burst {
    tick: u64,
    centre: Vec3,
    color: Color,
    radius: f32,
    particles: i32,
}

impl Effects {
    /// Call it after each tick.
    pub fn observe(&mut self, sim: &Sim) {
        let tick = sim.tick();
        self.bursts.retain(|burst| tick - burst.tick <= ticks(BURST_SECONDS).into());
        self.bursts.extend(sim.events().iter().filter_map(|&event| match event {
            Event::Hit { pos, .. } => {
                Some(Burst { tick, centre: pos, color: Color::GOLD, radius: 0.35, particles: 16 })
            }
            Event::Burst { id, pos } => {
                let blueprint = sim.scene().listed(id)?;
                let (color, radius) =
                    (blueprint.look.color.unwrap_or(Color::GOLD), 0.5 + blueprint.size.y / 2.0);
                Some(Burst { tick, centre: pos, color, radius, particles: 64 })
            }
            _ => None,
        }));
    }

    pub(super) fn draw(&self, moment: Moment<'_>, ink: &mut Ink<'_>) {
        let (sim, world) = (moment.sim, moment.sim.world());
        let color_of = |id| {
            linear(
                sim.blueprint(id).and_then(|blueprint| blueprint.look.color).unwrap_or(Color::GOLD),
            )
        };
        for burst in &self.bursts {
            burst.draw(moment.seconds((sim.tick() - burst.tick) as u32 + 1) / BURST_SECONDS, ink);
        }
        for (id, _) in world.all::<Spirit>() {
            let height = sim.blueprint(id).map_or(0.0, |blueprint| blueprint.size.y);
            ink.glow(
                moment.pose(id).pos + Vec3::Y * height * 0.4,
                height * 1.1,
                (color_of(id) * 0.35).extend(0.0),
            );
        }
        for (id, Ball { velocity }) in world.all::<Ball>() {
            let (centre, flown) = (
                moment.pose(id).pos + Vec3::Y * ball::RADIUS,
                moment.seconds(world.activity(id).age),
            );
            for step in 0..8 {
                let fading = 1.0 - step as f32 / 8.0;
                let behind = velocity * (step as f32 * 0.006).min(flown);
                ink.glow(
                    centre - behind,
                    ball::RADIUS * 2.6 * fading,
                    (color_of(id) * 0.5 * fading).extend(0.0),
                );
            }
        }
        for (id, bell) in world.all::<Bell>().into_iter().filter(|(_, bell)| bell.ticks_left > 0) {
            let left = bell.ticks_left as f32 / ticks(bell.duration) as f32;
            let middle = if id == Id::PLAYER {
                moment.head.pos - Vec3::Y * 0.35
            } else {
                moment.pose(id).pos
            };
            for share in [1.0, 0.85] {
                ink.ring(
                    middle,
                    bell.reach * (1.0 - left * left * 0.6) * share,
                    0.012,
                    (linear(Color::GOLD) * left).extend(0.0),
                );
            }
        }
    }
}

impl Burst {
    /// `age` runs from 0 to 1.
    fn draw(&self, age: f32, ink: &mut Ink<'_>) {
        let left = (1.0 - age).max(0.0);
        let color = linear(self.color).lerp(Vec3::ONE, left.powi(4) * 0.6);
        ink.glow(self.centre, self.radius * 0.6, (color * left.powi(6)).extend(0.0));
        for particle in 0..self.particles {
            let luck = |draw| chance(IVec2::new(particle * 2 + draw, self.tick as i32), IVec2::MAX);
            let flight = (luck(0) - 0.5).normalize_or(Vec3::Y)
                * (0.4 + 0.6 * luck(1).x)
                * (1.0 - left.powi(3));
            let centre = self.centre + (flight - Vec3::Y * age * age * 0.4) * self.radius;
            ink.glow(
                centre,
                self.radius * (0.03 + 0.04 * luck(1).y) * left.sqrt(),
                (color * 1.5 * left).extend(0.5 * left),
            );
        }
    }
}
