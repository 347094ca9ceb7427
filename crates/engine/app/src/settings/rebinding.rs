//! Lets the menus edit any device's bindings in the same way, by index.
//!
//! A *slot* holds the control for one job. A control's index is its position in
//! [`Named::NAMED`].

use strum::VariantArray;

use super::bindings::{Bindings, DeviceBindings};
use super::controls::Named;
use super::jobs::{Binding, BoundDevice};
use crate::words::label_text;

/// Packs a device's pressed controls into a bit mask. Bit `n` is set if the control at index `n` of
/// [`Named::NAMED`] is down.
pub fn held_controls<C: Named>(is_down: impl Fn(C) -> bool) -> u64 {
    let mut mask = 0;
    for (index, &(_, control)) in C::NAMED.iter().enumerate() {
        if is_down(control) {
            mask |= 1 << index;
        }
    }
    mask
}

/// A field that holds one job's control, with the device's control type erased.
trait Slot {
    /// The position of the bound control in [`Named::NAMED`].
    fn control_index(&self) -> usize;
    /// Binds the control at `index` in [`Named::NAMED`].
    fn set_control(&mut self, index: usize);
    /// How many controls the device has.
    fn control_count(&self) -> usize;
    fn control_label(&self) -> String;
}

impl<C: Named> Slot for C {
    fn control_index(&self) -> usize {
        C::NAMED.iter().position(|(_, control)| control == self).unwrap_or(0)
    }

    fn set_control(&mut self, index: usize) {
        let (_, control) = C::NAMED[index];
        *self = control;
    }

    fn control_count(&self) -> usize {
        C::NAMED.len()
    }

    fn control_label(&self) -> String {
        self.label()
    }
}

impl Bindings {
    /// Each of a device's slots, with the label of its job. A slot is the field that holds one
    /// job's control. It is a trait object, because each device has its own control type.
    fn slots(&mut self, device: BoundDevice) -> Vec<(&'static str, &mut dyn Slot)> {
        fn erased<C: Named>(
            bindings: &mut DeviceBindings<C>,
        ) -> Vec<(&'static str, &mut dyn Slot)> {
            let all = bindings.all.iter_mut();
            all.map(|Binding { label, control, .. }| (*label, control as &mut dyn Slot)).collect()
        }
        match device {
            BoundDevice::Controllers => erased(&mut self.controllers),
            BoundDevice::Gamepad => erased(&mut self.gamepad),
            BoundDevice::Keyboard => erased(&mut self.keyboard),
        }
    }

    /// How many of the keyboard's bindings are for buttons. The bindings for moving come after
    /// those.
    pub fn keyboard_button_count(&self) -> usize {
        self.keyboard.iter().filter(|binding| binding.job.is_button()).count()
    }

    /// For each of a device's bindings, the label of its job (such as "Jump") and the label of its
    /// control (such as "Space").
    pub fn labels(&self, device: BoundDevice) -> Vec<(String, String)> {
        let mut bindings = self.clone();
        let slots = bindings.slots(device).into_iter();
        slots.map(|(label, slot)| (label_text(label), slot.control_label())).collect()
    }

    /// Binds a control to one of the jobs, such as jumping, of `device`. `slot_index` is the job's
    /// position in the device's list, and `control` is an index into [`Named::NAMED`].
    ///
    /// If another job already has that control, the two swap bindings, so that neither is left
    /// without one.
    pub fn bind(&mut self, device: BoundDevice, slot_index: usize, control: usize) {
        let mut slots = self.slots(device);
        let old_control = slots[slot_index].1.control_index();
        for (_, slot) in &mut slots {
            if slot.control_index() == control {
                slot.set_control(old_control);
            }
        }
        slots[slot_index].1.set_control(control);
    }

    /// Rebinds one of the jobs of `device`, such as jumping, to the nearest control that no job
    /// uses.
    ///
    /// `slot_index` is the job's position in the device's list. `direction` is 1 to search forwards
    /// through [`Named::NAMED`], or -1 to search backwards. The search wraps around.
    pub fn cycle(&mut self, device: BoundDevice, slot_index: usize, direction: i8) {
        let mut slots = self.slots(device);
        let (_, slot) = &slots[slot_index];
        let current = slot.control_index() as isize;
        let count = slot.control_count() as isize;

        // Every other control's index, starting next to the current one and wrapping around.
        let mut candidates = (1..count)
            .map(|offset| (current + offset * isize::from(direction)).rem_euclid(count) as usize);
        let is_unused =
            |&control: &usize| slots.iter().all(|(_, slot)| slot.control_index() != control);
        if let Some(control) = candidates.find(is_unused) {
            slots[slot_index].1.set_control(control);
        }
    }

    pub fn restore_defaults(&mut self) {
        *self = Self::new(&self.scheme);
    }

    /// Copies into `self` each binding that changed from `before` to `after`.
    pub(super) fn copy_changes(&mut self, before: &Self, after: &Self) {
        let mut before = before.clone();
        let mut after = after.clone();
        for &device in BoundDevice::VARIANTS {
            // A slot holds the control of one binding. All three lists are in the same order.
            let old_and_new = before.slots(device).into_iter().zip(after.slots(device));
            for ((_, target), ((_, old), (_, new))) in
                self.slots(device).into_iter().zip(old_and_new)
            {
                if old.control_index() != new.control_index() {
                    target.set_control(new.control_index());
                }
            }
        }
    }
}
