//! The functions of udev that gilrs calls.
//!
//! If an update of gilrs calls one that is not listed, the program is linked to the library again, and
//! a test fails. `nm -D --undefined-only` on the program then shows the name to add.

use std::ptr::null_mut;

use crate::trampoline::trampolines;

/// Stands in for every function while udev is missing. gilrs first calls `udev_new`, and goes no
/// further when that returns null.
extern "C" fn no_context() -> *mut () {
    null_mut()
}

trampolines! {
    fallback = no_context;
    udev_device_get_action,
    udev_device_get_devnode,
    udev_device_get_property_value,
    udev_device_get_syspath,
    udev_device_new_from_syspath,
    udev_device_unref,
    udev_enumerate_add_match_property,
    udev_enumerate_add_match_subsystem,
    udev_enumerate_get_list_entry,
    udev_enumerate_new,
    udev_enumerate_scan_devices,
    udev_enumerate_unref,
    udev_list_entry_get_name,
    udev_list_entry_get_next,
    udev_monitor_enable_receiving,
    udev_monitor_filter_add_match_subsystem_devtype,
    udev_monitor_get_fd,
    udev_monitor_new_from_netlink,
    udev_monitor_receive_device,
    udev_monitor_unref,
    udev_new,
    udev_unref,
}
