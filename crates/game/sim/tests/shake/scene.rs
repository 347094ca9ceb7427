//! Generates a closed room that is full of loose bodies, joints, platforms and followers.

use glam::{Vec3, vec3};
use onigokko_sim::scene::{Measurements, ModelRequest};
use onigokko_sim::space::Geometry;
use onigokko_sim::{Onigokko, Random, Registry, Scene};

/// The room is this many cells wide and deep. Each cell holds one feature, so none start inside
/// another.
const CELLS: i32 = 5;
const CELL_METRES: f32 = 2.0;
const HALF_WIDTH: f32 = CELLS as f32 * CELL_METRES / 2.0;
const ROOM_HEIGHT: f32 = 5.0;

/// A scene that is being put together.
struct Builder<'a> {
    random: &'a mut Random,
    /// Whether scenery is made of triangles with no thickness, or else of blocks.
    is_a_level: bool,
    entities: Vec<String>,
    triangles: Vec<[Vec3; 3]>,
}

pub fn generate(random: &mut Random) -> Scene {
    let is_a_level = random.within(1.0) > 0.0;
    let mut builder = Builder { random, is_a_level, entities: Vec::new(), triangles: Vec::new() };
    builder.room();
    for cell in (0..CELLS * CELLS).filter(|&cell| cell != CELLS * CELLS / 2) {
        let [x, z] =
            [cell % CELLS, cell / CELLS].map(|index| (index - CELLS / 2) as f32 * CELL_METRES);
        builder.feature(vec3(x, 0.0, z));
    }
    builder.finish()
}

impl Builder<'_> {
    fn finish(mut self) -> Scene {
        self.entities.push("{ kind = 'player', pos = [0, 0, 0], thrower = false, bell = false, told_of = ['block'] }".into());
        if self.is_a_level {
            self.entities.push("{ kind = 'level', model = 'room.glb' }".into());
        }
        let text = format!("entity = [\n{}\n]", self.entities.join(",\n"));

        let mut measure = |request: ModelRequest<'_>| {
            Ok(request.model.filter(|&name| name == "room.glb").map(|name| Measurements {
                name: name.into(),
                bounds: [
                    vec3(-HALF_WIDTH, 0.0, -HALF_WIDTH),
                    vec3(HALF_WIDTH, ROOM_HEIGHT, HALF_WIDTH),
                ],
                geometry: Some(Geometry::new(self.triangles.clone()).into()),
            }))
        };
        let scene =
            Scene::parse_with("shake", text.as_bytes(), &mut measure, &Registry::of::<Onigokko>());
        scene.unwrap_or_else(|error| panic!("{error}"))
    }

    fn add(&mut self, name: &str, pos: Vec3, keys: &str) {
        let number = self.entities.len();
        self.entities
            .push(format!("{{ kind = 'block', name = '{name}{number}', pos = {pos}, {keys} }}"));
    }

    /// Picks one of `choices`.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.range(0.0..choices.len() as f32) as usize]
    }

    /// Adds a fixed rectangle with its base at `pos`. One dimension of `size` must be zero.
    fn sheet(&mut self, pos: Vec3, size: Vec3) {
        if !self.is_a_level {
            let thickness = self.pick(&[0.01, 0.05, 0.2]);
            // A floor keeps its top where it is.
            let pos = if size.y == 0.0 { pos - Vec3::Y * thickness } else { pos };
            self.add("sheet", pos, &format!("size = {}", size.max(Vec3::splat(thickness))));
            return;
        }

        let edges = Vec::from_iter(
            Vec3::AXES.map(|axis| axis * size).into_iter().filter(|&edge| edge != Vec3::ZERO),
        );
        let corner = pos - size.with_y(0.0) / 2.0;
        let far = corner + edges[0] + edges[1];
        self.triangles.push([corner, corner + edges[1], corner + edges[0]]);
        self.triangles.push([corner + edges[0], corner + edges[1], far]);
    }

    fn room(&mut self) {
        let width = 2.0 * HALF_WIDTH;
        for height in [0.0, ROOM_HEIGHT] {
            self.sheet(Vec3::Y * height, vec3(width, 0.0, width));
        }
        for side in [-HALF_WIDTH, HALF_WIDTH] {
            self.sheet(Vec3::X * side, vec3(0.0, ROOM_HEIGHT, width));
            self.sheet(Vec3::Z * side, vec3(width, ROOM_HEIGHT, 0.0));
        }
    }

    /// Fills the cell whose floor is centred on `pos`.
    fn feature(&mut self, pos: Vec3) {
        match self.pick(&[0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8]) {
            0 => self.small_things(pos),
            1 => self.furniture(pos),
            2 => {
                self.sheet(pos + Vec3::Y * 0.8, vec3(1.4, 0.0, 1.4));
                self.small_things(pos + Vec3::Y * 0.8);
            }
            3 => {
                let size =
                    self.pick(&[vec3(1.8, 2.5, 0.0), vec3(0.0, 2.5, 1.8), vec3(1.8, 0.9, 0.0)]);
                self.sheet(pos, size);
            }
            4 => self.joint(pos),
            5 => self.platform(pos),
            6 => {
                let speed = self.random.range(0.5..3.0);
                self.entities.push(format!("{{ kind = 'oni', pos = {pos}, speed = {speed} }}"));
            }
            7 => self.stairs(pos),
            _ => {}
        }
    }

    /// Drops a few things that a hand can grab, one above the other.
    fn small_things(&mut self, pos: Vec3) {
        for layer in 0..self.pick(&[1, 2, 3]) {
            let form = self.pick(&[
                "size = [0.1, 0.1, 0.1]",
                "size = [0.085, 0.002, 0.055]",
                "size = [0.07, 0.07, 0.07], shape = 'ball', bounce = 0.6",
                "size = [0.066, 0.12, 0.066], shape = 'cylinder'",
                "size = [0.024, 0.002, 0.024], shape = 'cylinder'",
                "size = [0.2, 0.02, 0.2], shape = 'ring'",
                "size = [0.06, 0.85, 0.06], shape = 'capsule', mass = 0.9",
                "parts = { points = [[-0.1, 0, -0.1], [0.1, 0, -0.1], [0, 0, 0.1], [0, 0.15, 0]] }",
                "parts = [{ size = [0.3, 0.01, 0.3] }, { pos = [0.145, 0.01, 0], size = [0.01, 0.1, 0.3] }, \
                 { pos = [-0.145, 0.01, 0], size = [0.01, 0.1, 0.3] }]",
            ]);
            let [pitch, roll] = [0; 2].map(|_| self.random.within(40.0));
            let offset =
                vec3(self.random.within(0.2), 0.3 + layer as f32 * 1.1, self.random.within(0.2));
            self.add(
                "thing",
                pos + offset,
                &format!("{form}, pitch = {pitch}, roll = {roll}, grab = true"),
            );
        }
    }

    fn furniture(&mut self, pos: Vec3) {
        let form = self.pick(&[
            "size = [0.6, 0.6, 0.6]",
            "size = [1.4, 1, 0.5]",
            "size = [1.2, 0.12, 0.8]",
            "size = [0.6, 0.9, 0.6], shape = 'cylinder'",
            "parts = { points = [[-0.6, 0, -0.5], [0.6, 0, -0.5], [0, 0, 0.6], [0, 1, 0]] }",
            "parts = [{ pos = [0, 0.7, 0], size = [1.2, 0.05, 0.7] }, { pos = [0.55, 0, 0], size = [0.05, 0.7, 0.7] }, \
             { pos = [-0.55, 0, 0], size = [0.05, 0.7, 0.7] }]",
        ]);
        let mass = self.pick(&[3, 20, 60, 400, 10_000]);
        let yaw = self.random.within(180.0);
        self.add(
            "furniture",
            pos,
            &format!("{form}, yaw = {yaw}, mass = {mass}, body = 'dynamic'"),
        );
    }

    fn joint(&mut self, pos: Vec3) {
        let (height, keys) = self.pick(&[
            (0.05, "size = [0.8, 2, 0.04], hinge = { anchor = [-0.4, 0, 0], min = -100, max = 100 }"),
            (0.05, "size = [0.8, 2, 0.04], hinge = { anchor = [-0.4, 0, 0], spring = 10 }"),
            (1.0, "size = [0.4, 0.03, 0.4], shape = 'cylinder', hinge = { min = -720, max = 270 }"),
            (0.9, "size = [0.4, 0.1, 0.4], slider = { max = 0.35 }"),
            (1.2, "size = [0.06, 0.06, 0.03], slider = { max = 0.02, spring = 100, weightless = true }"),
        ]);
        self.add("joint", pos + Vec3::Y * height, &format!("{keys}, grab = true"));
    }

    fn platform(&mut self, pos: Vec3) {
        let way = self.pick(&[vec3(0.0, 2.5, 0.0), vec3(0.6, 0.0, 0.0), vec3(0.0, 1.5, 0.6)]);
        let speed = self.random.range(0.3..5.0);
        let to = pos + way;
        self.add(
            "platform",
            pos,
            &format!(
                "size = [1.2, 0.15, 1.2], patrol = {{ to = {to}, speed = {speed}, pause = 1 }}"
            ),
        );
    }

    fn stairs(&mut self, pos: Vec3) {
        for step in 0..5 {
            let front = pos + vec3(0.0, 0.0, 0.7 - step as f32 * 0.28);
            let height = (step + 1) as f32 * 0.17;
            self.sheet(front + Vec3::Y * (height - 0.17), vec3(1.2, 0.17, 0.0));
            self.sheet(front + vec3(0.0, height, -0.14), vec3(1.2, 0.0, 0.28));
        }
    }
}
