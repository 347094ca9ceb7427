//! The built-in scenes, models and sounds, embedded so that the binary needs no files beside it.
#![forbid(unsafe_code)]

/// Files by their name without its ending.
pub struct Folder(pub &'static [(&'static str, &'static [u8])]);

pub static SCENES: Folder = Folder(include!(concat!(env!("OUT_DIR"), "/scenes.rs")));
pub static MODELS: Folder = Folder(include!(concat!(env!("OUT_DIR"), "/models.rs")));
pub static SOUNDS: Folder = Folder(include!(concat!(env!("OUT_DIR"), "/sounds.rs")));

impl Folder {
    /// The file called `name`, in any letter case.
    pub fn get(&self, name: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, bytes)| bytes)
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }
}
