extends Node3D
## Capsules that walk toward the head, each with a copy of the model that loops its first clip.

const Stage := preload("res://stage.gd")

const HEIGHT := 1.5
const RADIUS := 0.3
const SPEED := 0.5
const STOPS_WITHIN := 1.0
const GOLDEN_ANGLE := 2.399963

var head: Node3D
var capsules: Array[RigidBody3D] = []
## A figure turns inside its capsule, since turning a body would teleport it.
var figures: Array[Node3D] = []


func _init(chased: Node3D) -> void:
	head = chased


func _physics_process(_seconds: float) -> void:
	var goal := head.global_position
	for index in capsules.size():
		var capsule := capsules[index]
		var here := capsule.position
		var way := Vector2(goal.x - here.x, goal.z - here.z)
		var length := way.length()
		var pace := SPEED / length if length > STOPS_WITHIN else 0.0
		capsule.linear_velocity = Vector3(way.x * pace, capsule.linear_velocity.y, way.y * pace)
		figures[index].rotation.y = atan2(way.x, way.y)


## False if the file will not do.
func fill(file: String, count: int, packed: bool) -> bool:
	var gltf := GLTFDocument.new()
	var contents := GLTFState.new()
	if gltf.append_from_file(file, contents) != OK or contents.get_animations().is_empty():
		return false
	var model := gltf.generate_scene(contents)
	add_child(model)
	var bounds := skinned_bounds(model)
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	var clip := contents.get_animations()[0].resource_name
	clip = clip if player.has_animation(clip) else player.get_animation_list()[0]
	var walk := player.get_animation(clip)
	walk.loop_mode = Animation.LOOP_LINEAR
	var prefab := PackedScene.new()
	prefab.pack(model)
	model.free()
	if not bounds.has_volume():
		return false

	var shape := CapsuleShape3D.new()
	shape.radius = RADIUS
	shape.height = HEIGHT
	var surface := Stage.surface()
	var fit := HEIGHT / bounds.size.y
	for spot in lattice(count) if packed else spiral(count):
		var figure: Node3D = prefab.instantiate()
		figure.scale = Vector3(fit, fit, fit)
		figure.position.y = -bounds.position.y * fit - HEIGHT / 2.0
		add_walker(spot, figure, shape, surface)
		player = figure.get_node("AnimationPlayer")
		player.play(clip)
		player.seek(walk.length * (figures.size() - 1) / count, true)
	return true


func add_walker(spot: Vector2, figure: Node3D, shape: Shape3D, surface: PhysicsMaterial) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var capsule := RigidBody3D.new()
	capsule.position = Vector3(spot.x, HEIGHT / 2.0, spot.y)
	capsule.lock_rotation = true
	capsule.physics_material_override = surface
	capsule.add_child(collider)
	capsule.add_child(figure)
	add_child(capsule)
	capsules.append(capsule)
	figures.append(figure)


## From the physics server, since the nodes are a step behind it.
func mean_distance() -> float:
	var sum := 0.0
	for capsule in capsules:
		var state := PhysicsServer3D.body_get_direct_state(capsule.get_rid())
		var way := head.global_position - state.transform.origin
		sum += Vector2(way.x, way.z).length()
	return sum / capsules.size()


static func spiral(count: int) -> Array[Vector2]:
	var spots: Array[Vector2] = []
	for index in count:
		var bearing := index * GOLDEN_ANGLE
		spots.append(Vector2(sin(bearing), -cos(bearing)) * sqrt(16.0 + 0.8 * index))
	return spots


## Each touches six others. The nearest to the head come first.
static func lattice(count: int) -> Array[Vector2]:
	var spots: Array[Vector2] = []
	var reach := int(sqrt(count)) + 4
	for row in range(-reach, reach + 1):
		for column in range(-reach, reach + 1):
			var spot := Vector2(column + (row & 1) / 2.0, row * sqrt(0.75)) * 2.0 * RADIUS
			if spot.length() >= STOPS_WITHIN:
				spots.append(spot)
	spots.sort_custom(func(a: Vector2, b: Vector2) -> bool: return a.length() < b.length())
	return spots.slice(0, count)


## Round the model's skinned vertices at rest. A mesh's own box is from before its skin moves it.
static func skinned_bounds(model: Node) -> AABB:
	var low := Vector3.INF
	var high := -Vector3.INF
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		if part.skin == null:
			continue
		var bones := rest_transforms(part)
		for surface in part.mesh.get_surface_count():
			var columns := part.mesh.surface_get_arrays(surface)
			var corners: PackedVector3Array = columns[Mesh.ARRAY_VERTEX]
			var slots: PackedInt32Array = columns[Mesh.ARRAY_BONES]
			var shares: PackedFloat32Array = columns[Mesh.ARRAY_WEIGHTS]
			var slots_each := slots.size() / corners.size()
			for corner in corners.size():
				var skinned := Vector3.ZERO
				for slot in range(corner * slots_each, (corner + 1) * slots_each):
					skinned += bones[slots[slot]] * corners[corner] * shares[slot]
				low = low.min(skinned)
				high = high.max(skinned)
	return AABB(low, high - low) if low.is_finite() else AABB()


static func rest_transforms(part: MeshInstance3D) -> Array[Transform3D]:
	var skeleton: Skeleton3D = part.get_node(part.skeleton)
	var transforms: Array[Transform3D] = []
	for bind in part.skin.get_bind_count():
		var by_name := skeleton.find_bone(part.skin.get_bind_name(bind))
		var bone := by_name if by_name >= 0 else part.skin.get_bind_bone(bind)
		var in_skeleton := skeleton.get_bone_global_rest(bone) * part.skin.get_bind_pose(bind)
		transforms.append(skeleton.global_transform * in_skeleton)
	return transforms
