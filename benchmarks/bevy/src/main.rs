//! The "horde" benchmark on Bevy. docs/performance.md defines the workload and the measuring method.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use bevy::{
    app::{PluginsState, TaskPoolThreadAssignmentPolicy},
    asset::RecursiveDependencyLoadState,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    ecs::system::RunSystemOnce,
    gltf::{Gltf, GltfPlugin},
    image::{CompressedImageFormatSupport, CompressedImageFormats},
    light::{
        CascadeShadowConfigBuilder, DirectionalLightShadowMap,
        cluster::{ClusterConfig, GlobalClusterSettings},
    },
    log::{Level, LogPlugin},
    material::descriptor::PipelineDescriptor,
    math::DVec2,
    mesh::{
        MeshPlugin, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
    render::{
        Render, RenderApp,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{CachedPipelineState, PipelineCache},
    },
    shader::ShaderDefVal,
    time::TimeUpdateStrategy,
    window::ExitCondition,
    world_serialization::{WorldInstanceReady, WorldSerializationPlugin},
};
use bevy_mod_openxr::{
    add_xr_plugins,
    features::handtracking::HandTrackingPlugin,
    init::{OxrInitPlugin, should_render},
    resources::{OxrCurrentSessionConfig, OxrFrameState, OxrInstance, OxrViews},
};
use bevy_mod_xr::{
    camera::XrCamera,
    session::{XrRenderSystems, XrRequestExitMessage, XrState},
};
use bevy_rapier3d::{plugin::RapierTransformPropagateSet, prelude::*};

const STEP: f64 = 1.0 / 90.0;
const HEIGHT: f32 = 1.5;
const RADIUS: f32 = 0.3;
const SPEED: f32 = 0.5;
const STOP_WITHIN: f32 = 1.0;
const FLOOR_SIDE: f32 = 200.0;
const SHADOW_DISTANCE: f32 = 30.0;
const LOAD_TIMEOUT: Duration = Duration::from_secs(300);
const USAGE: &str = "usage: peer-bevy --model FILE.glb --count N --frames F [--warmup W] [--headless] [--packed] [--stock-pools]";

type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Args {
    model: PathBuf,
    count: usize,
    frames: usize,
    warmup: usize,
    headless: bool,
    packed: bool,
    stock_pools: bool,
}

impl Args {
    fn parse() -> Fallible<Self> {
        let (mut model, mut count, mut frames, mut warmup) = (None, 0, 0, 30);
        let (mut headless, mut packed, mut stock_pools) = (false, false, false);
        let mut words = std::env::args().skip(1);
        while let Some(flag) = words.next() {
            let mut value = || words.next().ok_or(format!("{flag} needs a value"));
            let number = |text: String| text.parse().map_err(|e| format!("{flag} {text}: {e}"));
            match flag.as_str() {
                "--model" => model = Some(value()?),
                "--count" => count = number(value()?)?,
                "--frames" => frames = number(value()?)?,
                "--warmup" => warmup = number(value()?)?,
                "--headless" => headless = true,
                "--packed" => packed = true,
                "--stock-pools" => stock_pools = true,
                _ => return Err(USAGE.into()),
            }
        }
        let model = model.filter(|_| count > 0 && frames > 0).ok_or(USAGE)?;
        let model = fs::canonicalize(&model).map_err(|e| format!("{model}: {e}"))?;
        Ok(Self {
            model,
            count,
            frames,
            warmup,
            headless,
            packed,
            stock_pools,
        })
    }
}

fn main() -> ExitCode {
    let started = Instant::now();
    match Args::parse().and_then(|args| run(&args, started)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peer-bevy: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args, started: Instant) -> Fallible<()> {
    let shown = FirstShown::default();
    let mut app = build_app(args, &shown)?;

    // The simulation stands still while loading, so every run measures the same steps.
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let file = args.model.file_name().ok_or("the model is not a file")?;
    let assets = app.world().resource::<AssetServer>().clone();
    let gltf: Handle<Gltf> = assets.load(PathBuf::from(file));
    let update_until = |app: &mut App, what: &str, done: &dyn Fn(&World) -> bool| -> Fallible<()> {
        while !done(app.world()) {
            if started.elapsed() > LOAD_TIMEOUT {
                return Err(format!("timed out waiting for {what}").into());
            }
            update(app)?;
        }
        Ok(())
    };
    update_until(&mut app, "the model to load", &|_| {
        let state = assets.recursive_dependency_load_state(&gltf);
        state.is_loaded() || state.is_failed()
    })?;
    if let RecursiveDependencyLoadState::Failed(e) = assets.recursive_dependency_load_state(&gltf) {
        return Err(e.to_string().into());
    }
    spawn_horde(app.world_mut(), &gltf, &places(args.count, args.packed))?;
    update_until(&mut app, "every copy to animate", &|world| {
        world.resource::<Animating>().0 >= args.count
    })?;
    if args.headless {
        shown.0.get_or_init(Instant::now);
    }
    update_until(&mut app, "a frame that shows the models", &|_| {
        shown.0.get().is_some()
    })?;
    let first_frame = *shown.0.wait() - started;
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();

    for _ in 0..args.warmup {
        update(&mut app)?;
    }
    let mut frame_ms = Vec::with_capacity(args.frames);
    let before = CpuSample::take()?;
    let mut previous = Instant::now();
    for _ in 0..args.frames {
        update(&mut app)?;
        let frame = app.world().get_resource::<OxrFrameState>();
        if !args.headless && !frame.is_some_and(|frame| frame.should_render) {
            return Err("the runtime stopped asking for frames during the measurement".into());
        }
        let now = Instant::now();
        frame_ms.push(ms(now - previous));
        previous = now;
    }
    let after = CpuSample::take()?;

    let per_frame = |time: Duration| ms(time) / args.frames as f64;
    let process = after.process - before.process;
    let mut driver = Duration::ZERO;
    for (id, thread) in &after.threads {
        let used = thread.cpu - before.threads.get(id).map_or(Duration::ZERO, |t| t.cpu);
        let owner = if thread.is_driver { "driver" } else { "app" };
        eprintln!(
            "thread {:<15} {owner:<6} {:9.3} ms/frame",
            thread.name,
            per_frame(used)
        );
        if thread.is_driver {
            driver += used;
        }
    }
    app.world_mut()
        .run_system_once(describe_end_state)
        .map_err(|e| e.to_string())?;
    frame_ms.sort_by(f64::total_cmp);
    let percentile = |p: usize| frame_ms[(p * frame_ms.len()).div_ceil(100) - 1];
    println!(
        "{{\"count\":{},\"frames\":{},\"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\
         \"app_cpu_ms\":{:.3},\"process_cpu_ms\":{:.3},\"peak_rss_mb\":{:.1},\
         \"first_frame_ms\":{:.1}}}",
        args.count,
        args.frames,
        percentile(50),
        percentile(99),
        per_frame(process.saturating_sub(driver)),
        per_frame(process),
        peak_rss_mb()?,
        ms(first_frame),
    );

    if !args.headless {
        app.world_mut().write_message(XrRequestExitMessage);
        let deadline = Instant::now() + Duration::from_secs(30);
        while *app.world().resource::<XrState>() != XrState::Available && Instant::now() < deadline
        {
            app.update();
        }
    }
    Ok(())
}

fn update(app: &mut App) -> Fallible<()> {
    app.update();
    match app.should_exit() {
        Some(exit) => Err(format!("the app quit early: {exit:?}").into()),
        None => Ok(()),
    }
}

// The app.

fn build_app(args: &Args, shown: &FirstShown) -> Fallible<App> {
    let folder = args
        .model
        .parent()
        .and_then(|p| p.to_str())
        .ok_or("unusable model path")?;
    let assets = AssetPlugin {
        file_path: folder.into(),
        ..default()
    };
    let log = LogPlugin {
        level: Level::WARN,
        ..default()
    };
    // By default Bevy sets cores aside for loading, which leaves one compute thread on two cores.
    let mut pools = TaskPoolPlugin::default();
    let cores = bevy::tasks::available_parallelism();
    if !args.stock_pools {
        pools.task_pool_options.compute = TaskPoolThreadAssignmentPolicy {
            min_threads: cores,
            ..pools.task_pool_options.compute
        };
    }

    let mut app = App::new();
    if args.headless {
        app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE))
            .add_plugins((log, MinimalPlugins.set(pools), TransformPlugin, assets))
            .add_plugins((WorldSerializationPlugin, ImagePlugin::default(), MeshPlugin))
            .add_plugins((GltfPlugin::default(), AnimationPlugin));
    } else {
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        // bevy_mod_openxr's examples turn pipelined rendering off, for latency.
        let plugins = DefaultPlugins
            .set(log)
            .set(pools)
            .set(assets)
            .set(no_window);
        let plugins = add_xr_plugins(plugins.disable::<PipelinedRenderingPlugin>())
            .disable::<HandTrackingPlugin>()
            .set(OxrInitPlugin {
                exts: default(),
                synchronous_pipeline_compilation: true,
                ..default()
            });
        app.add_plugins(plugins);
        if !app.world().contains_resource::<OxrInstance>() {
            return Err("OpenXR did not start; it needs libopenxr_loader.so and a runtime".into());
        }
        app.insert_resource(DirectionalLightShadowMap { size: 2048 })
            .add_observer(configure_eye)
            .add_systems(Startup, spawn_scenery)
            .add_systems(Update, track_head.before(steer));
        app.sub_app_mut(RenderApp)
            .insert_resource(shown.clone())
            .add_systems(
                Render,
                note_first_shown
                    .after(XrRenderSystems::PostRender)
                    .run_if(|shown: Res<FirstShown>| shown.0.get().is_none())
                    .run_if(should_render),
            );
    }

    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
        STEP,
    )))
    .insert_resource(TimestepMode::Fixed {
        dt: STEP as f32,
        substeps: 1,
    })
    // Nearly every transform changes every frame: Bevy's advice for such scenes.
    .insert_resource(StaticTransformOptimizations::Disabled)
    .insert_resource(Head(Vec3::new(0.0, 1.6, 0.0)))
    .init_resource::<Animating>()
    .add_plugins(RapierPhysicsPlugin::<NoUserData>::default())
    // The plugin would propagate every joint a second time, to notice teleported bodies.
    // None is teleported here, and each is spawned with its GlobalTransform.
    .configure_sets(PostUpdate, RapierTransformPropagateSet.run_if(|| false))
    .configure_sets(
        PostUpdate,
        PhysicsSet::StepSimulation.run_if(|time: Res<Time<Virtual>>| !time.is_paused()),
    )
    .add_systems(Update, steer);
    let below = Transform::from_xyz(0.0, -0.5, 0.0);
    let floor = Collider::cuboid(FLOOR_SIDE / 2.0, 0.5, FLOOR_SIDE / 2.0);
    app.world_mut()
        .spawn((floor, below, GlobalTransform::from(below)));

    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    // There are no point or spot lights to cluster. `ClusterConfig::None` needs the CPU path.
    if let Some(mut clusters) = app.world_mut().get_resource_mut::<GlobalClusterSettings>() {
        clusters.gpu_clustering = None;
    }
    app.cleanup();
    Ok(app)
}

fn spawn_scenery(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(FLOOR_SIDE / 2.0)))),
        MeshMaterial3d(materials.add(StandardMaterial {
            base_color: Color::srgb(0.5, 0.5, 0.5),
            perceptual_roughness: 0.9,
            ..default()
        })),
        bevy::light::NotShadowCaster,
    ));
    commands.spawn((
        DirectionalLight {
            illuminance: 3000.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 1,
            maximum_distance: SHADOW_DISTANCE,
            ..default()
        }
        .build(),
        Transform::default().looking_to(Vec3::new(-1.0, -2.0, -1.0), Vec3::Y),
    ));
}

fn configure_eye(eye: On<Add, XrCamera>, mut commands: Commands) {
    let plain = (Tonemapping::None, DebandDither::Disabled);
    commands
        .entity(eye.entity)
        .insert((Msaa::Sample4, ClusterConfig::None, plain));
}

/// When the first frame that shows the models was submitted.
#[derive(Resource, Clone, Default)]
struct FirstShown(Arc<OnceLock<Instant>>);

/// Bevy makes a skinned colour pipeline only once a visible model's mesh and material are
/// on the GPU, and draws with it in the frame in which it becomes ready.
fn note_first_shown(cache: Res<PipelineCache>, shown: Res<FirstShown>) {
    let skinned = ShaderDefVal::from("SKINNED");
    let models_drawn = cache.pipelines().any(|pipeline| {
        matches!(pipeline.state, CachedPipelineState::Ok(_))
            && matches!(&pipeline.descriptor, PipelineDescriptor::RenderPipelineDescriptor(d)
                if d.multisample.count == 4 && d.vertex.shader_defs.contains(&skinned))
    });
    if models_drawn && cache.waiting_pipelines().next().is_none() {
        shown.0.get_or_init(Instant::now);
    }
}

// The horde.

#[derive(Resource)]
struct Head(Vec3);

/// How many copies have started their clip.
#[derive(Resource, Default)]
struct Animating(usize);

/// A capsule. Its child `model` turns to face the head, so the body is never teleported.
#[derive(Component)]
struct Walker {
    model: Entity,
}

/// The X and Z at which each starts: on a spiral, or on a lattice of triangles round the head.
fn places(count: usize, packed: bool) -> Vec<DVec2> {
    if !packed {
        let on_the_spiral = |i: usize| {
            let (sin, cos) = (i as f64 * 2.399963).sin_cos();
            DVec2::new(sin, -cos) * (16.0 + 0.8 * i as f64).sqrt()
        };
        return (0..count).map(on_the_spiral).collect();
    }
    let reach = count.isqrt() as i32 + 4;
    let mut places = Vec::new();
    for (row, column) in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (z, x))) {
        let x = f64::from(column) + f64::from(row & 1) / 2.0;
        places.push(DVec2::new(x, f64::from(row) * 0.75_f64.sqrt()) * f64::from(2.0 * RADIUS));
    }
    places.retain(|it| it.length() >= STOP_WITHIN.into());
    places.sort_by(|a, b| a.length().total_cmp(&b.length()));
    places.truncate(count);
    places
}

fn spawn_horde(world: &mut World, gltf: &Handle<Gltf>, places: &[DVec2]) -> Fallible<()> {
    let gltf = world
        .resource::<Assets<Gltf>>()
        .get(gltf)
        .ok_or("the model is not loaded")?;
    let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
    let scene = scene.ok_or("the model has no scene")?.clone();
    let clip = gltf
        .animations
        .first()
        .ok_or("the model has no animation")?
        .clone();
    let clips = world.resource::<Assets<AnimationClip>>();
    let duration = clips.get(&clip).ok_or("the clip is not loaded")?.duration();
    let (bottom, top) = rest_extent(world, &scene).ok_or("the model has no skinned mesh")?;
    let scale = HEIGHT / (top - bottom);
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);

    for (i, place) in places.iter().enumerate() {
        let phase = duration * i as f32 / places.len() as f32;
        let graph = graph.clone();
        let start_clip = move |ready: On<WorldInstanceReady>,
                               children: Query<&Children>,
                               mut players: Query<&mut AnimationPlayer>,
                               mut animating: ResMut<Animating>,
                               mut commands: Commands| {
            for entity in children.iter_descendants(ready.entity) {
                if let Ok(mut player) = players.get_mut(entity) {
                    player.play(node).repeat().set_seek_time(phase);
                    commands
                        .entity(entity)
                        .insert(AnimationGraphHandle(graph.clone()));
                }
            }
            animating.0 += 1;
            commands.entity(ready.observer()).despawn();
        };
        let standing = Transform::from_xyz(0.0, -HEIGHT / 2.0 - bottom * scale, 0.0)
            .with_scale(Vec3::splat(scale));
        let model = world
            .spawn((WorldAssetRoot(scene.clone()), standing))
            .observe(start_clip)
            .id();

        let at = Transform::from_xyz(place.x as f32, HEIGHT / 2.0, place.y as f32);
        world
            .spawn((
                Walker { model },
                (at, GlobalTransform::from(at), Visibility::default()),
                (
                    RigidBody::Dynamic,
                    LockedAxes::ROTATION_LOCKED,
                    Velocity::zero(),
                ),
                Collider::capsule_y(HEIGHT / 2.0 - RADIUS, RADIUS),
            ))
            .add_child(model);
    }
    Ok(())
}

/// Lowest and highest y of the scene's skinned vertices, with every node at its rest transform.
fn rest_extent(world: &World, scene: &Handle<WorldAsset>) -> Option<(f32, f32)> {
    let scene = &world.resource::<Assets<WorldAsset>>().get(scene)?.world;
    let scene_from_node = |node: Entity| {
        std::iter::successors(Some(node), |&e| {
            scene.get::<ChildOf>(e).map(ChildOf::parent)
        })
        .filter_map(|e| scene.get::<Transform>(e))
        .fold(Mat4::IDENTITY, |below, transform| {
            transform.to_matrix() * below
        })
    };
    let (mut bottom, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
    for (mesh, skin) in scene.try_query::<(&Mesh3d, &SkinnedMesh)>()?.iter(scene) {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh)?;
        let binds = world.resource::<Assets<SkinnedMeshInverseBindposes>>();
        let palette: Vec<Mat4> =
            std::iter::zip(&skin.joints, binds.get(&skin.inverse_bindposes)?.iter())
                .map(|(&joint, &bind)| scene_from_node(joint) * bind)
                .collect();
        let (VertexAttributeValues::Uint16x4(joints), VertexAttributeValues::Float32x4(weights)) = (
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX)?,
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
        ) else {
            return None;
        };
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        for ((&position, joints), weights) in positions.iter().zip(joints).zip(weights) {
            let mut y = 0.0;
            for (&joint, weight) in joints.iter().zip(weights) {
                y += weight
                    * palette
                        .get(joint as usize)?
                        .transform_point3(position.into())
                        .y;
            }
            (bottom, top) = (bottom.min(y), top.max(y));
        }
    }
    (top > bottom).then_some((bottom, top))
}

fn track_head(views: Res<OxrViews>, mut head: ResMut<Head>) {
    if let [left, right] = &views[..] {
        let (l, r) = (left.pose.position, right.pose.position);
        head.0 = Vec3::new(l.x + r.x, l.y + r.y, l.z + r.z) / 2.0;
    }
}

fn steer(
    head: Res<Head>,
    mut walkers: Query<(&Walker, &Transform, &mut Velocity)>,
    mut models: Query<&mut Transform, Without<Walker>>,
) {
    for (walker, at, mut velocity) in &mut walkers {
        let to_head = (head.0 - at.translation).xz();
        let distance = to_head.length();
        let walk = if distance > STOP_WITHIN {
            to_head * (SPEED / distance)
        } else {
            Vec2::ZERO
        };
        velocity.linear.x = walk.x;
        velocity.linear.z = walk.y;
        if let Ok(mut model) = models.get_mut(walker.model) {
            // A glTF model's front is +Z.
            model.rotation = Quat::from_rotation_y(to_head.x.atan2(to_head.y));
        }
    }
}

/// Prints figures by which another implementation can check that it simulated the same thing.
fn describe_end_state(
    time: Res<Time<Virtual>>,
    head: Res<Head>,
    eyes: Option<Res<OxrCurrentSessionConfig>>,
    walkers: Query<&Transform, With<Walker>>,
    skins: Query<&SkinnedMesh>,
    globals: Query<&GlobalTransform>,
) {
    let count = walkers.count() as f32;
    let distance: f32 = walkers
        .iter()
        .map(|t| (head.0 - t.translation).xz().length())
        .sum();
    let height: f32 = walkers.iter().map(|t| t.translation.y).sum();
    let joints = globals.iter_many(skins.iter().flat_map(|skin| &skin.joints));
    let joints: Vec<f64> = joints.map(|joint| joint.translation().y.into()).collect();
    eprintln!(
        "end state: {:.0} steps, mean distance to head {:.4} m, mean capsule centre y {:.4} m, \
         {} joints at mean y {:.4} m",
        time.elapsed_secs_f64() / STEP,
        distance / count,
        height / count,
        joints.len(),
        joints.iter().sum::<f64>() / joints.len() as f64,
    );
    if let Some(eyes) = eyes {
        eprintln!(
            "eyes: {} {:?}, head at {:.2}",
            eyes.resolution, eyes.format, head.0
        );
    }
}

// Measuring.

struct ThreadSample {
    name: String,
    is_driver: bool,
    cpu: Duration,
}

struct CpuSample {
    process: Duration,
    threads: BTreeMap<u32, ThreadSample>,
}

impl CpuSample {
    fn take() -> Fallible<Self> {
        let main_name = fs::read_to_string("/proc/self/comm")?;
        let mut threads = BTreeMap::new();
        for entry in fs::read_dir("/proc/self/task")? {
            let entry = entry?;
            let id: u32 = entry.file_name().to_string_lossy().parse()?;
            // Linux's CPU clock for a thread id, the one pthread_getcpuclockid returns.
            let clock = (!(id as libc::clockid_t) << 3) | 6;
            let (Ok(name), Ok(cpu)) = (
                fs::read_to_string(entry.path().join("comm")),
                read_clock(clock),
            ) else {
                continue; // It has just exited.
            };
            // lavapipe's queue and compute threads are unnamed: they inherit the main thread's name.
            let is_driver = name.starts_with("llvmpipe-")
                || name.contains(":disk$")
                || (name == main_name && id != std::process::id());
            threads.insert(
                id,
                ThreadSample {
                    name: name.trim_end().into(),
                    is_driver,
                    cpu,
                },
            );
        }
        Ok(Self {
            process: read_clock(libc::CLOCK_PROCESS_CPUTIME_ID)?,
            threads,
        })
    }
}

fn read_clock(clock: libc::clockid_t) -> std::io::Result<Duration> {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is a valid timespec to write to; an unknown clock only returns an error.
    if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
        return Err(std::io::Error::last_os_error());
    }
    Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

fn peak_rss_mb() -> Fallible<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .ok_or("no VmHWM")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
