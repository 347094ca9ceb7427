//! Files that are built into the program.

use onigokko_model::Model;
use onigokko_world::scene::LoadFailure;

/// Built-in files, each with its name. In a list of scenes, the first is the default.
#[derive(Default)]
pub struct Embedded(pub Vec<(&'static str, &'static [u8])>);

macro_rules! embed {
    ($folder:literal, $ending:literal: $($name:literal)*) => {
        Embedded(vec![$(($name, include_bytes!(concat!("../../assets/", $folder, "/", $name, $ending))),)*])
    };
}

impl Embedded {
    /// The models that every game has: two plain hands and a sign.
    pub fn engine_models() -> Self {
        Self(vec![
            ("hand_left", include_bytes!("../../assets/models/plain_hand_left.glb")),
            ("hand_right", include_bytes!("../../assets/models/plain_hand_right.glb")),
            ("sign", include_bytes!("../../assets/models/sign.glb")),
        ])
    }

    /// The sound effects that every game has.
    pub fn engine_sounds() -> Self {
        embed!("sounds", ".wav": "bump" "click" "hurt" "jump" "knock" "latch" "take" "teleport")
    }

    /// Adds a file, or replaces the one with the same name.
    pub fn add(&mut self, name: &'static str, bytes: &'static [u8]) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old_bytes)) => *old_bytes = bytes,
            None => self.0.push((name, bytes)),
        }
    }

    /// The file called `name`, in any letter case.
    pub fn get(&self, name: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, bytes)| bytes)
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }

    /// Parses the file called `name` as a binary glTF model.
    pub fn model(&self, name: &str) -> Result<Model, LoadFailure> {
        let failure = |cause: String| LoadFailure {
            cause: format!("the built-in model `{name}`: {cause}"),
            help: "give `App::model` a whole .glb file".into(),
        };
        let bytes = self.get(name).ok_or_else(|| failure("there is none".into()))?;
        onigokko_model::load(bytes, &mut |_| Err("a built-in model is one file".into()))
            .map_err(|error| failure(error.to_string()))
    }
}
