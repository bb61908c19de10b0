//! The engine with its own threads, and the test in the place of a host's callback.

use std::sync::atomic::Ordering;

use crate::prelude::*;

#[test]
fn a_play_is_heard_with_no_further_call() {
    let (mut host, samples) = (Host::default(), noise(1, 2_000));
    let clip = host.audio.load_in_background(wav(RATE, &samples));
    let id = host.audio.play(&clip);
    host.wait_for_voices(1);
    host.render_unseen(3_000);
    assert_eq!(host.heard()[..2_000], samples);
    wait_until("it has ended", || !host.audio.instance(id).is_playing());
    assert!(matches!(&host.audio.update()[0], Event::Loaded(loaded) if *loaded == clip));
}

#[test]
fn starts_stops_and_joins_are_exact_in_real_time() {
    let (mut host, samples) = (Host::default(), noise(1, 20_000));
    let first =
        host.audio.at(Frame(7_001)).play(host.audio.load_samples(RATE, 1, &samples[..9_000]).unwrap());
    let second = host.audio.play(host.audio.load_samples(RATE, 1, &samples[9_000..]).unwrap().after(first));
    host.audio.at(Frame(25_003)).instance(second).stop();
    host.render(28_000);
    assert!(difference(&host.heard()[7_001..=25_003], &samples[..=18_002]) < 1e-7);
    assert!(host.heard()[25_004] != samples[18_003]);
    assert_eq!(peak(&host.heard()[..7_001]) + peak(&host.heard()[25_003 + DECLICK..]), 0.0);
}

#[test]
fn a_stop_lands_after_a_flood_of_calls_to_a_stalled_renderer() {
    let mut host = Host::default();
    let id = host.audio.play(host.audio.load_samples(RATE, 1, &[0.5; 100]).unwrap().looping());
    host.render(1_000);
    for call in 0..300_000 {
        host.audio.instance(id).set_gain(Gain(0.5 + call as f32 / 1e6));
        if call % 1_000 == 0 {
            host.audio.update();
        }
    }
    host.audio.instance(id).stop();
    host.render(4_000);
    assert_eq!((host.heard()[900], peak(&host.heard()[3_000..])), (0.5, 0.0));
    assert!(largest_step(host.heard()) < 0.01);
    assert_eq!((host.audio.report().instances, host.audio.report().voices), (0, 0));
}

#[test]
fn after_a_flood_of_plays_and_a_stop_the_callback_has_nothing_to_do() {
    let (mut host, (tell, blocks)) = (Host::default(), std::sync::mpsc::channel());
    let probe = belfry_tests::effects::Custom(move |_: effects::Block| tell.send(()).unwrap());
    host.audio.bus(BusId::MASTER).add_effect(probe).unwrap();
    let play = host.constant(1e-3);
    (0..10_000).for_each(|_| _ = host.audio.play(play.clone()));
    host.render(1_000);
    host.audio.bus(BusId::SFX).stop();
    host.render(SECOND / 4);
    assert!(blocks.try_iter().count() > 0);
    host.render(SECOND / 4);
    let report = host.audio.report();
    assert_eq!(
        (blocks.try_iter().count(), report.instances, report.voices + report.virtual_voices),
        (0, 0, 0)
    );
}

#[test]
fn a_hosts_buffer_is_overwritten_in_silence_in_sound_and_after_the_engine() {
    for layout in Layout::ALL.into_iter().chain([Layout::Headphones]) {
        let (audio, mut renderer) = Engine::split(Settings { layout, ..Settings::default() }).unwrap();
        let mut loudest = || {
            // It ends with part of a frame.
            let mut buffer = vec![f32::NAN; 777 * layout.channels() + 1];
            renderer.render(&mut buffer);
            peak(&buffer)
        };
        assert_eq!(loudest(), 0.0);
        audio.play(audio.load_samples(RATE, 1, &[0.5]).unwrap().looping());
        wait_until("it has a voice", || audio.report().voices == 1);
        assert!((0.1..=0.5).contains(&loudest()));
        drop(audio);
        assert!(loudest() <= 0.5 && loudest() == 0.0);
    }
}

#[test]
fn a_stalled_disk_fades_counts_an_underrun_and_comes_back_in_place() {
    let (mut host, disk, samples) = (Host::default(), Disk::default(), sine(100.3, RATE, 8 * SECOND));
    host.audio.play(host.audio.stream(disk.file(&samples)).unwrap());
    host.wait_for_voices(1);
    let stall = disk.gate.write();
    while host.audio.report().underruns == 0 {
        assert!(host.output.len() < 4 * SECOND);
        host.render(256);
    }
    let dry = host.output.len();
    host.render(SECOND / 2);
    assert_eq!(peak(&host.output[dry + 512..]), 0.0);

    drop(stall);
    wait_until("the stream is back", || {
        host.render(256);
        peak(&host.output[dry + 512..]) > 0.0
    });
    host.render(1_000);
    let end = host.heard().len();
    assert_eq!(host.heard()[end - 500..], samples[end - 500..end]);
    assert!(largest_step(host.heard()) < 3.0 * largest_step(&samples));
}

#[test]
fn a_crossfade_holds_the_old_sound_until_the_stream_is_ready() {
    let (mut host, disk) = (Host::default(), Disk::default());
    let old = host.audio.play(host.audio.load_samples(RATE, 1, &[0.5; 100]).unwrap().looping());
    let new = host.audio.stream(disk.file(&[-0.5; SECOND])).unwrap();
    host.wait_for_voices(1);
    let stall = disk.gate.write();
    host.audio.play(new.replacing(old, ms(20)));
    host.render(SECOND / 4);
    assert!(host.heard()[DECLICK..].iter().all(|&sample| sample == 0.5));

    drop(stall);
    host.wait_for_voices(2);
    host.render(2_000);
    assert_eq!((host.heard().last(), host.audio.instance(old).state()), (Some(&-0.5), State::Ended));
}

#[test]
fn a_disk_that_fails_mid_stream_ends_the_sound_softly_and_says_so() {
    let (mut rig, disk, samples) = (Rig::mono(), Disk::default(), sine(100.3, RATE, 8 * SECOND));
    let id = rig.play(rig.stream(disk.file(&samples)).unwrap());
    let mut output = rig.render(1_000);
    disk.broken.store(true, Ordering::Relaxed);
    output.extend(rig.render(3 * SECOND));
    assert!(largest_step(&output) < 3.0 * largest_step(&samples));
    let events = rig.update();
    assert_eq!(endings(&events), [(id, Ending::Failed)]);
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Failed(error) if error.to_string().contains("slow.wav")))
    );
}

#[test]
fn calls_from_eight_threads_all_land() {
    let mut host = Host::default();
    let clip = host.audio.load_samples(RATE, 1, &[1.0 / 1_024.0; 100]).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let ids: Vec<_> = (0..100).map(|_| host.audio.play(clip.looping())).collect();
                ids[50..].iter().for_each(|&id| host.audio.instance(id).stop());
            });
        }
    });
    host.render(4_000);
    assert_eq!(host.heard().last(), Some(&(400.0 / 1_024.0)));
}

#[test]
fn a_timed_stop_of_a_bus_spares_what_starts_just_after() {
    let mut host = Host::default();
    host.audio.play(host.constant(0.5));
    host.audio.at(Frame(10_000)).bus(BusId::SFX).stop();
    host.audio.at(Frame(12_000)).play(host.constant(0.25));
    host.render(14_000);
    assert_eq!([10_000, 10_000 + DECLICK, 13_000].map(|frame| host.heard()[frame]), [0.5, 0.0, 0.25]);
}

#[test]
fn a_timed_stop_leaves_an_earlier_fade_alone() {
    for (start, over, level) in [(6_000, 200, 0.193), (9_000, 80, 0.122)] {
        let mut host = Host::default();
        let id = host.audio.play(host.constant(0.5));
        host.audio.at(Frame(start)).instance(id).stop_over(ms(over));
        host.audio.at(Frame(12_000)).instance(id).stop();
        host.render(14_000);
        assert_near!(host.heard()[11_900], level, 1e-3);
        assert_eq!(peak(&host.heard()[12_500..]), 0.0);
    }
}

#[test]
fn a_streamed_join_on_the_edge_of_a_block_is_seamless() {
    let (mut host, samples, cut) = (Host::default(), sine(100.0, RATE, SECOND), 256 * 39);
    let first = host.audio.play(host.audio.load_samples(RATE, 1, &samples[..cut]).unwrap());
    host.audio.play(host.audio.stream(wav(RATE, &samples[cut..])).unwrap().after(first));
    host.wait_for_voices(1);
    host.render(7_000);
    host.wait_for_voices(2);
    host.render(9_000);
    assert!(difference(&host.heard()[..15_000], &samples[..15_000]) < 1e-6);
}

#[test]
fn a_reader_that_panics_fails_its_load() {
    let (host, open) =
        (Host::default(), || -> std::io::Result<std::io::Empty> { panic!("a broken archive") });
    let error = host.audio.load_in_background(AudioFile::opened_by("pack/a.ogg", open)).wait().unwrap_err();
    assert_eq!(error.to_string(), "pack/a.ogg: its reader panicked");
}

#[test]
fn what_is_heard_is_behind_by_the_outputs_latency() {
    let (audio, mut renderer) = Engine::split(Settings::default()).unwrap();
    renderer.set_output_latency(ms(9_000));
    renderer.render(&mut [0.0; 2_048]);
    assert_eq!((audio.heard(), audio.now()), (Frame(0), Frame(1_024)));

    let (audio, mut renderer) = Engine::split(Settings::default()).unwrap();
    renderer.render(&mut [0.0; 2_048]);
    wait_until("all of it has been heard", || audio.heard() == Frame(1_024 - renderer.latency() as u64));
}
