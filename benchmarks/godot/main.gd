extends Node3D
## Runs the horde for as many frames as the command line says, and prints the figures.

const Horde := preload("res://horde.gd")
const Stage := preload("res://stage.gd")
const Usage := preload("res://usage.gd")

const PATIENCE_MS := 600_000

## Null when headless.
var headset: OpenXRInterface


func _ready() -> void:
	var problem: String = await measure(OS.get_cmdline_user_args())
	if not problem.is_empty():
		printerr("peer-godot: " + problem)
	get_tree().quit(int(not problem.is_empty()))


## Gives what stopped it, if anything did.
func measure(words: PackedStringArray) -> String:
	var options: Dictionary[String, String] = {}
	for flag: String in ["--model", "--count", "--warmup", "--frames"]:
		var place := words.find(flag)
		if place < 0 or place + 1 == words.size():
			return "it needs " + flag
		options[flag] = words[place + 1]

	# No step runs before the models show, so every run measures the same ones.
	get_tree().paused = true
	var stage := Stage.new()
	add_child(stage)
	if DisplayServer.get_name() != "headless" and not enter_the_headset():
		return "there is no OpenXR runtime"
	var horde := Horde.new(stage.head)
	add_child(horde)
	if not horde.fill(options["--model"], options["--count"].to_int(), words.has("--packed")):
		return options["--model"] + " is no skinned model with a clip"

	await next_frame()
	while not shows_the_horde():
		if Time.get_ticks_msec() > PATIENCE_MS:
			return "no frame showed the horde"
		await next_frame()
	var figures: Dictionary[String, float] = {"first_frame_ms": Time.get_ticks_usec() / 1000.0}
	get_tree().paused = false

	for _frame in options["--warmup"].to_int():
		await next_frame()
	var before := Usage.nanoseconds_by_thread()
	var ends: Array[int] = [Time.get_ticks_usec()]
	for _frame in options["--frames"].to_int():
		await next_frame()
		ends.append(Time.get_ticks_usec())
	figures.merge(Usage.since(before, ends.size() - 1))
	if not shows_the_horde():
		return "the runtime stopped showing frames"

	var lengths: Array[float] = []
	for frame in range(1, ends.size()):
		lengths.append((ends[frame] - ends[frame - 1]) / 1000.0)
	lengths.sort()
	for percent: int in [50, 99]:
		figures["frame_ms_p%d" % percent] = lengths[ceili(lengths.size() * percent / 100.0) - 1]
	printerr("end state: mean distance to head %.4f m" % horde.mean_distance())
	print(JSON.stringify(figures))
	return ""


func enter_the_headset() -> bool:
	headset = XRServer.find_interface("OpenXR")
	if headset == null or not headset.is_initialized():
		return false
	get_viewport().use_xr = true
	# The game draws no mirror in this benchmark, so neither does this.
	RenderingServer.viewport_attach_to_screen(
		get_viewport().get_viewport_rid(), Rect2(), DisplayServer.INVALID_WINDOW_ID
	)
	return true


func next_frame() -> void:
	if headset:
		await RenderingServer.frame_post_draw
	else:
		# Timers run after the nodes, which are all of a headless frame.
		await get_tree().create_timer(0.0).timeout


func shows_the_horde() -> bool:
	if headset == null:
		return true
	var shown := [OpenXRInterface.SESSION_STATE_VISIBLE, OpenXRInterface.SESSION_STATE_FOCUSED]
	var drawn := get_viewport().get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
	)
	# One of them is the floor.
	return headset.get_session_state() in shown and drawn > 1
