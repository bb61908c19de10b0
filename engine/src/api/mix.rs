//! The player's say in the mix, kept apart from the designer's levels.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::control::{BusCall, Call, Desk, Factor};
use crate::units::Checked;
use crate::{Bus, BusId, Engine, Event, Gain};

/// What a player has set on an options screen. Save it with any serde format.
///
/// Buses go by name, and a setting for one that does not exist waits until it does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    /// Each slider that has been moved, as a gain.
    pub sliders: BTreeMap<String, f32>,
    /// The buses that are muted.
    pub muted: BTreeSet<String>,
}

pub(crate) struct Mix {
    preferences: Preferences,
    /// The bus whose slider each bus follows.
    leaders: BTreeMap<BusId, BusId>,
}

impl Default for Mix {
    fn default() -> Self {
        Self { preferences: Preferences::default(), leaders: [(BusId::AMBIENCE, BusId::SFX)].into() }
    }
}

/// Sends each bus whose slider has changed its new gain.
pub(super) fn apply(desk: &mut Desk, at: Option<u64>, over: u64) {
    (0..desk.report.buses.len()).for_each(|index| apply_to(index, desk, at, over));
}

/// The same for the bus at one place in the report.
pub(super) fn apply_to(index: usize, desk: &mut Desk, at: Option<u64>, over: u64) {
    let (Mix { preferences, leaders }, buses) = (&desk.mix, &desk.report.buses);
    let own = |name: &str| {
        let slider = preferences.sliders.get(name).and_then(|&slider| Gain(slider).checked().ok());
        if preferences.muted.contains(name) { 0.0 } else { slider.unwrap_or(1.0) }
    };
    let id = buses[index].id;
    let leader = leaders.get(&id).filter(|&&leader| leader != id);
    let leader = leader.and_then(|&leader| buses.iter().find(|bus| bus.id == leader));
    let gain = Gain(own(&buses[index].name) * leader.map_or(1.0, |leader| own(&leader.name)));
    if std::mem::replace(&mut desk.report.buses[index].slider, gain) != gain {
        desk.push((at, Call::Bus(id, BusCall::Gain(Factor::Slider, gain.0.into()), over)));
    }
}

impl Engine {
    /// The player's sliders and mutes, to save.
    pub fn preferences(&self) -> Preferences {
        self.core.hub.desk().mix.preferences.clone()
    }

    /// Puts back what [`preferences`](Self::preferences) gave.
    pub fn set_preferences(&self, preferences: Preferences) {
        let mut desk = self.core.hub.desk();
        desk.mix.preferences = preferences;
        apply(&mut desk, self.stamp(), 0);
    }
}

impl Bus<'_> {
    /// Sets the player's slider, which multiplies the volume.
    pub fn set_slider(self, gain: impl Into<Gain>) -> Self {
        match gain.into().checked() {
            Ok(gain) => self.prefer(|mix, name| _ = mix.preferences.sliders.insert(name, gain)),
            Err(setting) => {
                self.engine.core.hub.desk().tell(Event::BadValue { setting });
                self
            }
        }
    }

    /// Silences it, or undoes that, and leaves its slider where it is.
    pub fn set_muted(self, muted: bool) -> Self {
        self.prefer(|Mix { preferences, .. }, name| {
            _ = if muted { preferences.muted.insert(name) } else { preferences.muted.remove(&name) };
        })
    }

    /// Makes another bus's slider and mute count for this one too. At first, `ambience` follows `sfx`.
    pub fn follow_slider(self, leader: Option<BusId>) -> Self {
        self.prefer(|mix, _| {
            mix.leaders.remove(&self.id);
            mix.leaders.extend(leader.map(|leader| (self.id, leader)));
        })
    }

    fn prefer(self, change: impl FnOnce(&mut Mix, String)) -> Self {
        let mut desk = self.engine.core.hub.desk();
        if let Some(name) =
            desk.report.buses.iter().find(|bus| bus.id == self.id).map(|bus| bus.name.to_string())
        {
            change(&mut desk.mix, name);
            apply(&mut desk, self.engine.stamp(), self.over);
        }
        self
    }
}
