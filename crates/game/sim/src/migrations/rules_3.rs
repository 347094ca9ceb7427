//! Converts a binary snapshot from rules version 3 into a JSON description of the world. Recordings
//! in format version 1 hold such snapshots.
//!
//! A snapshot has no field names, only values in order. The types here spell out that order, so
//! they must never change, and must not use any of the simulation's own types. Rapier's state comes
//! last, and is not read.

use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::Registry;

/// Converts a binary snapshot that was saved under rules version 3 into the JSON that
/// [`Sim::resume`](crate::Sim::resume) takes. Returns `None` for another version or invalid data.
///
/// `registry` belongs to the running game, which may add components to Onigokko's. `base` is
/// Onigokko's own registry.
pub fn describe(
    rules: u32,
    snapshot: &[u8],
    registry: &Registry,
    base: &Registry,
) -> Option<String> {
    // A snapshot ends with an eight-byte checksum of everything before it.
    let (state, checksum) = snapshot.split_last_chunk()?;
    if rules != 3 || xxh3_64(state) != u64::from_le_bytes(*checksum) {
        return None;
    }
    // The ledger holds the state that belongs to no entity, such as the tick and the random
    // generator.
    let (_, ledger, stored): (Scene, Ledger, Components) = postcard::from_bytes(state).ok()?;
    let mut components = json!(stored);

    // A game that builds on Onigokko stored its own components as unnamed columns of bytes, in the
    // order in which it registers them. Pair each column with its key, and add it as `[id, fields]`
    // rows.
    let base_keys = Vec::from_iter(base.component_keys());
    let mut added_keys = registry.component_keys().filter(|key| !base_keys.contains(key));
    for column in &stored.behaviours {
        let key = added_keys.next()?;
        for (id, bytes) in column {
            let fields = registry.describe_component(key, bytes)?;
            let rows = components.as_object_mut()?.entry(key).or_insert(json!([]));
            rows.as_array_mut()?.push(json!([id, fields]));
        }
    }

    // `told_of` is a mask of collision categories, whose bits were different in rules version 3.
    // Dropping the stored mask makes the entity use its prefab's.
    for row in components["contacts"].as_array_mut()? {
        // Each row is `[id, fields]`.
        row[1].as_object_mut()?.remove("told_of");
    }

    let Ledger { tick, seed, random, next_id, put_away, returning, night } = ledger;
    let difficulty = night.as_ref().map_or(&Difficulty::Normal, |night| &night.difficulty);
    let new_game = json!({ "seed": seed, "difficulty": difficulty });
    let description = json!({
        "globals": { "tick": tick, "new_game": new_game, "random": random, "next_id": next_id, "put_away": put_away },
        "resources": { "returning": returning, "night": night },
        "components": components,
    });
    Some(description.to_string())
}

/// Declares structs compactly. `a b c: f32` declares three fields of the same type.
macro_rules! records {
    ($($name:ident { $($($field:ident)+: $type:ty),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        struct $name { $($($field: $type,)+)* }
    )*};
}

/// Declares enums with unit variants, each after the case in which its variants are written.
macro_rules! choices {
    ($($case:literal $name:ident { $($variant:ident)* })*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = $case)]
        enum $name { $($variant),* }
    )*};
}

type Id = u32;
type Vec2 = [f32; 2];
type Vec3 = [f32; 3];
type Color = [u8; 3];
/// An enum or a mask whose value the description does not need.
type Word = u32;
type Column<T> = Vec<(Id, T)>;

choices! {
    "snake_case" State {
        Idle Walk Stagger Defeated Drive Falling Grounded Airborne Wander Chase Flee Dying Hop Stop
        Turn Flying WindUp Strike Raise Stomp
    }
    "snake_case" Nature { Plain Tanuki Crow Ghost }
    "snake_case" Difficulty { Easy Normal Hard }
    "snake_case" Stage { Gathering Watch Won Lost }
    "snake_case" Lesson { Throw Dodge Jump Bell Guard Shield Drive Deliver Catch Lend }
    "PascalCase" Reaction { Chase Flee }
    "PascalCase" Layout { Drive Wrist }
    "PascalCase" Turning { Snap Smooth }
    "PascalCase" Movement { Walk Teleport }
}

#[derive(Serialize, Deserialize)]
enum Mover {
    OnFoot(OnFoot),
    Drive(Car),
    Follow(Follow),
    Spirit(Spirit),
    Wander(Wander),
}

// The scene is decoded only in order to skip it, since a recording also holds the scene's text.
records! {
    Scene {
        name text: String, measured: Vec<(String, Option<String>, Measurements)>, sky: Word,
        blueprints: Vec<Blueprint>, models: Vec<Measurements>, rules: Option<Rules>, digest: u64
    }
    Measurements { name: String, bounds: [Vec3; 2] }
    Blueprint {
        kind name: String, pose: Pose, count: u32, spread: Option<Vec2>, stays: bool,
        returns_after: Option<f32>, shape: Word, size: Vec3, motion: Option<Word>,
        category blocked_by told_of: Word, mover: Option<Mover>, health: Option<Health>,
        thrower: Option<Thrower>, bell: Option<Bell>, panel: Option<Panel>, quiver: Option<Quiver>,
        blows: Option<Blows>, stomp: Option<Stomp>, shield: Option<Shield>, flame: Option<Flame>,
        cargo: Option<Cargo>, lends: Option<Nature>, offering: Option<Offering>,
        extensions: Vec<Option<Vec<u8>>>, look: Look
    }
    Look {
        model: Option<FittedModel>, color: Option<Color>, surface: Word, visible shadow: bool,
        text: Option<String>, tally: bool, light: Option<(Color, [f32; 3])>
    }
    FittedModel {
        index: u64, yaw scale: f32, base: Vec3, stride: Option<f32>,
        clips: Vec<(String, Option<String>)>, wheels: Option<Vec<String>>, keeps_root_motion: bool
    }
    Rules { tuning: [f32; 8], odds: [[f32; 3]; 3], spirit: Option<u64>, watches: Vec<Watch> }
    Watch { gather: f32, spirits: u32, practice: Option<f32>, waves: Vec<Wave> }
    Wave {
        at: f32, send: u64, gate: Option<(u64, f32)>, count: u32, every: f32,
        only_when_endless: bool, growth: Option<f32>
    }
}

records! {
    Ledger {
        tick seed: u64, random: Random, next_id: u32, put_away: bool, returning: Vec<Returning>,
        night: Option<Night>
    }
    Random { state increment: u64 }
    Returning { tick: u64, id: Id, prefab: u64 }
    Night {
        difficulty: Difficulty, stage: Stage, age: u32, watch: u64,
        score lanterns_lost retries gather_ticks: u32, sent: Vec<u32>, ticks_of_grace: u32,
        checkpoint: (u32, Vec<Nature>), lessons: Lessons
    }
    Lessons { showing: Option<Showing>, learnt: [bool; 10] }
    Showing { lesson: Lesson, subject: Id, age: u32 }

    Components {
        prefab: Column<u64>, pose previous start: Column<Pose>, activity: Column<Activity>,
        body: Column<Body>, contacts: Column<Contacts>, player: Column<Player>,
        on_foot: Column<OnFoot>, teleport: Column<Teleport>, thrower: Column<Thrower>,
        bell: Column<Bell>, panel wrist: Column<Panel>, drive: Column<Car>,
        follow: Column<Follow>, spirit: Column<Spirit>, wander: Column<Wander>,
        health: Column<Health>, ball: Column<Ball>, quiver: Column<Quiver>, blows: Column<Blows>,
        stomp: Column<Stomp>, shield: Column<Shield>, flame: Column<Flame>,
        cargo: Column<Cargo>, lends: Column<Nature>, offering: Column<Offering>,
        sent: Column<()>, behaviours: Vec<Column<Vec<u8>>>
    }
    Pose { pos: Vec3, rot: [f32; 4] }
    Activity { state: State, age: u32, before: (State, u32), travelled: f64, last_step: f32 }
    Body { shape: Word, size: Vec3, motion category blocked_by: Word, rigid: Option<(u32, u32)> }
    Contacts { told_of: u32, touching: Vec<Contact> }
    Contact { other: Id, point normal: Vec3, depth impulse: f32, blocks told: bool }
    Player {
        world_from_play previous_world_from_play play_from_head: Pose, tracked: bool,
        comfort: Comfort, aim_help: bool, fade vignette: f32, ticks_since_hurt: u32, held: Buttons
    }
    Comfort { turning: Turning, movement: Movement, vignette: bool }
    Buttons { jump attack throw recall: bool }
    OnFoot {
        speed damping jump_speed grace step snap_turn turn_rate teleport_speed: f32,
        velocity: Vec3, footing: u32, turning: bool
    }
    Teleport { arc: Vec<Vec3>, landing: Option<Vec3>, by_pointing: bool }
    Thrower { shot_speed swing_gain aim_help: f32, holding: bool, swing: [Vec3; 9] }
    Bell { duration reach: f32, ticks_left: u32 }
    Panel { layout: Layout, size: Vec2, tilt: f32, pointers: [Pointer; 2] }
    Pointer { at: Option<Vec2>, key: Option<u64>, touching from_the_front captured: bool }
    Car {
        speed turn_rate longest_drop return_after steering: f32, last_grip_height: Option<f32>,
        ticks_without_grip: u32, lost: Option<u32>
    }
    Follow {
        speed turn_rate gap step knock_speed: f32, thrown: Vec3, waypoint: Option<Vec2>,
        is_on_a_detour: bool, errand: Option<Destination>, headway: StuckDetector
    }
    Destination { spot: Vec2, radius: f32 }
    StuckDetector { from: Vec2, ticks: u32, is_stuck: bool }
    Spirit {
        reaction: Reaction,
        speed react_speed acceleration react_within calm_beyond: f32,
        wander_weight wander_path_weight react_weight react_path_weight: f32,
        centre: Option<Vec2>, pen path: Vec2,
        path_margin prediction hover bob bob_time hurt_within death_flight: f32,
        shy: bool, blast blast_hits: f32, velocity: Vec2, goals: Goals, whim bob_phase floor: f32,
        death: Option<(Pose, Vec2)>, was_rung: bool
    }
    Goals { wander react keep_to_path: Vec2 }
    Wander { speed turn_rate pause whim_time course: f32, ticks_to_whim: u32, home: Option<Id> }
    Health { hits linger chain: f32 }
    Ball { velocity: Vec3, charge: Charge }
    Charge { nature: Option<Nature>, damage: f32 }
    Quiver { recharge power room: f32, charged: Vec<Nature>, armed: bool, ticks_to_weak: u32 }
    Blows { wind_up radius patience worth: f32, mark: Option<Vec3>, chased: Option<Id>, waited: u32 }
    Stomp { within every raise speed range: f32, wave: Option<Shockwave>, ticks_to_ready: u32 }
    Shockwave { centre: Vec3, radius: f32, passed: bool }
    Shield { hits covers: f32 }
    Flame { lit: bool }
    Cargo { room reach: f32, spirits: u32, nature: Nature }
    Offering { reach balls: f32 }
}
