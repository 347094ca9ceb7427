//! Levels whose files are not in metres.

use std::sync::Arc;

use glam::Vec3;
use onigokko_sim::scene::{Measurements, ModelRequest};
use onigokko_sim::space::Geometry;
use onigokko_sim::{Onigokko, Registry, Scene};

use crate::run::*;

/// A scene whose level is a floor that lies 2,000 units up. `keys` are added to the level.
fn level_with(keys: &str) -> Result<Scene, String> {
    let floor = [[-3e4, 2e3, -3e4], [0.0, 2e3, 3e4], [3e4, 2e3, -3e4]].map(Vec3::from);
    let mut measure = |request: ModelRequest<'_>| {
        let geometry = request.wants_geometry.then(|| Arc::new(Geometry::new([floor])));
        let bounds = onigokko_model::bounds(floor.into_iter());
        Ok(request.model.map(|name| Measurements { name: name.into(), bounds, geometry }))
    };
    let text = format!("[[entity]]\nkind = 'level'\nmodel = 'it.glb'\n{keys}");
    Scene::parse_with("it.toml", text.as_bytes(), &mut measure, &Registry::of::<Onigokko>())
        .map_err(|error| error.to_string())
}

#[test]
fn a_level_in_millimetres_takes_the_scale_that_its_error_advises() {
    let error = level_with("").err().unwrap();
    assert!(error.contains("`scale`, such as 0.001"), "{error}");

    let mut run = Run::new(level_with("scale = 0.001").unwrap().into(), 0);
    at(run.wait(0.5).pos("player"), [0.0, 2.0, 0.0], 1e-3);
}
