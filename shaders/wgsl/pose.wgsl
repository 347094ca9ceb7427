// Blends each joint of each instance once, so that a vertex needs only its own four matrices.

struct Batch {
    first_pick: u32,
    instance_count: u32,
    // Of an instance. Those from `first_weights` on are not transforms, but twelve morph weights.
    joint_count: u32,
    first_weights: u32,
}

var<immediate> batch: Batch;
@group(0) @binding(2) var<storage, read_write> joints: array<Rows>;
@group(0) @binding(3) var<storage> live: array<Rows>;
@group(1) @binding(0) var<storage> baked: array<Rows>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let thread = id.y * groups.x * 64u + id.x;
    if thread >= batch.instance_count * batch.joint_count {
        return;
    }
    let joint = thread % batch.joint_count;
    let instance = &instances[picks[batch.first_pick + thread / batch.joint_count]];
    var poses = instance.poses + joint;
    let is_weights = joint >= batch.first_weights;

    var local = Rows();
    if (instance.flags & LIVE) != 0u {
        if !is_weights {
            local = live[poses.x];
        }
    } else {
        // A loop with no counter, for the reason in skinning.wgsl.
        let blends = instance.blends;
        var shares = vec4f(vec2f(1.0 - blends.x, blends.x) * (1.0 - blends.z), vec2f(1.0 - blends.y, blends.y) * blends.z);
        while any(shares > vec4f(0.0)) {
            local += baked[poses.x] * shares.x;
            poses = poses.yzwx;
            shares = vec4f(shares.yzw, 0.0);
        }
    }
    if !is_weights {
        // Rows are transposed matrices, so the product is in the reverse order.
        local = mat4x4f(local[0], local[1], local[2], vec4f(0.0, 0.0, 0.0, 1.0)) * instance.world_from_model;
    }
    joints[instance.first_joint + joint] = local;
}
