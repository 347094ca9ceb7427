extends Node3D
## The floor, the light and the head.

const FLOOR_SIDE := 200.0
const FRICTION := 0.5

var head := XRCamera3D.new()


func _init() -> void:
	var origin := XROrigin3D.new()
	head.position.y = 1.6
	origin.add_child(head)
	for child: Node in [origin, air(), sun(), ground()]:
		add_child(child)


static func surface() -> PhysicsMaterial:
	var material := PhysicsMaterial.new()
	material.friction = FRICTION
	return material


## A plain background and no reflections, which are the cheapest that Godot has.
static func air() -> WorldEnvironment:
	var node := WorldEnvironment.new()
	node.environment = Environment.new()
	node.environment.background_mode = Environment.BG_COLOR
	node.environment.background_color = Color(0.17, 0.17, 0.18)
	node.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	node.environment.ambient_light_color = Color.WHITE
	node.environment.ambient_light_energy = 0.08
	node.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	return node


static func sun() -> DirectionalLight3D:
	var light := DirectionalLight3D.new()
	light.basis = Basis.looking_at(Vector3(-1, -2, -1))
	light.shadow_enabled = true
	light.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	light.directional_shadow_max_distance = 30.0
	return light


static func ground() -> StaticBody3D:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color(0.5, 0.5, 0.5)
	paint.roughness = 0.9
	var plane := PlaneMesh.new()
	plane.size = Vector2.ONE * FLOOR_SIDE
	plane.material = paint
	var look := MeshInstance3D.new()
	look.mesh = plane
	look.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF

	var box := BoxShape3D.new()
	box.size = Vector3(FLOOR_SIDE, 1.0, FLOOR_SIDE)
	var collider := CollisionShape3D.new()
	collider.shape = box
	collider.position.y = -0.5

	var body := StaticBody3D.new()
	body.physics_material_override = surface()
	body.add_child(look)
	body.add_child(collider)
	return body
