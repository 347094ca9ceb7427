//! A mesh for each size of walker, and how they follow a change.
//!
//! The old meshes stay in use while the new are made, a share in each tick, and then while their
//! searches catch up. So routes are a little late, and no tick is long. How late is part of the
//! simulation's state: it follows from the obstacles and the scene, and is saved as a [`Lag`].

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::build::NavMesh;
use super::goals::Goals;
use super::obstacles::{Obstacles, Patch};
use super::tile::Grid;
use super::work_budget::{Task, WorkBudget, at_once};
use crate::space::character_controller::Walker;
use crate::space::{Mesh, Solid, Space};

/// Walkers of about one size share a mesh, and so many meshes are kept.
const MOST_MESHES: usize = 32;
/// Nodes a tick by which the searches of a new mesh catch up.
const CATCHING_UP: usize = 1500;
/// A horde uses two searches at a time, and takes some nodes from their queues twice.
const SEARCHES_OF_EACH_NODE: usize = 3;

/// The meshes that a scene starts with, which all its games share.
#[derive(Default)]
pub struct StartingMeshes(Mutex<Vec<NavMesh>>);

pub struct Map {
    pub mesh: NavMesh,
    pub goals: Goals,
}

#[derive(Default)]
pub struct Maps {
    /// The count of fixed-body changes at which `present` was read, and the doors as they then were.
    revision: Option<u64>,
    doors: Vec<Solid>,
    present: Obstacles,
    /// What the maps are of. There is none before the first tick.
    mapped: Option<Obstacles>,
    /// Where those two differ.
    changes: Vec<Solid>,
    /// Those for the scene's own walkers come first, and are so many.
    all: Vec<Map>,
    prepared: Option<usize>,
    update: Option<Update>,
}

struct Update {
    to: Obstacles,
    /// The ticks that it has had, or had before it was saved.
    age: u32,
    stage: Stage,
}

enum Stage {
    NotBegun,
    Meshing(Task<Vec<NavMesh>>),
    Searching { maps: Vec<Map>, ticks_left: usize },
}

/// How far the maps are behind the world.
#[derive(Serialize, Deserialize)]
pub struct Lag {
    mapped: Patch,
    update: Option<(Patch, u32)>,
}

impl Map {
    fn new(mesh: NavMesh) -> Self {
        Self { goals: Goals::new(&mesh.graph), mesh }
    }
}

impl Maps {
    /// Call it once in each tick, with the same `walkers`. Only the first call reads them.
    pub fn step(
        &mut self,
        space: &Space,
        doors: &[Solid],
        walkers: impl Iterator<Item = Walker>,
        starting: &StartingMeshes,
    ) {
        if self.revision.replace(space.fixed_revision) != Some(space.fixed_revision)
            || self.doors != doors
        {
            doors.clone_into(&mut self.doors);
            self.present = Obstacles::of(space, doors);
            self.changes =
                self.mapped.get_or_insert_with(|| self.present.clone()).changes(&self.present);
        }
        if self.prepared.is_none() {
            self.prepare(walkers, starting);
            let age = self.update.as_mut().map_or(0, |it| std::mem::take(&mut it.age));
            (0..age).for_each(|_| self.advance());
        }
        if self.update.is_none() && !self.changes.is_empty() {
            self.update = Some(Update { to: self.present.clone(), age: 0, stage: Stage::NotBegun });
        }
        self.all.iter_mut().for_each(|it| it.goals.begin_tick());
        self.advance();
    }

    fn prepare(&mut self, walkers: impl Iterator<Item = Walker>, starting: &StartingMeshes) {
        let mut starting = starting.0.lock().unwrap_or_else(PoisonError::into_inner);
        for grid in walkers.map(Grid::new) {
            if self.all.len() + 1 < MOST_MESHES && self.all.iter().all(|it| it.mesh.grid != grid) {
                let known = starting.iter().find(|it| it.grid == grid).cloned();
                self.all.push(self.made(known.unwrap_or_else(|| NavMesh::new(grid))));
            }
        }
        *starting = self.all.iter().map(|it| it.mesh.clone()).collect();
        self.prepared = Some(self.all.len());
    }

    fn made(&self, mut mesh: NavMesh) -> Map {
        at_once(mesh.update(self.mapped.clone().unwrap_or_default(), &mut WorkBudget::default()));
        Map::new(mesh)
    }

    fn advance(&mut self) {
        let (Some(update), Some(prepared)) = (&mut self.update, self.prepared) else { return };
        update.age += 1;
        if let Stage::NotBegun = update.stage {
            let mut meshes = Vec::from_iter(self.all[..prepared].iter().map(|it| it.mesh.clone()));
            let to = update.to.clone();
            update.stage = Stage::Meshing(Task::new(async move {
                let mut effort = WorkBudget::default();
                for mesh in &mut meshes {
                    mesh.update(to.clone(), &mut effort).await;
                }
                meshes
            }));
        }
        match &mut update.stage {
            Stage::NotBegun => {}
            Stage::Meshing(task) => {
                let Some(meshes) = task.advance() else { return };
                let nodes: usize = meshes.iter().map(|it| it.graph.nodes.len()).sum();
                update.stage = Stage::Searching {
                    maps: meshes.into_iter().map(Map::new).collect(),
                    ticks_left: nodes * SEARCHES_OF_EACH_NODE / CATCHING_UP,
                };
            }
            Stage::Searching { maps, ticks_left } => {
                let mut budget = CATCHING_UP;
                for (new, old) in maps.iter_mut().zip(&self.all) {
                    new.goals.catch_up(&new.mesh.graph, (&old.goals, &old.mesh.graph), &mut budget);
                }
                *ticks_left -= 1;
            }
        }
        let is_done = |it: &mut Update| matches!(it.stage, Stage::Searching { ticks_left: 0, .. });
        if let Some(Update { to, stage: Stage::Searching { maps, .. }, .. }) =
            self.update.take_if(is_done)
        {
            self.changes = to.changes(&self.present);
            self.mapped = Some(to);
            let others = self.all.split_off(prepared);
            self.all = maps;
            // A size that the scene did not foresee must not change when the rest are ready.
            let others = Vec::from_iter(others.into_iter().map(|it| self.made(it.mesh)));
            self.all.extend(others);
        }
    }

    pub fn of(&mut self, walker: Walker) -> &mut Map {
        let grid = Grid::new(walker);
        let index = self.all.iter().position(|it| it.mesh.grid == grid).unwrap_or_else(|| {
            self.all.truncate(MOST_MESHES - 1);
            self.all.push(self.made(NavMesh::new(grid)));
            self.all.len() - 1
        });
        &mut self.all[index]
    }

    pub fn first(&self) -> Option<&NavMesh> {
        self.all.first().map(|it| &it.mesh)
    }

    /// Whether something has changed within `reach` of `spot` that the maps do not show yet.
    pub fn are_behind_at(&self, spot: Vec2, reach: f32) -> bool {
        self.changes.iter().any(|it| it.outline.distance_to(spot) <= reach)
    }

    pub fn lag(&self, space: &Space, doors: &[Solid]) -> Option<Lag> {
        let (mapped, present) = (self.mapped.as_ref()?, Obstacles::of(space, doors));
        let update = self.update.as_ref().map(|it| (it.to.patch_from(&present), it.age));
        Some(Lag { mapped: mapped.patch_from(&present), update })
    }

    /// Their next step makes the meshes, and does again what the update had done.
    pub fn lagging(
        lag: &Lag,
        space: &Space,
        doors: &[Solid],
        mesh_of: impl Fn(u64) -> Option<Mesh>,
    ) -> Option<Self> {
        let present = Obstacles::of(space, doors);
        let update = match &lag.update {
            &Some((ref to, age)) => {
                Some(Update { to: present.patched(to, &mesh_of)?, age, stage: Stage::NotBegun })
            }
            None => None,
        };
        let mapped = Some(present.patched(&lag.mapped, &mesh_of)?);
        Some(Self { mapped, update, ..Self::default() })
    }
}
