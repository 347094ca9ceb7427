// Blends each joint of each instance once, so that a vertex needs only its own four matrices.

struct Batch {
    first_pick: u32,
    instance_count: u32,
    // Of an instance. Those from `first_weights` on are not transforms, but twelve morph weights.
    joint_count: u32,
    first_weights: u32,
    // So many of them are in `stored`, and the rest are zero.
    stored_count: u32,
}

struct Posing {
    world_from_model: Rows,
    // The first joint of four poses: two frames of one clip, then two of another.
    poses: vec4u,
    // How far between the first two, between the last two, and from the first clip to the second.
    blends: vec3f,
    first_joint: u32,
}

var<immediate> batch: Batch;
@group(0) @binding(1) var<storage> instances: array<Posing>;
// A dispatch covers a run of these, each the number of an instance.
@group(0) @binding(3) var<storage> picks: array<u32>;
// Each holds `Rows`, as three vectors a joint. The stored ones are a model's baked clips, or are live.
@group(0) @binding(2) var<storage, read_write> joints: array<vec4f>;
@group(1) @binding(0) var<storage> stored: array<vec4f>;

// A thread makes one row of one joint, as a weighted sum of rows. So `stored` and `joints` are each
// touched in one place, for the reason in skinning.wgsl.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let thread = id.y * groups.x * 64u + id.x;
    let row = thread % 3u;
    let joint = thread / 3u % batch.joint_count;
    let number = thread / 3u / batch.joint_count;
    if number >= batch.instance_count {
        return;
    }
    let instance = &instances[picks[batch.first_pick + number]];
    let is_weights = joint >= batch.first_weights;
    // Morph weights are not carried into the world.
    let factors = select(instance.world_from_model[row], vec4f(vec4u(0u, 1u, 2u, 3u) == vec4u(row)), is_weights);

    var sum = vec4f(0.0, 0.0, 0.0, factors.w);
    var poses = (instance.poses + joint) * 3u;
    let blends = instance.blends;
    var shares = vec4f(vec2f(1.0 - blends.x, blends.x) * (1.0 - blends.z), vec2f(1.0 - blends.y, blends.y) * blends.z);
    var term = 0u;
    while any(shares > vec4f(0.0)) && joint < batch.stored_count {
        sum += stored[poses.x + term] * (factors[term] * shares.x);
        term = (term + 1u) % 3u;
        if term == 0u {
            poses = poses.yzwx;
            shares = vec4f(shares.yzw, 0.0);
        }
    }
    joints[(instance.first_joint + joint) * 3u + row] = sum;
}
