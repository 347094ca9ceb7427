//! Stores each level's collision triangles once per recording, however often its scene is loaded.

use std::sync::Arc;

use glam::Vec3;
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::space;
use serde::{Deserialize, Serialize, Serializer};

/// A model's compressed triangles. They apply to every later scene that has this kind and model name.
/// Recordings store this type, so its layout must not change.
#[derive(Serialize, Deserialize)]
pub struct Geometry {
    pub kind: String,
    pub model: Option<String>,
    #[serde(serialize_with = "serialize_at_once")]
    pub bytes: Vec<u8>,
}

/// Serialises `bytes` with one copy. Postcard's output is the same as for serde's default, which
/// visits each byte and is too slow to run within a frame.
fn serialize_at_once<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl Geometry {
    /// The stored form of a model's collision triangles. Its bytes are empty if the model has none.
    pub fn new(Measured { kind, model, measurements }: &Measured) -> Self {
        let triangles = measurements.geometry.as_ref();
        let bytes = triangles.map_or(Vec::new(), |triangles| triangles.compressed().to_vec());
        Self { kind: kind.clone(), model: model.clone(), bytes }
    }
}

/// The models whose triangles a recording has stored so far.
#[derive(Default)]
pub struct KnownGeometry {
    /// In the order in which they were stored.
    models: Vec<Measured>,
}

impl KnownGeometry {
    /// The number of models whose triangles have been stored so far.
    pub fn count(&self) -> usize {
        self.models.len()
    }

    /// A copy that holds only the first `count` models.
    pub fn truncated(&self, count: usize) -> Self {
        Self { models: self.models[..count].to_vec() }
    }

    /// Notes the collision triangles of a scene's models as stored. Returns the models whose
    /// triangles are new or have changed, which the caller must write to the recording. `origin` is
    /// the data from which the scene was built.
    pub fn add_scene(&mut self, origin: &Origin) -> &[Measured] {
        let first_new = self.models.len();
        for model in &origin.models {
            if let Some(triangles) = &model.measurements.geometry
                && self.latest_triangles(model) != Some(triangles)
            {
                self.models.push(model.clone());
            }
        }
        &self.models[first_new..]
    }

    /// Decompresses and adds triangles that were read from a recording.
    pub fn add_stored(&mut self, Geometry { kind, model, bytes }: Geometry) -> Result<(), String> {
        let triangles =
            space::Geometry::decompress(&bytes).ok_or("a level's triangles are damaged")?;
        // Only the triangles are ever looked up here, so the name and the bounds are placeholders.
        let measurements = Measurements {
            name: String::new(),
            bounds: [Vec3::ZERO; 2],
            geometry: Some(triangles.into()),
        };
        self.models.push(Measured { kind, model, measurements });
        Ok(())
    }

    /// Yields the forms of `model` that a recorded scene might need: first a copy with its
    /// collision triangles, if the recording holds any, and then `model` without them.
    ///
    /// A recorded scene does not say which of its models had triangles, so both forms are passed to
    /// the scene's builder.
    pub fn with_and_without_triangles(
        &self,
        model: Measured,
    ) -> impl Iterator<Item = Measured> + use<> {
        let with_triangles = self.latest_triangles(&model).map(|triangles| {
            let mut copy = model.clone();
            copy.measurements.geometry = Some(Arc::clone(triangles));
            copy
        });
        with_triangles.into_iter().chain([model])
    }

    /// The triangles that were stored last for the same kind and model name as `wanted`.
    fn latest_triangles(&self, wanted: &Measured) -> Option<&Arc<space::Geometry>> {
        let is_same = |known: &&Measured| known.kind == wanted.kind && known.model == wanted.model;
        self.models.iter().rfind(is_same)?.measurements.geometry.as_ref()
    }
}
