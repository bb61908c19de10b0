//! The buses, sends and effects that a bank asks for. The thread that mounts it.

mod built_in;
mod rack;
mod routes;

use belfry_assets::bank::{Amount, Bank, Name, Setting, Stack};
use belfry_assets::{Diagnostic, Diagnostics};

pub use self::built_in::convolution;
use self::built_in::misfit;
pub(crate) use self::built_in::{add_effect, check_parameters};
use self::rack::Rack;
use self::routes::Routes;
use crate::library::{Mount, Origin};
use crate::scenario::settings_for_banks;
use crate::{BankId, BusId, Engine, Error, Gain, Settings};

/// What is wrong, and the name in a file to point at.
type Fault = (Name, Error);

/// What one bank has put in the mix.
#[derive(Default)]
pub(super) struct Wiring {
    rack: Rack,
    routes: Routes,
    modulations: Vec<(BusId, Amount)>,
}

impl Wiring {
    /// Makes the mix what a bank says, as far as it can. What the `old` bank said too is left alone, since the
    /// game may have changed it.
    pub fn follow(&mut self, audio: &Engine, mount: &Mount, old: Option<&Bank>) -> Diagnostics {
        let (bank, mut faults) = (&*mount.bank, Vec::new());
        make_buses(audio, bank, old, &mut faults);
        let plan = self.rack.plan(audio, mount, &mut faults);
        // A slip in a save should not disturb what is playing.
        if old.is_none() || faults.is_empty() {
            // What goes, goes first, so that it neither takes up room nor closes a cycle.
            self.routes.prune(audio, bank);
            self.rack.follow(audio, plan, &mut faults);
            self.routes.follow(audio, bank, &mut faults);
            self.modulate(audio, bank);
            faults.extend(snapshot_faults(audio, bank));
        }
        faults.into_iter().map(|fault| diagnose(bank, fault)).collect()
    }

    fn modulate(&mut self, audio: &Engine, bank: &Bank) {
        let buses = bank.buses.iter();
        let new = buses.filter_map(|bus| Some((find_bus(audio, &bus.name).ok()?, bus.modulation.clone()?)));
        let old = std::mem::replace(&mut self.modulations, new.collect());
        for (bus, _) in old.iter().filter(|old| self.modulations.iter().all(|new| new.0 != old.0)) {
            audio.bus(*bus).modulate(1.0);
        }
        for (bus, amount) in self.modulations.iter().filter(|new| !old.contains(new)) {
            audio.bus(*bus).modulate(amount.clone());
        }
    }

    /// Takes it out of the mix, and gives back to the `others` what it overrode. Its buses stay, since the
    /// game may be using them.
    pub fn remove<'a>(self, audio: &Engine, others: impl Iterator<Item = &'a mut Self>) {
        self.rack.remove(audio);
        self.routes.remove(audio);
        self.modulations.iter().for_each(|&(bus, _)| _ = audio.bus(bus).modulate(1.0));
        for other in others {
            other.routes.take_back(audio, &self.routes);
            for (bus, amount) in &other.modulations {
                if self.modulations.iter().any(|gone| gone.0 == *bus) {
                    audio.bus(*bus).modulate(amount.clone());
                }
            }
        }
    }
}

/// What would stop banks on disk from mounting in this order: a bad effect, send or snapshot. It reads their
/// impulse responses, and needs no device.
pub fn check(banks: &Stack) -> Result<Diagnostics, Error> {
    let (audio, _output) = Engine::offline(Settings { voices: 1, ..settings_for_banks(banks) })?;
    let mut problems = Vec::new();
    for bank in banks.banks() {
        let without_clips = Bank { entries: Vec::new(), ..Bank::clone(bank) };
        let mount = Mount::new(BankId(0), without_clips, Origin::here(), None, &audio.core.loader);
        problems.extend_from_slice(&Wiring::default().follow(&audio, &mount, None));
    }
    Ok(problems.into_iter().collect())
}

fn make_buses(audio: &Engine, bank: &Bank, old: Option<&Bank>, faults: &mut Vec<Fault>) {
    for bus in &bank.buses {
        let parent = || bus.parent.as_ref().map_or(Ok(BusId::MASTER), |parent| find_bus(audio, parent));
        let add = || audio.add_bus(&bus.name.text, parent()?).map_err(|error| (bus.name.clone(), error));
        let before = old.and_then(|old| old.buses.iter().find(|other| other.name == bus.name)?.gain);
        let known = audio.core.hub.desk().bus_named(&bus.name.text);
        match known.map_or_else(add, Ok) {
            Ok(id) if bus.gain != before => _ = audio.bus(id).set_volume(Gain(bus.gain.unwrap_or(1.0))),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
    }
}

/// An effect that is not there yet may be the game's own, but a parameter that an effect lacks is a slip.
fn snapshot_faults(audio: &Engine, bank: &Bank) -> impl Iterator<Item = Fault> {
    bank.snapshots.iter().flat_map(|snapshot| &snapshot.settings).filter_map(|(setting, value)| {
        let Setting::Parameter(effect, name) = setting else { return None };
        let parameters = audio.effect(audio.find_effect(&effect.text).ok()?).parameters();
        misfit(&parameters, name, [*value])
    })
}

fn find_bus(audio: &Engine, name: &Name) -> Result<BusId, Fault> {
    audio.find_bus(&name.text).map_err(|error| (name.clone(), error))
}

fn diagnose(bank: &Bank, (name, error): Fault) -> Diagnostic {
    Diagnostic::error(&bank.source, Some(name.span).filter(|span| !span.is_empty()), error.to_string())
}
