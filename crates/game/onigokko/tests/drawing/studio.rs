//! Builds small scenes, and takes pictures of them.
#![cfg(target_os = "linux")]

use glam::{Affine3A, Mat3, Quat, Vec3, vec2};
use onigokko_gpu::Gpu;
use onigokko_model::{Image, Material, Mesh, Model, Part, Vertex};
use onigokko_render::{Assets, DrawList, Fov, Instance, Picture, View};

/// A parallelogram, given by one corner and the two edges that leave it. Seen from its front, the
/// second edge is anticlockwise from the first.
pub type Quad = [Vec3; 3];

/// A model of `quads`. Each shows the whole of the material's maps.
pub fn quads_model(quads: &[Quad], material: Material, images: Vec<Image>) -> Model {
    let mut mesh = Mesh::default();
    for &[corner, across, up] in quads {
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|index| first + index));
        for uv in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)] {
            let position = corner + across * uv.x + up * uv.y;
            mesh.vertices
                .push(Vertex { uv, ..Vertex::new(position, across.cross(up).normalize()) });
        }
    }
    mesh.parts.push(Part { indices: 0..mesh.indices.len() as u32, material });
    Model::rigid(mesh, images)
}

/// A white sphere around the origin, with smooth normals.
pub fn sphere_model(radius: f32, material: Material) -> Model {
    const RINGS: u32 = 12;
    const SECTORS: u32 = 24;
    let mut mesh = Mesh::default();
    for ring in 0..=RINGS {
        for sector in 0..=SECTORS {
            let step = std::f32::consts::PI / RINGS as f32;
            let turn = Quat::from_rotation_y(sector as f32 * step);
            let normal = turn * Quat::from_rotation_x(ring as f32 * step) * Vec3::Y;
            let own = mesh.vertices.len() as u32;
            mesh.vertices.push(Vertex::new(normal * radius, normal));
            if ring < RINGS && sector < SECTORS {
                let below = own + SECTORS + 1;
                mesh.indices.extend([own, below, own + 1, own + 1, below, below + 1]);
            }
        }
    }
    mesh.parts.push(Part { indices: 0..mesh.indices.len() as u32, material });
    Model::rigid(mesh, Vec::new())
}

/// A square view from `eye` toward `target`, which is `radians` wide.
pub fn view_of(target: Vec3, eye: Vec3, radians: f32) -> View {
    let back = (eye - target).normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    View { position: eye, rotation, fov: Fov::symmetric(radians, [1, 1]) }
}

/// Decodes an sRGB byte to linear light.
pub fn linear(byte: u8) -> f32 {
    match f32::from(byte) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    }
}

/// A renderer with a square picture, and the frame that it draws. The frame starts black and empty.
pub struct Studio {
    pub picture: Picture,
    pub list: DrawList,
}

impl Studio {
    /// `side` is the picture's width and height, in pixels.
    pub fn new(side: u32) -> Self {
        let picture = Picture::new(&Gpu::headless().unwrap(), [side; 2], 1).unwrap();
        let mut list = DrawList::default();
        list.atmosphere.to_sun = Vec3::Y;
        // The sky's shader divides by the sunlight, so it cannot be zero.
        list.atmosphere.sunlight = Vec3::splat(1e-9);
        Self { picture, list }
    }

    /// Adds `model`, and one instance of it at each of `positions`.
    pub fn add(&mut self, model: &Model, positions: &[Vec3]) {
        let model = self.picture.renderer.add_model(model, &[]).unwrap();
        let instance =
            |&position: &Vec3| Instance::new(model, Affine3A::from_translation(position));
        self.list.instances.extend(positions.iter().map(instance));
    }

    /// Draws the frame, and returns its pixels row by row.
    pub fn take(&mut self, view: View) -> Vec<[u8; 4]> {
        self.picture.take(&self.list, &[view]).unwrap().as_chunks().0.to_vec()
    }

    /// Draws the frame, and returns the mean linear light of its green channel.
    pub fn mean_light(&mut self, view: View) -> f32 {
        let pixels = self.take(view);
        pixels.iter().map(|pixel| linear(pixel[1])).sum::<f32>() / pixels.len() as f32
    }
}
