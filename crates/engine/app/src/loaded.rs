//! A scene that is ready to be drawn.

use std::sync::Arc;

use onigokko_model::Model;
use onigokko_world::Scene;

/// A scene, and the model behind each of its measurements.
pub struct LoadedScene {
    pub scene: Arc<Scene>,
    pub models: Vec<Arc<Model>>,
}
