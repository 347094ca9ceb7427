//! The game's models, built from code in the manner of painted wooden festival toys.
//!
//! Models are in metres with +Y up. They stand on the origin and face +Z, unless they are held.
//! Colour comes from vertices and material factors, and every machine writes the same bytes.
#![forbid(unsafe_code)]

mod bridge;
mod car;
mod creatures;
mod emblem;
mod glb;
mod hand;
mod hazards;
mod kit;
mod model;
mod oni;
mod orb;
mod palette;
mod scenery;
mod storehouse;
mod terraces;
mod training;
mod workshop;

use model::Model;

/// A model as binary glTF, to be saved as `<name>.glb`.
pub struct ModelFile {
    pub name: &'static str,
    pub glb: Vec<u8>,
}

const CATALOGUE: &[fn() -> Model] = &[
    oni::model,
    oni::chief::model,
    oni::shield::model,
    oni::mask::model,
    car::model,
    car::ghost,
    hand::left,
    hand::right,
    hand::plain_left,
    hand::plain_right,
    hand::bell::model,
    scenery::torii::model,
    scenery::lantern::model,
    scenery::hall::model,
    scenery::pine::model,
    scenery::sakura::model,
    scenery::rock::model,
    scenery::path::model,
    scenery::fence::model,
    scenery::target::model,
    scenery::sign::model,
    scenery::board::model,
    scenery::offering_box::model,
    scenery::table::model,
    scenery::pond::model,
    scenery::cedar::model,
    scenery::bamboo::model,
    scenery::komainu::model,
    scenery::chochin::model,
    scenery::nobori::model,
    scenery::taiko::model,
    scenery::gong::model,
    scenery::charm_rack::model,
    scenery::precinct::model,
    scenery::table::snowy,
    scenery::table::mossy,
    oni::dress::mountain,
    oni::dress::festival,
    oni::chief::mountain,
    oni::chief::festival,
    orb::model,
    hazards::fireball,
    hazards::spike,
    terraces::model,
    terraces::pagoda::model,
    terraces::peaks::model,
    bridge::model,
    bridge::boat::model,
    bridge::town::model,
    storehouse::model,
    storehouse::fittings::bale,
    storehouse::fittings::chest,
    storehouse::fittings::great_door,
    storehouse::fittings::lamp,
    workshop::model,
    creatures::spirit::model,
    creatures::tanuki::model,
    creatures::crow::model,
    creatures::ghost::model,
];

/// Builds every model of the game.
pub fn models() -> Vec<ModelFile> {
    build_all(CATALOGUE)
}

/// Builds the models of `examples/training`.
pub fn training_models() -> Vec<ModelFile> {
    build_all(training::CATALOGUE)
}

fn build_all(catalogue: &[fn() -> Model]) -> Vec<ModelFile> {
    catalogue
        .iter()
        .map(|build| {
            let model = build();
            ModelFile { name: model.name, glb: glb::write(&model) }
        })
        .collect()
}
