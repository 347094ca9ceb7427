//! The bot's perception. It knows the world as it was one reaction time ago, and extrapolates
//! moving things from there to the present.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_sim::behaviour::barrage::Barrage;
use onigokko_sim::behaviour::blows::{Blows, IMPACT_DELAY_SECONDS};
use onigokko_sim::behaviour::cargo::Lends;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::behaviour::health::{self, Health};
use onigokko_sim::behaviour::hurl::{Fireball, Hurl};
use onigokko_sim::behaviour::shield::Shield;
use onigokko_sim::behaviour::spirit::Spirit;
use onigokko_sim::behaviour::stomp::Stomp;
use onigokko_sim::space::Body;
use onigokko_sim::{DT, Id, Pose, Sim, World, state, ticks};

const REACTION_SECONDS: f32 = 0.25;

/// The snapshots of the world from the last reaction time, the oldest first.
#[derive(Default)]
pub struct Sight(VecDeque<Seen>);

/// One snapshot of the things that the bot reacts to.
#[derive(Default)]
pub struct Seen {
    pub foes: Vec<SeenEntity>,
    /// The spirits that steal the player's charged balls.
    pub hostile_spirits: Vec<SeenEntity>,
    /// The spirits that the car can catch.
    pub shy_spirits: Vec<SeenEntity>,
    /// The creatures that lend a nature to the car's load.
    pub lenders: Vec<SeenEntity>,
    pub blows: Vec<SeenBlow>,
    pub fireballs: Vec<SeenFireball>,
    pub shockwaves: Vec<SeenShockwave>,
}

#[derive(Clone, Copy)]
pub struct SeenEntity {
    pub id: Id,
    /// The centre of the entity's body, extrapolated to the present.
    pub centre: Vec3,
    /// The centre of its head, if head shots count against it.
    pub head: Option<Vec3>,
    pub has_a_shield: bool,
    pub hurls_fireballs: bool,
    pub is_invulnerable: bool,
    /// In metres.
    pub radius: f32,
    /// The position of the lantern that the entity is going for, if any.
    pub target_lantern: Option<Vec2>,
}

/// A club attack on the player that is in progress, or one mark of a barrage.
pub struct SeenBlow {
    pub by: Id,
    /// Where the attacker stood. It may be gone by the time that the bot reacts.
    pub attacker_spot: Vec2,
    /// The centre of the circle in which the club will land.
    pub mark: Vec2,
    /// The radius of that circle, in metres.
    pub radius: f32,
    pub is_a_sweep: bool,
    pub seconds_to_impact: f32,
}

pub struct SeenFireball {
    pub id: Id,
    /// Extrapolated to the present.
    pub pos: Vec3,
    pub velocity: Vec3,
}

pub struct SeenShockwave {
    pub centre: Vec2,
    /// In metres, extrapolated to the present.
    pub radius: f32,
    /// In m/s.
    pub speed: f32,
}

impl SeenEntity {
    /// The entity's position on the floor.
    pub fn spot(self) -> Vec2 {
        self.centre.xz()
    }

    /// Whether the entity can do harm without coming near the player.
    pub fn is_urgent(self) -> bool {
        self.target_lantern.is_some() || self.hurls_fireballs
    }

    /// Observes the entity `id`. Returns `None` if it has no body, as when it is defeated.
    fn of(world: &World, id: Id) -> Option<Self> {
        let body = world.get::<Body>(id)?;
        // The bot acts on this snapshot one reaction time from now, so positions are moved ahead by
        // that time.
        let drift = world.velocity(id).with_y(0.0) * REACTION_SECONDS;
        let lantern = world.get::<Blows>(id).and_then(|blows| blows.target_lantern);
        Some(Self {
            id,
            centre: world.pose(id).pos + drift + Vec3::Y * body.size.y * 0.5,
            head: health::head_of(world, id).map(|(head, _)| head + drift),
            has_a_shield: world.get::<Shield>(id).is_some(),
            hurls_fireballs: world.get::<Hurl>(id).is_some(),
            is_invulnerable: world.get::<Health>(id).is_some_and(|health| health.is_invulnerable),
            radius: body.size.x / 2.0,
            target_lantern: lantern
                .and_then(|lantern| world.get(lantern))
                .map(|pose: Pose| pose.spot()),
        })
    }
}

impl SeenBlow {
    /// Observes the club attack of `by`. Returns `None` unless one is in progress and aimed at the
    /// player.
    fn of(world: &World, by: Id, blows: Blows) -> Option<Self> {
        // The mark is the point on the ground at which the club will land. It exists only during an
        // attack. An attacker with no body has been defeated.
        let mark = blows.mark?.xz();
        if blows.target_lantern.is_some() || world.get::<Body>(by).is_none() {
            return None;
        }

        let activity = world.activity(by);
        // An attack is a wind-up, and then a strike that lands after `IMPACT_DELAY_SECONDS`.
        // `activity.age` counts the ticks of the current phase only, so the wind-up's length is
        // added only during the wind-up.
        let wind_up = if activity.state == state::WIND_UP { blows.wind_up } else { 0.0 };
        // The bot acts on this snapshot one reaction time from now, so that time is subtracted.
        let seconds_to_impact =
            wind_up + IMPACT_DELAY_SECONDS - activity.age as f32 * DT - REACTION_SECONDS;
        Some(Self {
            by,
            attacker_spot: world.pose(by).spot(),
            mark,
            radius: blows.radius,
            is_a_sweep: blows.sweep,
            seconds_to_impact,
        })
    }
}

impl SeenFireball {
    /// Observes a fireball, and predicts where it will be after the bot's reaction time.
    fn of(world: &World, id: Id, Fireball { velocity, .. }: Fireball) -> Self {
        Self { id, pos: world.pose(id).pos + velocity * REACTION_SECONDS, velocity }
    }
}

impl SeenShockwave {
    /// Observes a stomp's shockwave, if it has one, and predicts its radius after the reaction
    /// time.
    fn of(stomp: Stomp) -> Option<Self> {
        let wave = stomp.wave?;
        let radius = wave.radius + stomp.speed * REACTION_SECONDS;
        Some(Self { centre: wave.centre.xz(), radius, speed: stomp.speed })
    }
}

impl Sight {
    /// Takes a snapshot of the world, and returns the snapshot from one reaction time ago.
    pub fn look(&mut self, sim: &Sim) -> &Seen {
        // `self.0` is a queue with one snapshot for each tick of the reaction time. Once it is
        // full, the oldest snapshot's memory is reused, so that a tick does not allocate.
        let is_full = self.0.len() > ticks(REACTION_SECONDS) as usize;
        let mut seen = self.0.pop_front_if(|_| is_full).unwrap_or_default();
        seen.capture(sim.world());
        self.0.push_back(seen);
        &self.0[0]
    }
}

impl Seen {
    /// Overwrites this snapshot with the current state of the world.
    fn capture(&mut self, world: &World) {
        // A shy spirit is a harmless one that the car can catch. The others attack the player.
        let spirits = |shy| {
            let matching =
                world.all::<Spirit>().into_iter().filter(move |(_, spirit)| spirit.shy == shy);
            matching.filter_map(|(id, _)| SeenEntity::of(world, id))
        };
        refill(&mut self.hostile_spirits, spirits(false));
        refill(&mut self.shy_spirits, spirits(true));

        let foes = world.all::<Follow>().into_iter();
        refill(&mut self.foes, foes.filter_map(|(id, _)| SeenEntity::of(world, id)));

        let lenders = world.all::<Lends>().into_iter();
        refill(&mut self.lenders, lenders.filter_map(|(id, _)| SeenEntity::of(world, id)));

        let attackers = world.all::<Blows>().into_iter();
        refill(&mut self.blows, attackers.filter_map(|(id, blows)| SeenBlow::of(world, id, blows)));
        for (by, barrage) in world.all::<Barrage>() {
            self.blows.extend(barrage.marks().map(|mark| SeenBlow {
                by,
                attacker_spot: world.pose(by).spot(),
                mark: mark.pos.xz(),
                radius: barrage.radius,
                is_a_sweep: false,
                seconds_to_impact: mark.ticks_to_eruption as f32 * DT - REACTION_SECONDS,
            }));
        }

        let fireballs = world.all::<Fireball>().into_iter();
        refill(
            &mut self.fireballs,
            fireballs.map(|(id, fireball)| SeenFireball::of(world, id, fireball)),
        );

        let stompers = world.all::<Stomp>().into_iter();
        refill(&mut self.shockwaves, stompers.filter_map(|(_, stomp)| SeenShockwave::of(stomp)));
    }
}

/// Replaces the contents of `list`, reusing its memory.
fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}

/// The entity that is nearest to `to`, along the floor.
pub fn nearest(entities: &[SeenEntity], to: Vec2) -> Option<SeenEntity> {
    entities.iter().copied().min_by(|a, b| a.spot().distance(to).total_cmp(&b.spot().distance(to)))
}
