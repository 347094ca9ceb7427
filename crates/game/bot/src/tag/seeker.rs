//! The headset's player in a game of tag. It looks about, and throws at an oni that moves wrongly.
//!
//! It never learns which oni is the guest's. It judges only those in its field of view, and those
//! that it hears. Since they all look alike, it soon forgets a suspect that it cannot see.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::flame::LanternOut;
use onigokko_sim::math::{heading, lift, turn_between, yaw_of};
use onigokko_sim::tag::{Intruded, Mingle, Rules, Swung};
use onigokko_sim::{DT, Id, Random, Sim, ticks};

use crate::plan::Plan;

/// The seeker sees this far to each side of its heading, in radians.
const HALF_FIELD_OF_VIEW: f32 = 50_f32.to_radians();
/// It throws at an oni once its suspicion has reached this.
const CERTAINTY: f32 = 1.0;
/// An oni that moves when it should be frozen gains this much suspicion in a second.
const SUSPICION_PER_SECOND: f32 = 5.0;
/// An oni that was seen to swing at a lantern gains this much when that lantern goes out.
const SUSPICION_FOR_A_LANTERN: f32 = 0.6;
/// Suspicion fades with these time constants, in seconds, for an oni in view and one out of it.
const MEMORY_IN_VIEW: f32 = 30.0;
const MEMORY_OUT_OF_VIEW: f32 = 6.0;
/// An oni runs if it goes this many times as fast as the crowd walks.
const RUNNING_FACTOR: f32 = 1.5;
/// Running feet are heard within this many metres.
const HEARING_RANGE: f32 = 6.0;
/// The seeker acts on a suspicion this long after it has become certain.
const REACTION_TICKS: u32 = ticks(0.25);
/// It looks in one direction for a time in this range, in seconds.
const DWELL_SECONDS: std::ops::Range<f32> = 1.2..2.8;
/// It throws once it has looked within this many radians of its target for [`AIMING_TICKS`].
const ON_TARGET_ANGLE: f32 = 0.15;
const AIMING_TICKS: u32 = ticks(0.3);
/// The height at which it aims, in metres.
const CHEST_HEIGHT: f32 = 0.85;

#[derive(Default)]
pub struct Seeker {
    suspects: Vec<Suspect>,
    glance: Glance,
    ticks_certain: u32,
    ticks_aiming: u32,
}

/// The heading that the seeker is looking along, in radians, and for how much longer.
#[derive(Default)]
struct Glance {
    yaw: f32,
    ticks_left: u32,
}

/// Where and when an oni was seen to swing its club.
#[derive(Clone, Copy)]
struct SeenSwing {
    spot: Vec2,
    tick: u64,
}

struct Suspect {
    id: Id,
    suspicion: f32,
    last_swing: Option<SeenSwing>,
}

impl Seeker {
    /// With `is_reckless`, the seeker suspects every oni that it sees.
    pub fn plan(
        &mut self,
        sim: &Sim,
        rules: &Rules,
        is_reckless: bool,
        random: &mut Random,
    ) -> Plan {
        self.observe(sim, rules, is_reckless);
        let world = sim.world();
        let head = world.player().world_from_head();

        let likeliest = self.suspects.iter_mut().max_by(|a, b| a.suspicion.total_cmp(&b.suspicion));
        let target = likeliest.filter(|suspect| suspect.suspicion >= CERTAINTY);
        self.ticks_certain = if target.is_some() { self.ticks_certain + 1 } else { 0 };
        let Some(target) = target.filter(|_| self.ticks_certain > REACTION_TICKS) else {
            self.ticks_aiming = 0;
            let look_at = head.pos + lift(heading(self.look_about(head.yaw(), random)) * 5.0, -0.6);
            return Plan { look_at: Some(look_at), ..Plan::default() };
        };

        // Once it has made up its mind, it keeps to that until it has thrown.
        target.suspicion = 2.0 * CERTAINTY;
        let chest = world.pose(target.id).pos + Vec3::Y * CHEST_HEIGHT;
        if head.forward().angle_between(chest - head.pos) < ON_TARGET_ANGLE {
            self.ticks_aiming += 1;
        }
        let mut plan = Plan { look_at: Some(chest), ..Plan::default() };
        plan.controls.buttons.select = self.ticks_aiming < AIMING_TICKS;
        if !plan.controls.buttons.select {
            target.suspicion = 0.0;
            self.ticks_certain = 0;
            self.glance = Glance { yaw: head.yaw(), ticks_left: ticks(DWELL_SECONDS.start) };
        }
        plan
    }

    /// The heading to look along while nobody is suspected.
    fn look_about(&mut self, current_yaw: f32, random: &mut Random) -> f32 {
        let Glance { yaw, ticks_left } = &mut self.glance;
        if *ticks_left == 0 {
            *yaw = current_yaw + random.range(0.3..1.0) * PI * random.within(1.0).signum();
            *ticks_left = ticks(random.range(DWELL_SECONDS));
        }
        *ticks_left -= 1;
        *yaw
    }

    /// Updates the suspicion of each oni from the last tick.
    fn observe(&mut self, sim: &Sim, rules: &Rules, is_reckless: bool) {
        let world = sim.world();
        let head = world.player().world_from_head();
        for (id, mingle) in world.all::<Mingle>() {
            let spot = world.pose(id).spot();
            let bearing = turn_between(head.yaw(), yaw_of(spot - head.spot()));
            let face = world.pose(id).pos + Vec3::Y * sim.height(id);
            let is_in_view =
                bearing.abs() < HALF_FIELD_OF_VIEW && world.space.is_in_sight(head.pos, face, &[]);
            let speed = world.velocity(id).xz().length();
            let is_audible = spot.distance(head.spot()) < HEARING_RANGE;
            let is_seen_or_heard_running =
                speed > mingle.speed * RUNNING_FACTOR && (is_in_view || is_audible);
            // The seeker knows for how long it has been looking at this oni.
            let should_be_frozen =
                (ticks(rules.reaction) + 1..ticks(rules.patience)).contains(&mingle.ticks_watched);

            let suspect = self.suspect(id);
            let memory = if is_in_view { MEMORY_IN_VIEW } else { MEMORY_OUT_OF_VIEW };
            suspect.suspicion *= 1.0 - DT / memory;
            if is_seen_or_heard_running
                || (is_in_view && should_be_frozen && speed > 0.0)
                || (is_reckless && is_in_view)
            {
                suspect.suspicion += SUSPICION_PER_SECOND * DT;
            }
            // An oni that comes too near growls.
            if sim.events().contains(&Intruded { id }) {
                suspect.suspicion += 2.0 * CERTAINTY;
            }
            if is_in_view && sim.events().contains(&Swung { id }) {
                suspect.last_swing = Some(SeenSwing { spot, tick: sim.tick() });
            }

            for LanternOut { id: lantern } in sim.events().of() {
                let could_have_struck_it = |swing: SeenSwing| {
                    swing.spot.distance(world.pose(lantern).spot()) <= Mingle::REACH
                        && sim.tick() - swing.tick <= u64::from(ticks(2.0 * rules.guttering))
                };
                if suspect.last_swing.is_some_and(could_have_struck_it) {
                    suspect.suspicion += SUSPICION_FOR_A_LANTERN;
                }
            }
        }
    }

    fn suspect(&mut self, id: Id) -> &mut Suspect {
        let index =
            self.suspects.iter().position(|suspect| suspect.id == id).unwrap_or_else(|| {
                self.suspects.push(Suspect { id, suspicion: 0.0, last_swing: None });
                self.suspects.len() - 1
            });
        &mut self.suspects[index]
    }
}
