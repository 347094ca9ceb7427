extends RefCounted
## The processor time and the memory that this process has used, from Linux's /proc.


static func nanoseconds_by_thread() -> Dictionary[String, int]:
	# A thread's count is brought up to date when it sleeps.
	OS.delay_usec(1)
	var used: Dictionary[String, int] = {}
	for thread in DirAccess.get_directories_at("/proc/self/task"):
		used[thread] = read("task/%s/schedstat" % thread).split(" ")[0].to_int()
	return used


## The fields of the JSON line that say what `frames` have used.
static func since(before: Dictionary[String, int], frames: int) -> Dictionary[String, float]:
	var now := nanoseconds_by_thread()
	var figures: Dictionary[String, float] = {"process_cpu_ms": 0.0, "app_cpu_ms": 0.0}
	for thread in now:
		var a_frame: float = (now[thread] - before.get(thread, 0)) / 1e6 / frames
		figures["process_cpu_ms"] += a_frame
		if not is_the_drivers(thread):
			figures["app_cpu_ms"] += a_frame
	var kibibytes := read("status").get_slice("VmHWM:", 1).get_slice("kB", 0).strip_edges()
	figures["peak_rss_mb"] = kibibytes.to_int() / 1024.0
	return figures


static func is_the_drivers(thread: String) -> bool:
	var called := read("task/%s/comm" % thread)
	if called.begins_with("llvmpipe-") or called.contains(":disk$"):
		return true
	return called == read("comm") and thread.to_int() != OS.get_process_id()


## These files say that they are empty, so a length has to be asked for.
static func read(path: String) -> String:
	var file := FileAccess.open("/proc/self/" + path, FileAccess.READ)
	return file.get_buffer(4096).get_string_from_utf8() if file else ""
