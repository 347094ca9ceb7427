//! Keeps a navigation mesh for each size of walker, and rebuilds them when the obstacles change.
//!
//! The old meshes stay in use while the new ones are built, a little in each tick, and then while
//! the searches on the new ones catch up. So routes are slightly out of date, but no tick is long.
//! The delay is part of the simulation's state. It depends only on the obstacles, the [`Region`]
//! that is covered and the scene, and is stored in [`SavedMaps`].

use std::mem;
use std::sync::{Mutex, PoisonError};

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::build::NavMesh;
use super::goals::Goals;
use super::obstacles::{Obstacles, Patch};
use super::region::Region;
use super::tile::NavGrid;
use super::work_budget::{Task, WorkBudget, run_to_completion};
use crate::Id;
use crate::space::character_controller::Walker;
use crate::space::{Mesh, Solid, Space};

/// The most meshes that are kept. Walkers of similar sizes share one.
const MAX_MESHES: usize = 32;
/// The number of nodes that the searches on new meshes may process in each tick while they catch
/// up.
const CATCH_UP_NODES_PER_TICK: usize = 1500;
/// An estimate of how often catching up processes each node. A horde uses two searches at a time,
/// and each takes some nodes from its queue twice.
const VISITS_PER_NODE: usize = 3;

/// A cache of the meshes that a scene starts with, which every game of that scene shares.
#[derive(Default)]
pub struct StartingMeshes(Mutex<Vec<NavMesh>>);

/// A navigation mesh, and the searches that are running on it.
pub struct Map {
    pub mesh: NavMesh,
    pub goals: Goals,
}

/// The [`Map`] for each size of walker.
#[derive(Default)]
pub struct Maps {
    /// The obstacles that are in the world.
    current: Obstacles,
    /// The revision of the scenery at which `current` was captured.
    scenery_revision: Option<u64>,
    /// The doors that `current` was captured with.
    doors: Vec<Solid>,
    /// Whether `current` has a level that is too wide to be covered whole.
    has_wide_level: bool,
    /// The part of the ground that the maps cover.
    region: Region,
    /// The obstacles that the maps were built from, or `None` before the first tick.
    mapped: Option<Obstacles>,
    /// The solids that differ between `mapped` and `current`.
    unmapped_changes: Vec<Solid>,
    /// The maps for the walkers that the scene declared, followed by any that were built on demand.
    maps: Vec<Map>,
    /// The number of maps for declared walkers, or `None` until those are built.
    declared_count: Option<usize>,
    rebuild: Option<Rebuild>,
}

/// A rebuild of the declared maps that is in progress.
struct Rebuild {
    /// The obstacles that the new maps are built from.
    target: Obstacles,
    /// The part of the ground that the new maps cover.
    region: Region,
    /// The number of ticks that the rebuild has run for. Just after a restore, it is the number
    /// that it had run for when it was saved.
    ticks_run: u32,
    stage: Stage,
}

enum Stage {
    NotStarted,
    Meshing(Task<Vec<NavMesh>>),
    /// The meshes are built, and their searches are catching up with those on the old meshes.
    CatchingUp {
        maps: Vec<Map>,
        ticks_left: usize,
    },
}

/// The saved form of [`Maps`]. The meshes can be rebuilt, so it stores only how far they lag behind
/// the world's obstacles.
#[derive(Serialize, Deserialize)]
pub struct SavedMaps {
    /// Turns the world's obstacles into those that the maps were built from.
    mapped: Patch,
    region: Region,
    rebuild: Option<SavedRebuild>,
}

/// The saved form of a [`Rebuild`].
#[derive(Serialize, Deserialize)]
struct SavedRebuild {
    /// Turns the world's obstacles into those that the new maps are built from.
    target: Patch,
    region: Region,
    ticks_run: u32,
}

/// Whether any level among `obstacles` is too wide to be covered by a navmesh whole.
pub fn has_wide_level(obstacles: &Obstacles) -> bool {
    obstacles.iter().any(|obstacle| {
        let width = obstacle.solid.body.size.xz().max_element();
        obstacle.mesh.is_some() && width > Region::WIDEST_WHOLE_LEVEL
    })
}

impl Map {
    /// Wraps a mesh with empty caches of searches.
    pub fn new(mesh: NavMesh) -> Self {
        Self { goals: Goals::new(&mesh.graph), mesh }
    }
}

impl Rebuild {
    /// Creates a rebuild towards the obstacles `target`. `ticks_run` is zero, unless the rebuild is
    /// being restored from a save.
    fn new(target: Obstacles, region: Region, ticks_run: u32) -> Self {
        Self { target, region, ticks_run, stage: Stage::NotStarted }
    }

    /// Does one tick's work toward replacing `old_maps`. The new meshes are built first. Their
    /// searches then catch up with those of the old meshes, for a number of ticks that depends only
    /// on the meshes' size.
    fn advance(&mut self, old_maps: &[Map]) {
        self.ticks_run += 1;
        if let Stage::NotStarted = self.stage {
            self.stage = Stage::Meshing(self.start_meshing(old_maps));
        }

        match &mut self.stage {
            Stage::NotStarted => {}
            Stage::Meshing(task) => {
                let Some(meshes) = task.advance() else { return };
                let node_count: usize = meshes.iter().map(|mesh| mesh.graph.nodes.len()).sum();
                // Allow enough ticks for the searches to cover the new meshes.
                self.stage = Stage::CatchingUp {
                    maps: meshes.into_iter().map(Map::new).collect(),
                    ticks_left: node_count * VISITS_PER_NODE / CATCH_UP_NODES_PER_TICK,
                };
            }
            Stage::CatchingUp { maps, ticks_left } => {
                let mut nodes_left = CATCH_UP_NODES_PER_TICK;
                for (new, old) in maps.iter_mut().zip(old_maps) {
                    new.goals.catch_up(
                        &new.mesh.graph,
                        &old.goals,
                        &old.mesh.graph,
                        &mut nodes_left,
                    );
                }
                *ticks_left -= 1;
            }
        }
    }

    /// Creates the resumable job that updates a copy of each old mesh to the target obstacles.
    fn start_meshing(&self, old_maps: &[Map]) -> Task<Vec<NavMesh>> {
        let mut meshes = Vec::from_iter(old_maps.iter().map(|map| map.mesh.clone()));
        let target = self.target.clone();
        let region = self.region;
        Task::new(async move {
            let mut budget = WorkBudget::default();
            for mesh in &mut meshes {
                mesh.update(target.clone(), region, &mut budget).await;
            }
            meshes
        })
    }

    /// Whether the new maps are ready to replace the old ones.
    fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::CatchingUp { ticks_left: 0, .. })
    }
}

impl Maps {
    /// Notices changes to the obstacles, and does one tick's work on rebuilding the navmeshes. Call
    /// it once in each tick.
    ///
    /// `walkers` are the character sizes that the scene declares, each of which needs a mesh. Only
    /// the first call reads them, so they must always be the same. `starting` is the scene's cache
    /// of the meshes that it starts with.
    pub fn step(
        &mut self,
        space: &Space,
        doors: &[Solid],
        walkers: impl Iterator<Item = Walker>,
        starting: &StartingMeshes,
    ) {
        let is_first_tick = self.mapped.is_none();
        self.refresh_obstacles(space, doors);
        let wanted_region = self.wanted_region(space);
        if is_first_tick {
            self.region = wanted_region;
        }

        // The meshes do not exist yet in the first call of a new game, or the first after a
        // restore.
        if self.declared_count.is_none() {
            self.build_declared_maps(walkers, starting);
            self.replay_restored_rebuild();
        }
        let are_outdated = !self.unmapped_changes.is_empty() || wanted_region != self.region;
        if self.rebuild.is_none() && are_outdated {
            self.rebuild = Some(Rebuild::new(self.current.clone(), wanted_region, 0));
        }

        for map in &mut self.maps {
            map.goals.begin_tick();
        }
        self.advance_rebuild();
    }

    /// Takes a new snapshot of the obstacles if the scenery or a door has changed. It then lists
    /// the solids that differ from those that the navmeshes were built from.
    fn refresh_obstacles(&mut self, space: &Space, doors: &[Solid]) {
        if self.scenery_revision == Some(space.fixed_revision) && self.doors == doors {
            return;
        }
        self.scenery_revision = Some(space.fixed_revision);
        doors.clone_into(&mut self.doors);
        self.current = Obstacles::capture(space, doors);

        // A level that is too wide gets navmeshes only around the player.
        self.has_wide_level = has_wide_level(&self.current);

        // In the first tick, the maps are about to be built from these same obstacles.
        let mapped = self.mapped.get_or_insert_with(|| self.current.clone());
        self.unmapped_changes = mapped.changes(&self.current);
    }

    /// The part of the ground that the maps should cover now. That is everywhere, unless a level is
    /// too wide for that, and then it is a cube around the player.
    fn wanted_region(&self, space: &Space) -> Region {
        if !self.has_wide_level {
            return Region::EVERYWHERE;
        }
        let player = space.physics.position_of(Id::PLAYER).unwrap_or_default();
        self.region.following(player)
    }

    /// Builds a map for each distinct size among `walkers`. It starts from the scene's cached mesh
    /// for that size if there is one, and then caches the results for the next game.
    fn build_declared_maps(
        &mut self,
        walkers: impl Iterator<Item = Walker>,
        starting: &StartingMeshes,
    ) {
        let mut cache = starting.0.lock().unwrap_or_else(PoisonError::into_inner);
        for grid in walkers.map(NavGrid::new) {
            // One slot is left free for a map that is built on demand.
            let has_room = self.maps.len() + 1 < MAX_MESHES;
            if has_room && self.index_of(grid).is_none() {
                let cached = cache.iter().find(|mesh| mesh.grid == grid).cloned();
                self.maps.push(self.build_map(cached.unwrap_or_else(|| NavMesh::new(grid))));
            }
        }
        *cache = self.maps.iter().map(|map| map.mesh.clone()).collect();
        self.declared_count = Some(self.maps.len());
    }

    /// Brings a restored rebuild back to the point at which it was saved. A save holds only the
    /// number of ticks that the rebuild had run for, so this runs that many again. Each of them
    /// adds one to `ticks_run`, which is therefore reset first.
    fn replay_restored_rebuild(&mut self) {
        let Some(rebuild) = &mut self.rebuild else { return };
        let ticks_run = mem::take(&mut rebuild.ticks_run);
        for _ in 0..ticks_run {
            self.advance_rebuild();
        }
    }

    /// Builds a map at once, ignoring the work budget. It updates `mesh` to the obstacles that the
    /// other maps were built from.
    fn build_map(&self, mut mesh: NavMesh) -> Map {
        let obstacles = self.mapped.clone().unwrap_or_default();
        run_to_completion(mesh.update(obstacles, self.region, &mut WorkBudget::default()));
        Map::new(mesh)
    }

    /// Does one tick of the rebuild, if there is one, and switches to the new maps when it
    /// finishes.
    fn advance_rebuild(&mut self) {
        let Some(declared_count) = self.declared_count else { return };
        let Some(rebuild) = &mut self.rebuild else { return };
        rebuild.advance(&self.maps[..declared_count]);

        let finished = self.rebuild.take_if(|rebuild| rebuild.is_finished());
        // A finished rebuild is always in the `CatchingUp` stage, which holds the new maps.
        let Some(Rebuild { target, region, stage: Stage::CatchingUp { maps, .. }, .. }) = finished
        else {
            return;
        };
        self.unmapped_changes = target.changes(&self.current);
        self.mapped = Some(target);
        self.region = region;

        // The rebuild covers only the walker sizes that the scene declared. The maps after those
        // were built on demand, and are updated here at once. That way, whether they exist does not
        // affect the tick in which a rebuild finishes.
        let on_demand = self.maps.split_off(declared_count);
        self.maps = maps;
        for map in on_demand {
            self.maps.push(self.build_map(map.mesh));
        }
    }

    /// The index of the map for `grid`, if there is one.
    fn index_of(&self, grid: NavGrid) -> Option<usize> {
        self.maps.iter().position(|map| map.mesh.grid == grid)
    }

    /// The map for a walker. If the scene did not declare its size, the map is built at once.
    pub fn for_walker(&mut self, walker: Walker) -> &mut Map {
        let grid = NavGrid::new(walker);
        let index = self.index_of(grid).unwrap_or_else(|| {
            // If every slot is taken, the newest map that was built on demand makes room.
            self.maps.truncate(MAX_MESHES - 1);
            self.maps.push(self.build_map(NavMesh::new(grid)));
            self.maps.len() - 1
        });
        &mut self.maps[index]
    }

    /// The mesh for the first size of walker, if any mesh has been built.
    pub fn first_mesh(&self) -> Option<&NavMesh> {
        self.maps.first().map(|map| &map.mesh)
    }

    /// Whether an obstacle within `reach` of `spot` has changed since the maps were built.
    pub fn are_stale_near(&self, spot: Vec2, reach: f32) -> bool {
        self.unmapped_changes.iter().any(|solid| solid.outline.distance_to(spot) <= reach)
    }

    /// Returns the state to save, or `None` before the first step. The obstacles of the maps, and
    /// of any rebuild, are stored as differences from the world's current obstacles.
    pub fn to_saved(&self, space: &Space, doors: &[Solid]) -> Option<SavedMaps> {
        let mapped = self.mapped.as_ref()?;
        let current = Obstacles::capture(space, doors);
        let rebuild = self.rebuild.as_ref().map(|rebuild| SavedRebuild {
            target: rebuild.target.patch_from(&current),
            region: rebuild.region,
            ticks_run: rebuild.ticks_run,
        });
        Some(SavedMaps { mapped: mapped.patch_from(&current), region: self.region, rebuild })
    }

    /// Restores the maps from a save. The next step builds their meshes, and replays any rebuild
    /// that was in progress.
    ///
    /// A save refers to each triangle mesh by its digest, which `find_mesh` looks up. Returns
    /// `None` if it does not know one.
    pub fn from_saved(
        saved: &SavedMaps,
        space: &Space,
        doors: &[Solid],
        find_mesh: impl Fn(u64) -> Option<Mesh>,
    ) -> Option<Self> {
        let current = Obstacles::capture(space, doors);
        let rebuild = match &saved.rebuild {
            Some(SavedRebuild { target, region, ticks_run }) => {
                Some(Rebuild::new(current.patched(target, &find_mesh)?, *region, *ticks_run))
            }
            None => None,
        };
        let mapped = Some(current.patched(&saved.mapped, &find_mesh)?);
        Some(Self { mapped, region: saved.region, rebuild, ..Self::default() })
    }
}
