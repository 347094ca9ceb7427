//! The stomp attack. It sends a ring-shaped shockwave along the ground, which the player must jump
//! or teleport over.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::blows::{IMPACT_DELAY_SECONDS, RECOVERY_SECONDS, WoundUp};
use super::follow::{self, Follow};
use super::stance::Stance;
use super::{flame, health};
use crate::activity::State;
use crate::player::teleport::Teleported;
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::space::{Body, Reach};
use crate::{DT, Events, Id, Registry, Tick, World, player, state, ticks};

/// Event: `id`'s foot came down at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stomped {
    pub id: Id,
    pub pos: Vec3,
}

/// Lets an entity stomp.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Stomp {
    /// The entity stomps when the player is within this many metres.
    within: f32,
    /// The shortest time between stomps, in seconds.
    every: f32,
    /// Seconds of warning, during which the foot is raised.
    pub(crate) raise: f32,
    /// The speed of the shockwave, in m/s.
    pub speed: f32,
    /// The radius at which the shockwave ends, in metres.
    pub range: f32,
    /// The shockwave that is spreading, if any.
    pub wave: Option<Shockwave>,
    /// Ticks until the next stomp may begin.
    pub(crate) ticks_to_ready: u32,
}

/// An expanding ring on the ground.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shockwave {
    pub centre: Vec3,
    /// The ring's current radius, in metres.
    pub radius: f32,
    /// The ring has already reached the player, and cannot affect them again.
    #[serde(rename = "passed")]
    pub has_reached_player: bool,
    /// The stomper's height in metres, kept in case it is defeated while the ring is spreading.
    #[serde(default)]
    height: f32,
}

impl Default for Stomp {
    fn default() -> Self {
        Self {
            within: 7.0,
            every: 7.0,
            raise: 1.1,
            speed: 4.0,
            range: 10.0,
            wave: None,
            ticks_to_ready: 0,
        }
    }
}

impl Tune for Stomp {
    const HELP: &str = "Sends out a shockwave";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("within", Unit::Range, &mut self.within)
                .help("It stomps when the player is this near"),
            Field::new("every", Unit::Seconds, &mut self.every)
                .help("The least time between stomps"),
            Field::new("raise", Unit::Seconds, &mut self.raise)
                .help("The time for which the foot is raised, as a warning"),
            Field::new("speed", Unit::Speed, &mut self.speed)
                .help("The speed at which the shockwave spreads"),
            Field::new("range", Unit::Range, &mut self.range)
                .help("The radius at which the shockwave ends"),
        ]
    }
}

/// Registers the `stomp` component and its event, and says which prefabs can report `wound_up` and
/// `hurt`.
pub(crate) fn register(game: &mut Registry) {
    // Movers other than `follow` set the entity's state in every tick, which would cancel a stomp.
    game.component::<Stomp>("stomp")
        .only_on(|prefab| prefab.has::<Stomp>() || health::is_a_creature(prefab))
        .gives_state()
        .needs("`follow = true`, or a body that nothing moves", |prefab, _| {
            prefab.kind != "player"
                && prefab.motion.is_some()
                && (prefab.mover.is_none() || prefab.has::<Follow>())
        });
    game.event_of::<Stomped>("stomped", may_be_named_as_attacker)
        .limit_event("wound_up", may_be_named_as_attacker);
    game.limit_event("hurt", can_be_in_a_fight);
}

/// Whether a test script may name this prefab as the attacker in a `stomped` or `wound_up` event.
/// This only validates scripts, and has no effect on play.
///
/// Every creature is accepted, even one that starts with no attack, because a boss can gain attacks
/// during a fight.
fn may_be_named_as_attacker(prefab: &Prefab) -> bool {
    health::is_a_creature(prefab) || prefab.has::<Stomp>()
}

/// Whether a test script may name this prefab as the attacker or the victim in an event such as
/// `hurt`. This only validates scripts, and has no effect on play.
pub(crate) fn can_be_in_a_fight(prefab: &Prefab) -> bool {
    prefab.kind == "player" || may_be_named_as_attacker(prefab)
}

/// Advances every stomp and its shockwave by one tick.
///
/// When the player is near, a stomper lifts its foot (`RAISE`), and then brings it down (`STOMP`).
/// The shockwave starts shortly into the stomp, and the stomper goes idle once it has recovered.
pub fn step(Tick { world, events, .. }: &mut Tick<'_>) {
    let player = world.pose(Id::PLAYER).pos;
    for (id, mut stomp) in world.all::<Stomp>() {
        stomp.spread_shockwave(world, id, events);

        let feet = world.pose(id).pos;
        let mut activity = world.activity(id);
        stomp.ticks_to_ready = stomp.ticks_to_ready.saturating_sub(1);
        let is_ready = world.player().tracked
            && stomp.ticks_to_ready == 0
            && stomp.wave.is_none()
            && !follow::is_waiting(world, id)
            && world.get::<Body>(id).is_some();

        match activity.state {
            state::RAISE if activity.age >= ticks(stomp.raise) => activity.enter(state::STOMP),
            state::STOMP if activity.age == ticks(IMPACT_DELAY_SECONDS) => {
                let height = world.get::<Body>(id).map_or(0.0, |body| body.size.y);
                stomp.wave = Some(Shockwave {
                    centre: feet,
                    radius: 0.0,
                    has_reached_player: false,
                    height,
                });
                stomp.ticks_to_ready = ticks(stomp.every);
                events.push(Stomped { id, pos: feet });
            }
            state::STOMP if activity.age >= ticks(RECOVERY_SECONDS) => activity.enter(State::IDLE),
            _ if is_ready
                && !follow::is_busy(activity)
                && feet.distance(player) <= stomp.within =>
            {
                activity.enter(state::RAISE);
                events.push(WoundUp { id });
            }
            _ => {}
        }

        world.set(id, stomp);
        world.set(id, activity);
    }
}

impl Stomp {
    /// Widens the shockwave of the stomper `id` by one tick, if there is one. The wave affects the
    /// player once, when it first reaches them, and ends at its full range.
    fn spread_shockwave(&mut self, world: &mut World, id: Id, events: &mut Events) {
        let Some(wave) = &mut self.wave else { return };
        wave.radius += self.speed * DT;

        let player = world.pose(Id::PLAYER).pos;
        if !wave.has_reached_player && player.xz().distance(wave.centre.xz()) <= wave.radius {
            wave.has_reached_player = true;
            wave.pass_player(world, id, self.range, events);
        }
        self.wave = self.wave.filter(|wave| wave.radius < self.range);
    }
}

impl Shockwave {
    /// Applies the shockwave's effect, in the tick in which it reaches the player.
    ///
    /// A player who jumps or teleports is unharmed. A player who is too far above or below the wave
    /// loses a lantern instead. Any other player is hurt, unless scenery shields them.
    fn pass_player(&self, world: &mut World, stomper: Id, range: f32, events: &mut Events) {
        let has_dodged = world.activity(Id::PLAYER).state == State::AIRBORNE
            || Stance::of(world).is_jumping
            || events.contains(&Teleported { id: Id::PLAYER });
        if has_dodged {
            return;
        }

        // The shockwave climbs anything up to the stomper's height, so a table is no refuge.
        let height = world.get::<Body>(stomper).map_or(self.height, |body| body.size.y);
        let reach = Reach::from_shoulder(stomper, self.centre, height);
        let is_out_of_reach = (world.pose(Id::PLAYER).pos.y - self.centre.y).abs() > height;
        if is_out_of_reach {
            blow_out_a_lantern(world, reach, range, events);
        } else if world.space.reaches(reach, &world.player_body()) {
            player::hurt(world, stomper, events);
        }
    }
}

/// Puts out the nearest lit lantern that a shockwave can reach, so that a player cannot win by
/// hiding on a rooftop. The lantern must be within `range` metres of the wave's origin,
/// `reach.from`, and in its line of sight.
fn blow_out_a_lantern(world: &mut World, reach: Reach, range: f32, events: &mut Events) {
    let distance = |&id: &Id| world.pose(id).spot().distance(reach.from.xz());
    let is_in_reach = |id: &Id| {
        distance(id) <= range
            && world.solid(*id).is_some_and(|lantern| world.space.reaches(reach, &lantern))
    };
    let nearest = flame::lit_lanterns(world)
        .filter(is_in_reach)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    if let Some(lantern) = nearest {
        flame::set(world, lantern, false, events);
    }
}
