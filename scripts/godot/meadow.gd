# The reference meadow in Godot 3. docs/performance.md gives the method.
#
# It reads METHOD (plain or tiled), BLADES, SPAN, PAIRS and SCREENSHOT from the environment.
extends Spatial

const WARM_UP_FRAMES := 4
const TILE_SIDE := 5.0
const FULL_DENSITY_DISTANCE := 8.0

var blades := int(setting("BLADES", "1000000"))
var span := float(setting("SPAN", "50"))  # half the side of the square
var pairs := int(setting("PAIRS", "15"))
var tiled := setting("METHOD", "plain") == "tiled"
var grass := Spatial.new()
var blade := make_blade()
var material := ShaderMaterial.new()
var scatter_ms := 0.0
var stamps := []


func setting(key: String, fallback: String) -> String:
	return OS.get_environment(key) if OS.has_environment(key) else fallback


func _ready() -> void:
	var camera := Camera.new()
	camera.fov = 60
	camera.far = 200
	camera.translation = Vector3(0, 1.7, 5.0 - span)
	camera.rotation_degrees = Vector3(-10, 180, 0)
	add_child(camera)

	var sun := DirectionalLight.new()
	sun.rotation_degrees = Vector3(-50, 0, 0)
	add_child(sun)

	var ground := MeshInstance.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(span, span) * 2.0
	ground.material_override = SpatialMaterial.new()
	ground.material_override.albedo_color = Color("#265914")
	add_child(ground)

	material.shader = load("res://blade.shader")
	material.set_shader_param("character", Plane(0, 0, camera.translation.z + 4.0, 1))
	var start := OS.get_ticks_usec()
	if tiled:
		scatter_tiles(camera.translation)
	else:
		scatter(Vector3.ZERO, span, blades, 1.0)
	scatter_ms = (OS.get_ticks_usec() - start) / 1000.0
	add_child(grass)


func make_blade() -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PoolVector3Array(
		[Vector3(-0.5, 0, 0), Vector3(0.5, 0, 0), Vector3(0, 1, 0)]
	)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


# Far tiles hold fewer, wider blades; the engine culls tiles outside the view.
func scatter_tiles(eye: Vector3) -> void:
	var across := int(2.0 * span / TILE_SIDE)
	for i in across * across:
		var corner := Vector3(i % across, 0, i / across) * TILE_SIDE - Vector3(span, 0, span)
		var nearest := Vector3(
			clamp(eye.x, corner.x, corner.x + TILE_SIDE),
			0.6,
			clamp(eye.z, corner.z, corner.z + TILE_SIDE)
		)
		var kept := pow(
			FULL_DENSITY_DISTANCE / max(eye.distance_to(nearest), FULL_DENSITY_DISTANCE), 1.5
		)
		var centre := corner + Vector3(0.5, 0, 0.5) * TILE_SIDE
		scatter(
			centre, TILE_SIDE / 2.0, int(ceil(kept * blades / (across * across))), pow(kept, -0.6)
		)


func scatter(centre: Vector3, half_side: float, count: int, widening: float) -> void:
	var field := MultiMesh.new()
	field.transform_format = MultiMesh.TRANSFORM_3D
	field.custom_data_format = MultiMesh.CUSTOM_DATA_FLOAT
	field.mesh = blade
	field.instance_count = count
	for i in count:
		var root := (
			centre
			+ Vector3(rand_range(-half_side, half_side), 0, rand_range(-half_side, half_side))
		)
		field.set_instance_transform(i, Transform(Basis(Vector3.UP, randf() * TAU), root))
		field.set_instance_custom_data(
			i, Color(rand_range(0.02, 0.04) * widening, rand_range(0.3, 0.6), 0, 0)
		)

	var node := MultiMeshInstance.new()
	node.multimesh = field
	node.material_override = material
	grass.add_child(node)


# Frames alternate without and with grass, so that drift in the machine's speed cancels.
func _process(_delta: float) -> void:
	grass.visible = stamps.size() % 2 == 1
	stamps.append(OS.get_ticks_usec())
	if stamps.size() == WARM_UP_FRAMES + 2 * pairs + 1:
		report()
		get_tree().quit()


func report() -> void:
	var empty := []
	var added := []
	for i in range(WARM_UP_FRAMES, stamps.size() - 2, 2):
		empty.append((stamps[i + 1] - stamps[i]) / 1000.0)
		added.append((stamps[i + 2] - stamps[i + 1]) / 1000.0 - empty.back())
	empty.sort()
	added.sort()
	print(
		to_json(
			{
				"blades_total": blades,
				"empty_frame_ms": empty[pairs / 2],
				"added_frame_ms": added[pairs / 2],
				"scatter_ms": scatter_ms,
			}
		)
	)
	if OS.has_environment("SCREENSHOT"):
		var image: Image = get_viewport().get_texture().get_data()
		image.flip_y()
		image.save_png(OS.get_environment("SCREENSHOT"))
