//! Listing devices, and choosing one.

use std::fs;

use belfry::{Engine, Error, Event, Layout, Settings};
use belfry_tests::measure::peak;
use belfry_tests::rig::wait_until;

use super::rig::{home, isolated};
use super::server::{STEREO, SURROUND, Server};
use super::sine;

fn named(device: &str) -> Settings {
    Settings { device: Some(device.into()), ..Settings::default() }
}

#[test]
fn devices_are_listed() {
    isolated(|| {
        assert!(belfry::devices().is_empty());
        let _server = Server::start(&[STEREO, SURROUND]);
        let devices = belfry::devices();
        let listed: Vec<_> = devices
            .iter()
            .map(|d| (&*d.name, &*d.id, d.host, d.is_default, d.sample_rate, d.channels))
            .collect();
        let stereo = ("stereo-speakers", "pulseaudio:stereo", "PulseAudio", true, 48_000, 2);
        let surround = ("surround-speakers", "pulseaudio:surround", "PulseAudio", false, 44_100, 8);
        assert_eq!(listed, [stereo, surround]);
    });
}

#[test]
fn a_device_is_chosen_by_name_or_id() {
    isolated(|| {
        let server = Server::start(&[STEREO, SURROUND]);
        let (stereo, surround) = (server.record(STEREO), server.record(SURROUND));
        for name in ["Surround-Speakers", "pulseaudio:surround", "surround"] {
            let settings =
                Settings { layout: Layout::Surround71, sample_rate: 44_100, buffer: 2_048, ..named(name) };
            let audio = Engine::open_with(settings).unwrap();
            let device = audio.device().unwrap();
            assert_eq!(device.id, "pulseaudio:surround");
            assert_eq!((device.sample_rate, device.channels, device.buffer), (44_100, 8, 2_048));
            sine::play(&audio);
            wait_until("it sounds", || peak(&surround.left()) > 0.1);
        }
        assert_eq!(peak(&stereo.left()), 0.0);
    });
}

#[test]
fn an_unknown_name_is_refused_with_the_choices() {
    isolated(|| {
        let refusal = |name| Engine::open_with(named(name)).err().unwrap().to_string();
        assert_eq!(refusal("null"), r#"there is no output device named "null"; there are none at all"#);
        let _server = Server::start(&[STEREO]);
        assert_eq!(
            refusal("tv"),
            r#"there is no output device named "tv"; choose from "stereo-speakers" (pulseaudio:stereo)"#
        );
        assert!(matches!(
            Engine::open_with(Settings { buffer: 0, ..Settings::default() }),
            Err(Error::Invalid(_))
        ));
    });
}

#[test]
fn a_default_that_leads_to_alsas_null_is_not_a_device() {
    isolated(|| {
        fs::write(home().join("alsa.conf"), "pcm.default { type null }").unwrap();
        let audio = Engine::open().unwrap();
        assert_eq!(audio.device(), None);
        let events = audio.update();
        assert!(matches!(&events[..], [Event::DeviceLost { why }] if why.contains("discards")), "{events:?}");
        assert!(audio.now().0 < 24_000, "time has raced to {:?}", audio.now());
    });
}
