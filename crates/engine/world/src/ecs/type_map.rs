//! A map that holds at most one value of each type.

use std::any::{Any, TypeId};

#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Box<dyn Any + Send + Sync>)>);

impl TypeMap {
    pub fn get<T: Any>(&self) -> Option<&T> {
        let (_, value) = &self.0[self.index::<T>()?];
        value.downcast_ref()
    }

    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        let index = self.index::<T>()?;
        let (_, value) = &mut self.0[index];
        value.downcast_mut()
    }

    pub fn get_or_default<T: Any + Send + Sync + Default>(&mut self) -> &mut T {
        if self.index::<T>().is_none() {
            self.0.push((TypeId::of::<T>(), Box::<T>::default()));
        }
        self.get_mut().expect("it was just added")
    }

    /// The position of the entry that holds the `T`, if there is one.
    fn index<T: Any>(&self) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == TypeId::of::<T>())
    }
}
