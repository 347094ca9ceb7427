//! Bevy's plugins and settings, the floor, the light and the eyes.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use bevy::{
    app::{PluginsState, TaskPoolThreadAssignmentPolicy},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    gltf::GltfPlugin,
    image::{CompressedImageFormatSupport, CompressedImageFormats},
    light::{
        CascadeShadowConfigBuilder, DirectionalLightShadowMap,
        cluster::{ClusterConfig, GlobalClusterSettings},
    },
    log::{Level, LogPlugin},
    material::descriptor::PipelineDescriptor,
    mesh::MeshPlugin,
    prelude::*,
    render::{
        Render, RenderApp,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{CachedPipelineState, PipelineCache},
    },
    shader::ShaderDefVal,
    time::TimeUpdateStrategy,
    window::ExitCondition,
    world_serialization::WorldSerializationPlugin,
};
use bevy_mod_openxr::{
    add_xr_plugins,
    features::handtracking::HandTrackingPlugin,
    init::{OxrInitPlugin, should_render},
    resources::OxrInstance,
};
use bevy_mod_xr::{camera::XrCamera, session::XrRenderSystems};
use bevy_rapier3d::{plugin::RapierTransformPropagateSet, prelude::*};

use crate::{
    Fallible, STEP,
    args::Args,
    horde::{Animating, Head, steer, track_head},
};

const FLOOR_SIDE: f32 = 200.0;
const SHADOW_DISTANCE: f32 = 30.0;

pub fn build_app(args: &Args, shown: &FirstShown) -> Fallible<App> {
    let folder = args.model.parent().and_then(|p| p.to_str()).ok_or("unusable model path")?;
    let assets = AssetPlugin { file_path: folder.into(), ..default() };
    let log = LogPlugin { level: Level::WARN, ..default() };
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
        let plugins = DefaultPlugins.set(log).set(pools).set(assets).set(no_window);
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
        app.sub_app_mut(RenderApp).insert_resource(shown.clone()).add_systems(
            Render,
            note_first_shown
                .after(XrRenderSystems::PostRender)
                .run_if(|shown: Res<FirstShown>| shown.0.get().is_none())
                .run_if(should_render),
        );
    }

    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(STEP)))
        .insert_resource(TimestepMode::Fixed { dt: STEP as f32, substeps: 1 })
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
    app.world_mut().spawn((floor, below, GlobalTransform::from(below)));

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
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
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
    commands.entity(eye.entity).insert((Msaa::Sample4, ClusterConfig::None, plain));
}

/// When the first frame that shows the models was submitted.
#[derive(Resource, Clone, Default)]
pub struct FirstShown(pub Arc<OnceLock<Instant>>);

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
