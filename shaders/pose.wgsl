// Computes each instance's world-space joints once per frame, by blending stored poses. The vertex
// shader then needs only the four joints of its own vertex.

// The instances of one model that a dispatch poses.
struct PoseBatch {
    // Where the batch starts in `instance_indices`.
    first_index: u32,
    instance_count: u32,
    // Joint slots per instance. The slots from `first_weight_slot` on each hold twelve morph
    // weights instead of a transform.
    joint_count: u32,
    first_weight_slot: u32,
}

struct InstancePose {
    world_from_model: AffineRows,
    // The index in `source_joints` of the first joint of four poses: two frames of one clip, then
    // two frames of another.
    poses: vec4u,
    // Blend factors between the first two poses (x), between the last two (y), and from the first
    // clip to the second (z).
    blends: vec3f,
    // Where the instance's output starts in `joints`.
    first_joint: u32,
}

var<immediate> batch: PoseBatch;
@group(0) @binding(1) var<storage> instances: array<InstancePose>;
// Indices into `instances`. Each dispatch covers a contiguous range of them.
@group(0) @binding(3) var<storage> instance_indices: array<u32>;
// The output. Each joint is an `AffineRows`, stored as three vectors.
@group(0) @binding(2) var<storage, read_write> joints: array<vec4f>;
// The input, in the same form: either a model's baked clips or the frame's live joints.
@group(1) @binding(0) var<storage> source_joints: array<vec4f>;

// Computes one row of one joint's transform, for one instance. The joint is a blend of up to four
// stored poses, which is then transformed to world space.
//
// Blending and transforming are both linear, so the output row is a weighted sum of the stored
// poses' rows. A single loop computes that sum, because software drivers compile a shader faster if
// it accesses each buffer in only one place.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    // Threads are numbered by instance, then by joint, then by row.
    let thread = id.y * groups.x * 64u + id.x;
    let row = thread % 3u;
    let joint = thread / 3u % batch.joint_count;
    let instance_in_batch = thread / 3u / batch.joint_count;
    if instance_in_batch >= batch.instance_count {
        return;
    }

    let instance = &instances[instance_indices[batch.first_index + instance_in_batch]];
    let holds_morph_weights = joint >= batch.first_weight_slot;
    // This is one row of the product `world_from_model * joint`. `factors.xyz` weights the joint's
    // three rows, and `factors.w` adds the translation. A slot that holds morph weights must not be
    // transformed, so it uses a row of the identity instead.
    let identity_row = vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(row));
    let factors = select(instance.world_from_model[row], identity_row, holds_morph_weights);

    var sum = vec4f(0.0, 0.0, 0.0, factors.w);
    // The index in `source_joints` of this joint's first row, in each of the four poses.
    var poses = (instance.poses + joint) * 3u;
    let blends = instance.blends;
    let first_clip_weights = vec2f(1.0 - blends.x, blends.x) * (1.0 - blends.z);
    let second_clip_weights = vec2f(1.0 - blends.y, blends.y) * blends.z;
    var pose_weights = vec4f(first_clip_weights, second_clip_weights);
    // Each turn of the loop adds one row of the current pose, which is the one in `poses.x`. After
    // its third row, the next pose and its weight shift into x. The loop ends when no weight is
    // left.
    var source_row = 0u;
    while any(pose_weights > vec4f(0.0)) {
        sum += source_joints[poses.x + source_row] * (factors[source_row] * pose_weights.x);
        source_row = (source_row + 1u) % 3u;
        if source_row == 0u {
            poses = poses.yzwx;
            pose_weights = vec4f(pose_weights.yzw, 0.0);
        }
    }
    joints[(instance.first_joint + joint) * 3u + row] = sum;
}
