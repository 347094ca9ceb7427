//! Which clip serves for what, and how far a walk carries.

use crate::Model;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Idle,
    Walk,
    Stagger,
    Fall,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Walk, Self::Stagger, Self::Fall];

    /// Parts of clip names, the most telling first.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "survey"],
            Self::Walk => &["walk", "run", "hop"],
            Self::Stagger => &["stagger", "hit", "hurt"],
            Self::Fall => &["death", "die", "fall"],
        }
    }
}

impl Model {
    /// The clip with the plainest name for `role`. A lone clip that claims no role is a walk.
    pub fn clip_for(&self, role: Role) -> Option<usize> {
        let named = |role: Role| {
            role.words().iter().find_map(|word| {
                let clips = self.clips.iter().enumerate();
                let matching = clips.filter(|(_, clip)| clip.name.to_lowercase().contains(word));
                matching.min_by_key(|(_, clip)| clip.name.len()).map(|(index, _)| index)
            })
        };
        let first_is_free =
            !self.clips.is_empty() && Role::ALL.into_iter().all(|role| named(role) != Some(0));
        named(role).or((role == Role::Walk && first_is_free).then_some(0))
    }

    /// The ground that one loop of `clip` covers, in the model's units: how fast the planted foot
    /// slides backward. `None` where no foot does, as in a hop.
    pub fn stride(&self, clip: usize) -> Option<f32> {
        const STEPS: usize = 48;
        const MOST_SAMPLES: usize = 256;
        let ([min, max], rest) = (self.bounds(), self.skeleton.pose(None));
        let height = max.y - min.y;
        let soles: Vec<_> = (self.mesh.vertices.iter())
            .filter(|vertex| vertex.posed(&rest).y < min.y + height * 0.03)
            .collect();
        let soles = soles.iter().step_by(soles.len().div_ceil(MOST_SAMPLES).max(1));

        let seconds = self.clips.get(clip)?.seconds;
        let poses: Vec<_> =
            (0..=STEPS).map(|step| self.pose(clip, seconds * step as f32 / STEPS as f32)).collect();
        let mut slides: Vec<_> = (poses.windows(2))
            .filter_map(|pair| {
                let moves =
                    soles.clone().map(|vertex| (vertex.posed(&pair[0]), vertex.posed(&pair[1])));
                let (from, to) =
                    moves.min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)))?;
                Some(from.z - to.z)
            })
            .collect();
        slides.sort_by(f32::total_cmp);
        Some(slides.get(STEPS / 2)? * STEPS as f32).filter(|&stride| stride > height * 0.15)
    }
}
