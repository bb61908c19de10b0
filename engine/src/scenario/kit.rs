//! Turns the cues for music, dialogue, footsteps and ambience into calls. Caller's thread.

use belfry_assets::bank::Streaming;
use belfry_assets::scenario::{self as cue, Kit, Name, Tenant};

use super::conductor::{Conductor, Named, With};
use crate::{Engine, Footsteps, Gain, Music, Player, Walker, Whereabouts, Zone};

impl<'a> Conductor<'a> {
    pub fn kit(&mut self, audio: &Engine, cue: &'a Kit) -> Option<()> {
        let performance = self.performance;
        let playable = |sound: &Name| performance.playable(sound, Streaming::Off);
        match cue {
            Kit::Music { set, state, intensity, fade, sync, from } => {
                let music = (audio.music().with(*fade, Music::over).with(*sync, Music::sync))
                    .with(*from, Music::starting_from)
                    .with(*intensity, Music::set_intensity);
                match (set, state) {
                    (Some(set), Some(state)) => music.play(&set.value, &state.value),
                    (Some(set), None) => music.use_set(&set.value),
                    (None, Some(state)) => music.set_state(&state.value),
                    (None, None) => music,
                };
            }
            Kit::StopMusic(fade) => audio.music().with(*fade, Music::over).stop(),
            Kit::Stinger(name, sync) => _ = audio.music().with(*sync, Music::sync).stinger(&name.value),
            Kit::DialogueDuck(duck) => audio.set_dialogue_duck(self.duck(duck)),
            Kit::Walker { emitter, sound, amplitude, stride } => {
                let walker = Walker::default()
                    .with(sound.as_ref().and_then(playable), Walker::sound)
                    .with(amplitude.map(Gain), Walker::gain)
                    .with(*stride, Walker::stride);
                audio.emitter(self.emitter(emitter)).walk(walker);
            }
            Kit::StopWalking(emitter) => _ = audio.emitter(self.emitter(emitter)).stop_walking(),
            Kit::Step(emitter, None) => _ = audio.emitter(self.emitter(emitter)).step(),
            Kit::Step(emitter, Some(fall)) => _ = audio.emitter(self.emitter(emitter)).land(*fall),
            Kit::Body(emitter, owner) => {
                _ = audio.emitter(self.emitter(emitter)).set_player(owner.map(player))
            }
            Kit::Footwear(wearer, footwear) => {
                audio.footsteps().set_footwear(player(*wearer), footwear.as_ref().map(|name| &*name.value));
            }
            Kit::Footsteps { every_player, silenced } => {
                audio
                    .footsteps()
                    .with(*every_player, Footsteps::every_player)
                    .with(*silenced, Footsteps::set_silenced);
            }
            Kit::Base(Some(bed)) => _ = audio.ambience().set_base(playable(bed)?),
            Kit::Base(None) => _ = audio.ambience().clear_base(),
            Kit::Everywhere(bed, true) => _ = audio.ambience().play(playable(bed)?),
            Kit::Everywhere(bed, false) => _ = audio.ambience().stop(playable(bed)?),
            Kit::Zone { tenant, name, place, extent, edge, amplitude } => {
                let zone = match tenant {
                    Tenant::Bed(sound) => Zone::new(playable(sound)?, *extent),
                    Tenant::Snapshot(snapshot) => Zone::snapshot(&snapshot.value, *extent),
                };
                let zone = zone.with(*edge, Zone::edge).with(amplitude.map(Gain), Zone::gain).with(
                    place.as_ref().map(|place| self.place(place)),
                    |zone, place| match place {
                        Whereabouts::At(position) => zone.at(position),
                        Whereabouts::On(emitter) => zone.on(emitter),
                    },
                );
                self.name(name, Named::Zone(audio.ambience().add_zone(zone)));
            }
        }
        Some(())
    }
}

fn player(player: cue::Player) -> Player {
    match player {
        cue::Player::Local => Player::Local,
        cue::Player::Remote(peer) => Player::Remote(peer),
    }
}
