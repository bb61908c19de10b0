//! Mounting, reloading and unmounting banks. These calls read files, so keep them out of a game's frame.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use belfry_assets::Diagnostics;

use super::stage::Staged;
use super::wiring::Wiring;
use crate::control::{Call, lock};
use crate::library::{Library, Mount, Origin};
use crate::{Archive, BankId, Definitions, Engine, Error, Event};

/// What the game's side keeps about its banks.
#[derive(Default)]
pub(super) struct Shelf {
    pub staged: BTreeMap<BankId, Staged>,
    wirings: BTreeMap<BankId, Wiring>,
    #[cfg(feature = "watch")]
    watcher: Option<crate::library::Watcher>,
}

impl Shelf {
    fn unwire(&mut self, audio: &Engine, id: BankId) {
        if let Some(wiring) = self.wirings.remove(&id) {
            wiring.remove(audio, self.wirings.values_mut());
        }
    }
}

impl Engine {
    /// Reads a bank and puts it on top of the others, so that its sounds override theirs. Its clips load in
    /// the background; a sound that is played before then starts when they have. Warnings come as events.
    ///
    /// `"stock"` is the built-in library, whose clips are synthesised when they are first played.
    pub fn mount(&self, path: impl AsRef<Path>) -> Result<BankId, Error> {
        self.mount_path(path.as_ref()).inspect(|&id| self.warn_of(&[id]))
    }

    /// [Mounts](Self::mount) banks in order and judges them together, so that one may use the sounds of a later
    /// one without a warning. If one is broken, none stays.
    pub fn mount_all(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Vec<BankId>, Error> {
        let mut ids = Vec::new();
        for path in paths {
            let mounted = self.mount_path(path.as_ref());
            ids.push(mounted.inspect_err(|_| ids.iter().rev().for_each(|&id| self.unmount(id)))?);
        }
        self.warn_of(&ids);
        Ok(ids)
    }

    /// As [`mount`](Self::mount), from a game's own archive.
    pub fn mount_from(&self, archive: Arc<dyn Archive>, path: impl AsRef<Path>) -> Result<BankId, Error> {
        self.mount_file(Origin::Archive(archive), path.as_ref()).inspect(|&id| self.warn_of(&[id]))
    }

    fn mount_path(&self, path: &Path) -> Result<BankId, Error> {
        self.mount_file(Origin::of(path)?, path)
    }

    fn mount_file(&self, origin: Origin, path: &Path) -> Result<BankId, Error> {
        let (bank, id) = (origin.read(path)?, BankId(self.core.hub.desk().next_serial()));
        self.install(&mut lock(&self.core.shelf), Mount::new(id, bank, origin, None, &self.core.loader))
    }

    /// Mounts sounds that were written in code, as one bank.
    pub fn define(&self, mut definitions: Definitions) -> Result<BankId, Error> {
        definitions.bank = definitions.bank.checked().map_err(Error::Bank)?;
        let id = BankId(self.core.hub.desk().next_serial());
        self.install(&mut lock(&self.core.shelf), Mount::defined(id, definitions, &self.core.loader))
            .inspect(|&id| self.warn_of(&[id]))
    }

    /// Takes a bank away. Its sounds fade out, unless an earlier bank has them too.
    pub fn unmount(&self, id: BankId) {
        let mut shelf = lock(&self.core.shelf);
        shelf.staged.remove(&id).into_iter().for_each(|staged| staged.strike(self));
        shelf.unwire(self, id);
        self.publish(self.library().with(id, None));
    }

    /// Reads a bank again, and any of its clips that have been saved since they were loaded. Running loops
    /// carry on with the changes. If the bank is broken the old one stays, and so does a clip that is.
    pub fn reload(&self, id: BankId) -> Result<(), Error> {
        let (mut shelf, library) = (lock(&self.core.shelf), self.library());
        let old = library.position(id).map(|index| &library.mounts[index]);
        let Some(old) = old.filter(|old| old.is_file) else { return Ok(()) };
        let bank = old.origin.read(old.bank.source.path())?;
        let mount = Mount::new(id, bank, old.origin.clone(), Some(old), &self.core.loader);
        let changed = mount.differs_from(old);
        if changed {
            self.install(&mut shelf, mount)?;
            self.warn_of(&[id]);
            self.core.hub.desk().tell(Event::Reloaded(id));
        } else {
            // It still knows better when its files were saved.
            self.publish(library.with(id, Some(Arc::new(mount))));
        }
        Ok(())
    }

    /// From now on, [reloads](Self::reload) every bank on disk when it or one of its files is saved.
    /// [`Event::Reloaded`] or [`Event::Failed`] says how that went.
    #[cfg(feature = "watch")]
    pub fn watch_banks(&self) -> Result<(), Error> {
        let (core, failures) = (Arc::downgrade(&self.core), std::sync::Mutex::new(BTreeMap::new()));
        let watcher = crate::library::Watcher::new(move || {
            let Some(engine) = core.upgrade().map(Self::over) else { return };
            for id in engine.library().mounts.iter().map(|mount| mount.id) {
                // A bank that stays broken is not complained of again for each save beside it.
                let error = engine.reload(id).err();
                let message = error.as_ref().map(Error::to_string);
                let is_news = lock(&failures).insert(id, message.clone()) != Some(message);
                error
                    .filter(|_| is_news)
                    .into_iter()
                    .for_each(|error| engine.core.hub.desk().tell(Event::Failed(error)));
            }
            engine.core.hub.wake();
        })?;
        let mut shelf = lock(&self.core.shelf);
        shelf.watcher = Some(watcher);
        self.cover(&mut shelf)
    }

    #[cfg(feature = "watch")]
    fn cover(&self, shelf: &mut Shelf) -> Result<(), Error> {
        let directories = || self.library().mounts.iter().flat_map(|mount| mount.directories()).collect();
        shelf.watcher.as_mut().map_or(Ok(()), |watcher| watcher.cover(directories()))
    }

    pub(crate) fn library(&self) -> Arc<Library> {
        self.core.hub.desk().library.clone()
    }

    fn publish(&self, library: Library) {
        let (library, mut desk) = (Arc::new(library), self.core.hub.desk());
        desk.push((None, Call::Library(library.clone())));
        let old = std::mem::replace(&mut desk.library, library);
        // Freeing a bank takes too long to hold the desk for.
        drop(desk);
        drop(old);
    }

    /// A later bank, or the game, may yet supply what these banks lack, so it is never more than a warning.
    fn warn_of(&self, ids: &[BankId]) {
        let library = self.library();
        let between = library.stack.problems();
        for Mount { bank, .. } in library.mounts.iter().map(Arc::as_ref).filter(|it| ids.contains(&it.id)) {
            let own = between.iter().filter(|problem| problem.source.path() == bank.source.path());
            let problems: Diagnostics = bank.problems.iter().chain(own).cloned().collect();
            self.core.hub.warn(problems.spelled_out());
        }
    }

    fn install(&self, shelf: &mut Shelf, mount: Mount) -> Result<BankId, Error> {
        let (before, id, bank) = (self.library(), mount.id, mount.bank.clone());
        let old = before.position(id).map(|index| &*before.mounts[index].bank);
        let wiring = shelf.wirings.entry(id).or_default();
        let problems = wiring.follow(self, &mount, old);
        if problems.has_errors() {
            match before.position(id) {
                Some(index) => _ = wiring.follow(self, &before.mounts[index], Some(&bank)),
                None => shelf.unwire(self, id),
            }
            return Err(Error::Bank(problems));
        }
        self.publish(before.with(id, Some(Arc::new(mount))));

        if old.is_none_or(|old| old.stage != bank.stage || old.footsteps != bank.footsteps) {
            let staged = Staged::new(self, &bank, shelf.staged.remove(&id));
            shelf.staged.insert(id, staged);
        }
        #[cfg(feature = "watch")]
        self.core.hub.warn(self.cover(shelf).err());
        Ok(id)
    }
}
