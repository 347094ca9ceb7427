//! Recognises where the player goes, and the steps that the game itself defines.

use glam::Vec3;
use onigokko_world::player::climb::Climbed;
use onigokko_world::player::on_foot::OnFoot;
use onigokko_world::player::patrol::Patrol;
use onigokko_world::rules::Fired;
use onigokko_world::rules::zone::Entered;
use onigokko_world::{Id, Place, Sim, ticks};

use super::carrying::smallest_zone_round;
use super::draft::{Draft, Entry, Role};
use super::names::{Reference, position};

/// The player has ridden a platform once it has taken them this many metres.
const SHORTEST_RIDE: f32 = 0.4;
/// A run with no other step becomes a walk, if the player went this many metres.
const SHORTEST_WALK: f32 = 1.0;
/// A game's step to a position is left out if the last one was within this many metres.
const SAME_POSITION: f32 = 0.2;
/// A shot is assumed to have been fired this long before it hits.
const SHOT_FLIGHT_TICKS: u64 = ticks(0.3) as u64;

#[derive(Default)]
pub struct Travel {
    ride: Option<Ride>,
    /// Each zone that the player has walked into, with the tick of the latest entry and whether a
    /// step has been written for that entry.
    zones_entered: Vec<(Id, u64, bool)>,
    last_position: Option<Vec3>,
    /// The names of the entities that have been shot, once for each hit.
    hits: Vec<String>,
}

struct Ride {
    platform: Id,
    boarded_at: u64,
    boarded_from: Vec3,
    is_written: bool,
}

impl Travel {
    pub fn observe(&mut self, sim: &Sim, draft: &mut Draft) {
        self.watch_platforms(sim, draft);
        self.watch_zones(sim, draft);
        for Climbed { id } in sim.events().of() {
            if let Some(body) = Reference::to(sim, id) {
                draft.add(Entry::required(sim.tick(), Role::Act, body.exactly("climb")));
            }
        }
        self.watch_game_steps(sim, draft);
        self.watch_shots(sim, draft);
    }

    /// Adds the walk that ends the run. `start` is where the player began.
    pub fn finish(&self, start: Vec3, end: &Sim, draft: &mut Draft) {
        self.write_last_zone(end, draft);

        // A run in which the player only walks shows that there is a way.
        let last_position = end.world().pose(Id::PLAYER).pos;
        if !draft.has_an_action() && last_position.distance(start) > SHORTEST_WALK {
            let text = format!("walk_to = {}", position(last_position, 2));
            draft.add(Entry::optional(end.tick(), Role::Act, text));
        }
    }

    /// Adds a walk to the zone that the player ends in, if they went there on purpose.
    fn write_last_zone(&self, end: &Sim, draft: &mut Draft) {
        let Some(zone) = smallest_zone_round(end, Id::PLAYER) else { return };
        let Some(&(_, tick, is_written)) =
            self.zones_entered.iter().rfind(|(id, ..)| *id == zone.id)
        else {
            return;
        };
        if tick >= draft.last_action_tick() {
            if !is_written {
                draft.add(Entry::optional(tick, Role::Act, zone.exactly("walk_to")));
            }
            draft.moved.push(Id::PLAYER);
        }
    }

    /// Adds a walk onto each platform that the player rides.
    fn watch_platforms(&mut self, sim: &Sim, draft: &mut Draft) {
        let world = sim.world();
        // A player in the air is still on the ride that they jumped from.
        let Some(ground) = world.read::<OnFoot>(Id::PLAYER).and_then(|on_foot| on_foot.ground())
        else {
            return;
        };
        if world.read::<Patrol>(ground).is_none() {
            self.ride = None;
            return;
        }
        let position = world.pose(ground).pos;
        self.ride.take_if(|ride| ride.platform != ground);
        let ride = self.ride.get_or_insert(Ride {
            platform: ground,
            boarded_at: sim.tick(),
            boarded_from: position,
            is_written: false,
        });

        if !ride.is_written
            && position.distance(ride.boarded_from) > SHORTEST_RIDE
            && let Some(platform) = Reference::to(sim, ground)
        {
            ride.is_written = true;
            // Walking into a zone on the platform has taken the player there already.
            if draft.last_action_tick() < ride.boarded_at {
                draft.add(Entry::optional(ride.boarded_at, Role::Act, platform.exactly("walk_to")));
            }
        }
    }

    /// Adds a walk to each zone whose entry by the player has fired a rule.
    fn watch_zones(&mut self, sim: &Sim, draft: &mut Draft) {
        // The zones that the player starts in are entered in the first tick, without a walk.
        let has_walked = sim.tick() > draft.first_tick + 1;
        let is_on_foot = |entered: &Entered| entered.other == Id::PLAYER && entered.hand.is_none();
        for Entered { id, .. } in
            sim.events().of().filter(|entered| is_on_foot(entered) && has_walked)
        {
            let zone = Reference::to(sim, id).filter(|_| sim.events().any::<Fired>());
            self.zones_entered.push((id, sim.tick(), zone.is_some()));
            if let Some(zone) = zone {
                draft.add(Entry::required(sim.tick(), Role::Act, zone.exactly("walk_to")));
            }
        }
    }

    fn watch_game_steps(&mut self, sim: &Sim, draft: &mut Draft) {
        for kind in sim.scene().registry.script_steps() {
            let text = match (kind.recognise)(sim.world(), sim.events()) {
                Some(Place::Entity(id)) => {
                    Reference::to(sim, id).map(|target| target.exactly(kind.name))
                }
                Some(Place::Point(point))
                    if self
                        .last_position
                        .is_none_or(|last| last.distance(point) > SAME_POSITION) =>
                {
                    self.last_position = Some(point);
                    Some(format!("{} = {}", kind.name, position(point, 2)))
                }
                _ => None,
            };
            if let Some(text) = text {
                draft.add(Entry::optional(sim.tick(), Role::Act, text));
            }
        }
    }

    /// Adds a shot at each entity that the game's own projectile hits, and a wait for the hit.
    fn watch_shots(&mut self, sim: &Sim, draft: &mut Draft) {
        let Some(shooting) = sim.scene().registry.shooting() else { return };
        for event in sim.events().iter().filter(|event| event.name == shooting.hit_event) {
            let id = serde_json::to_value(event)
                .ok()
                .and_then(|fields| u32::try_from(fields["id"].as_u64()?).ok());
            let Some(target) = id.and_then(|id| Reference::to(sim, Id(id))) else { continue };
            self.hits.push(target.name.clone());
            let count = self.hits.iter().filter(|name| **name == target.name).count();

            let fired_at =
                sim.tick().saturating_sub(SHOT_FLIGHT_TICKS).max(draft.last_action_tick());
            draft.add(
                Entry::required(fired_at, Role::Act, target.exactly("throw_at"))
                    .or(target.by_name("throw_at")),
            );
            let hit = format!(
                "wait = {{ event = \"{}\", entity = {}, count = {{ min = {count} }} }}, timeout = 3",
                event.name, target.name
            );
            draft.add(Entry::required(fired_at, Role::Confirm, hit));
        }
    }
}
