//! The `tag` table of a scene.

use std::f32::consts::PI;

use glam::Vec2;
use serde::Serialize;

use super::mingle::Mingle;
use crate::behaviour::flame::Flame;
use crate::math::{turn_between, yaw_of};
use crate::player::guest::Avatar;
use crate::scene::keys::{Field, Raw, TableSchema};
use crate::scene::{Fault, Prefab, Table, Tune, Unit};
use crate::{Pose, key_table, ticks};

/// A player who looks up or down by more than this sine of an angle watches nobody.
const STEEPEST_GAZE: f32 = 0.7;

key_table! {
    /// The key that tag adds to a scene's top level.
    const SECTION: SectionKeys = "scene" {
        /// Makes the scene a game of tag between the player and the guest
        tag: Raw = Raw(|| Rules::schema("tag")),
    }
}

/// The settings of a game of tag. Lengths are in metres, and times in seconds.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Rules {
    /// The length of a round.
    pub seconds: f32,
    /// The angle to each side of the player's heading within which an oni is watched, in radians.
    pub gaze: f32,
    /// The longest that an oni of the crowd takes to freeze.
    pub reaction: f32,
    /// An oni of the crowd moves again once it has been watched for this long, so staring is no use.
    pub patience: f32,
    /// The crowd comes no nearer to the player than this.
    pub keep_away: f32,
    /// The crowd strolls within this distance of the player's start.
    pub radius: f32,
    /// A lantern goes out this long after the guest has struck it.
    pub guttering: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            seconds: 120.0,
            gaze: 25_f32.to_radians(),
            reaction: 0.6,
            patience: 4.0,
            keep_away: 2.8,
            radius: 8.0,
            guttering: 3.0,
        }
    }
}

impl Tune for Rules {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("seconds", Unit::Seconds, &mut self.seconds).help("The length of a round"),
            Field::new("gaze", Unit::Degrees, &mut self.gaze).help(
                "The angle to each side of the player's heading within which the crowd freezes",
            ),
            Field::new("reaction", Unit::Seconds, &mut self.reaction)
                .help("The longest that an oni of the crowd takes to freeze"),
            Field::new("patience", Unit::Seconds, &mut self.patience)
                .help("An oni of the crowd moves again once it has been watched for this long"),
            Field::new("keep_away", Unit::Range, &mut self.keep_away)
                .help("The crowd comes no nearer to the player than this"),
            Field::new("radius", Unit::Range, &mut self.radius)
                .help("The crowd strolls within this distance of the player's start"),
            Field::new("guttering", Unit::Seconds, &mut self.guttering)
                .help("A lantern goes out this long after the guest has struck it"),
        ]
    }
}

impl Rules {
    pub(super) fn keys() -> TableSchema {
        SECTION.schema()
    }

    /// Reads the `tag` table, and checks that the scene has what the game needs.
    pub(super) fn read(scene: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Option<Self>, Fault> {
        let Some(value) = SECTION.tag.get(scene) else { return Ok(None) };
        let Some(rules) = Self::from_value(None, value)? else { return Ok(None) };
        let present = || prefabs.iter().filter(|prefab| prefab.count > 0);

        if scene.peek("watch").is_some() {
            return Err(value
                .fault("a scene cannot be both a night and a game of tag")
                .help("remove `tag`, or the watches"));
        }
        if !present().find(|prefab| prefab.has::<Avatar>()).is_some_and(Prefab::has::<Mingle>) {
            let help =
                "give one oni `guest = true` and `mingle = true`, and list it before any car";
            return Err(value.fault("the guest has no oni to play").help(help));
        }
        if !present().any(Prefab::has::<Flame>) {
            return Err(value
                .fault("there is no lantern to put out")
                .help("add an entity with `kind = \"lantern\"`"));
        }
        if rules.radius <= rules.keep_away + 1.0 {
            return Err(value
                .fault("the crowd has no room")
                .help("make `radius` at least a metre more than `keep_away`"));
        }
        if ticks(rules.seconds) == 0 {
            return Err(value.fault("a round takes no time").help("make `seconds` more than 0"));
        }
        if rules.gaze > PI {
            return Err(value
                .fault("`gaze` is more than 180°")
                .help("it is the angle to each side, so 180 already covers the whole yard"));
        }
        if rules.reaction >= rules.patience {
            return Err(value
                .fault("the crowd would never freeze")
                .help("make `patience` longer than `reaction`"));
        }
        Ok(Some(rules))
    }

    /// Whether a player with this `head` watches an oni at `spot`.
    pub fn is_watched(&self, head: Pose, spot: Vec2) -> bool {
        head.forward().y.abs() < STEEPEST_GAZE
            && turn_between(head.yaw(), yaw_of(spot - head.spot())).abs() <= self.gaze
    }
}
