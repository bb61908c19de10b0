//! The names of things that come and go. Any thread.
//!
//! An id is a slot and the slot's generation, so an id of something that has gone names nothing.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id {
    pub index: u32,
    generation: u32,
}

impl Id {
    /// Names nothing, ever.
    pub const NONE: Self = Self { index: u32::MAX, generation: 0 };
    /// The first that a table hands out.
    const FIRST: Self = Self { index: 0, generation: 0 };

    /// A number that no other id has.
    pub fn key(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }
}

/// One playing of a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub(crate) Id);

impl InstanceId {
    /// What a refused play returns.
    pub(crate) const NONE: Self = Self(Id::NONE);
}

/// Something in the world that sounds can play on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EmitterId(pub(crate) Id);

impl EmitterId {
    /// The listener, which can have signals, walk and carry zones like any emitter. What plays on it has no position.
    pub const LISTENER: Self = Self(Id::FIRST);
}

/// A mounted bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BankId(pub(crate) u64);

/// A place with its own ambience.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(pub(crate) u64);

/// A duck in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DuckId(pub(crate) u64);

/// An effect on a bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EffectId(pub(crate) u64);

/// A group of sounds with one volume and one chain of effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BusId {
    pub(crate) slot: u16,
    generation: u16,
}

#[allow(missing_docs, reason = "the names say it all")]
impl BusId {
    pub const MASTER: Self = Self::first_in(0);
    pub const MUSIC: Self = Self::first_in(1);
    pub const SFX: Self = Self::first_in(2);
    pub const UI: Self = Self::first_in(3);
    pub const VOICE: Self = Self::first_in(4);
    pub const AMBIENCE: Self = Self::first_in(5);

    /// The names of the buses that every engine has, in order of id.
    pub(crate) const STANDARD: [&str; 6] = belfry_assets::scenario::STANDARD_BUSES;

    pub(crate) const fn first_in(slot: u16) -> Self {
        Self { slot, generation: 0 }
    }

    pub(crate) fn successor(self) -> Self {
        Self { generation: self.generation.wrapping_add(1), ..self }
    }

    pub(crate) fn standard() -> impl Iterator<Item = (Self, &'static str)> {
        (0..).map(Self::first_in).zip(Self::STANDARD)
    }

    pub(crate) fn is_standard(self) -> bool {
        self.index() < Self::STANDARD.len()
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.slot)
    }
}

/// Values by id. The game's side hands ids out; the control side files values under the same ones.
pub(crate) struct Table<T> {
    slots: Vec<(u32, Option<T>)>,
    free: Vec<u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> Table<T> {
    /// Files `value` under a new id.
    pub fn add(&mut self, value: T) -> Id {
        let index = self.free.pop().unwrap_or(self.slots.len() as u32);
        let generation =
            self.slots.get(index as usize).map_or(0, |(generation, _)| generation.wrapping_add(1));
        let id = Id { index, generation };
        self.insert(id, value);
        id
    }

    /// Undoes [`add`](Self::add), so that the slot can be used again.
    pub fn retire(&mut self, id: Id) {
        if self.remove(id).is_some() {
            self.free.push(id.index);
        }
    }

    /// How many ids have been added and not retired.
    pub fn in_use(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Files `value` under an id from another table.
    pub fn insert(&mut self, id: Id, value: T) {
        if self.slots.len() <= id.index as usize {
            self.slots.resize_with(id.index as usize + 1, || (0, None));
        }
        self.slots[id.index as usize] = (id.generation, Some(value));
    }

    /// Asks for its slot to be brought into the cache.
    #[inline]
    pub fn prefetch(&self, id: Id) {
        self.slots
            .get(id.index as usize)
            .into_iter()
            .for_each(|value| belfry_render::prefetch_bytes(value, size_of_val(value)));
    }

    pub fn remove(&mut self, id: Id) -> Option<T> {
        self.slots.get_mut(id.index as usize).filter(|slot| slot.0 == id.generation)?.1.take()
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        self.slots.get(id.index as usize).filter(|slot| slot.0 == id.generation)?.1.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.slots.get_mut(id.index as usize).filter(|slot| slot.0 == id.generation)?.1.as_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_id_does_not_reach_the_slots_next_tenant() {
        let mut table = Table::default();
        let old = table.add('a');
        table.retire(old);
        let new = table.add('b');
        table.retire(old);
        assert_eq!(new.index, old.index);
        assert_eq!([table.get(old), table.get(new), table.get(Id::NONE)], [None, Some(&'b'), None]);
        assert_eq!(table.in_use(), 1);
    }
}
