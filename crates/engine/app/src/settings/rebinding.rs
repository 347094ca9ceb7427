//! The bindings of any device, by number, for the menus. A control's number is its place in [`Named::NAMED`].

use strum::VariantArray;

use super::bindings::Bindings;
use super::controls::Named;
use crate::words::capitalised;

const WALKING: [&str; 4] = ["Walk left", "Walk right", "Walk back", "Walk forward"];
const DRIVING: [&str; 4] = ["Steer left", "Steer right", "Reverse", "Accelerate"];

#[derive(Debug, Clone, Copy, PartialEq, VariantArray)]
pub enum BoundDevice {
    Controllers,
    Gamepad,
    Keyboard,
}

/// A bit for each control of a device that is down.
pub fn held_controls<C: Named>(is_down: impl Fn(C) -> bool) -> u64 {
    C::NAMED.iter().enumerate().map(|(number, it)| u64::from(is_down(it.1)) << number).sum()
}

/// Where the control of one job is kept.
trait Slot {
    fn number(&self) -> usize;
    fn set(&mut self, number: usize);
    fn choices(&self) -> usize;
    fn control(&self) -> String;
}

impl<C: Named> Slot for C {
    fn number(&self) -> usize {
        C::NAMED.iter().position(|it| it.1 == *self).unwrap_or(0)
    }

    fn set(&mut self, number: usize) {
        *self = C::NAMED[number].1;
    }

    fn choices(&self) -> usize {
        C::NAMED.len()
    }

    fn control(&self) -> String {
        self.label()
    }
}

impl Bindings {
    fn slots(&mut self, device: BoundDevice) -> Vec<(&'static str, &mut dyn Slot)> {
        fn erased<'a, C: Named>(
            all: impl Iterator<Item = (&'static str, &'a mut C)>,
        ) -> Vec<(&'static str, &'a mut dyn Slot)> {
            all.map(|(job, it)| (job, it as &mut dyn Slot)).collect()
        }
        let attack = self.attack_name;
        match device {
            BoundDevice::Controllers => erased(
                self.controllers.slots(attack).chain([("drive", &mut self.controller_drive)]),
            ),
            BoundDevice::Gamepad => {
                erased(self.gamepad.slots(attack).chain([("drive", &mut self.gamepad_drive)]))
            }
            BoundDevice::Keyboard => {
                let keys = WALKING
                    .into_iter()
                    .zip(&mut self.walk_keys)
                    .chain(DRIVING.into_iter().zip(&mut self.drive_keys));
                erased(self.keyboard.slots(attack).chain(keys))
            }
        }
    }

    /// The label of each job, and of its control.
    pub fn listed(&self, device: BoundDevice) -> Vec<(String, String)> {
        let label = |job: &str| capitalised(&job.replace('_', " ")).to_string();
        self.clone().slots(device).into_iter().map(|(job, it)| (label(job), it.control())).collect()
    }

    /// A job that had the control takes this job's old one, so that none is left without.
    pub fn bind(&mut self, device: BoundDevice, job: usize, control: usize) {
        let mut slots = self.slots(device);
        let old = slots[job].1.number();
        slots.iter_mut().filter(|it| it.1.number() == control).for_each(|it| it.1.set(old));
        slots[job].1.set(control);
    }

    /// Gives a job the next control that is free, in either direction.
    pub fn turn(&mut self, device: BoundDevice, job: usize, steps: i8) {
        let mut slots = self.slots(device);
        let (own, choices) = (slots[job].1.number() as isize, slots[job].1.choices() as isize);
        let mut next =
            (1..choices).map(|it| (own + it * isize::from(steps)).rem_euclid(choices) as usize);
        let free = next.find(|&control| slots.iter().all(|it| it.1.number() != control));
        free.into_iter().for_each(|control| slots[job].1.set(control));
    }

    pub fn restore_defaults(&mut self) {
        *self =
            Self::new(self.attack_name, &Vec::from_iter(self.gamepad.own.iter().map(|it| it.0)));
    }

    pub(super) fn take_changes(&mut self, before: &Self, after: &Self) {
        let (mut before, mut after) = (before.clone(), after.clone());
        for &device in BoundDevice::VARIANTS {
            let changes = before.slots(device).into_iter().zip(after.slots(device));
            for ((_, own), ((_, old), (_, new))) in self.slots(device).into_iter().zip(changes) {
                if old.number() != new.number() {
                    own.set(new.number());
                }
            }
        }
    }
}
