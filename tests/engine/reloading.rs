//! Saving a bank or a clip while it plays.

use crate::prelude::*;

const BANK: &str = "[sound]
    hiss = { file = 'noise 700ms', loop = true }
    hum = { file = '0.5 10ms', loop = true }";

#[test]
fn a_running_loop_carries_on_in_place_with_the_change() {
    for stream in [false, true] {
        let bank = |gain| {
            format!("sound.hiss = {{ file = 'noise 700ms', loop = true, gain = {gain}, stream = {stream} }}")
        };
        let mut studio = Studio::new(&bank(1.0));
        let id = studio.play(studio.get("hiss"));
        let mut output = studio.render(SECOND);
        studio.folder.write(&bank(0.5));
        studio.reload(studio.bank).unwrap();
        output.extend(studio.render(SECOND));

        let clip = noise(1, 33_600);
        let gains: Vec<f32> = (0..2 * SECOND)
            .filter(|frame| clip[frame % 33_600].abs() > 0.05)
            .map(|frame| output[frame] / clip[frame % 33_600])
            .collect();
        assert_eq!((gains[0], gains[gains.len() - 1]), (1.0, 0.5));
        assert!(largest_step(&gains) < 0.01);
        assert_eq!((studio.instance(id).state(), studio.report().voices), (State::Playing, 1));
    }
}

#[test]
fn a_stream_that_has_played_for_long_leaves_no_gap() {
    let bank =
        |gain| format!("sound.hum = {{ file = '0.5 700ms', loop = true, gain = {gain}, stream = true }}");
    let mut studio = Studio::new(&bank(1.0));
    studio.play(studio.get("hum"));
    studio.after(60.0);
    studio.folder.write(&bank(0.5));
    studio.reload(studio.bank).unwrap();
    assert!(studio.render(SECOND).iter().all(|&sample| sample > 0.24));
    assert_eq!(studio.after(0.1), 0.25);
}

#[test]
fn a_loop_that_a_rule_started_keeps_its_place() {
    let bank = |gain| {
        format!("sound.hiss = {{ file = 'noise 700ms', loop = true, gain = {gain}, when.y = 1, fade = 0.1 }}")
    };
    let [untouched, reloaded] = [&[][..], &[0.25, 0.5]].map(|gains| {
        let mut studio = Studio::new(&bank(1.0));
        studio.play(studio.get("hiss"));
        studio.at(Frame(12_345)).world().set("y", 1.0);
        for save in 0..2 {
            studio.after(1.0);
            gains.get(save).into_iter().for_each(|&gain| studio.folder.write(&bank(gain)));
            studio.reload(studio.bank).unwrap();
        }
        studio.after(0.1);
        studio.render(SECOND)
    });
    let doubled: Vec<f32> = reloaded.iter().map(|sample| 2.0 * sample).collect();
    assert!(peak(&untouched) > 0.2 && difference(&doubled, &untouched) < 1e-6);
}

#[test]
fn what_has_not_changed_is_not_touched() {
    let mut studio = Studio::new(BANK);
    studio.play(studio.get("hiss"));
    let before = studio.render(10_000);
    studio.folder.write(&format!("# A comment\n{}", BANK.replace("0.5 10ms", "0.25 10ms")));
    studio.reload(studio.bank).unwrap();
    assert_eq!([before, studio.render(10_000)].concat(), noise(1, 33_600)[..20_000]);
    assert_eq!(studio.starts(), [0]);
}

#[test]
fn a_broken_save_keeps_what_was_there_and_says_why() {
    let mut studio = Studio::new(BANK);
    studio.play(studio.get("hum"));
    studio.after(0.1);
    studio.folder.write("sound.hum = { file = ");
    assert!(studio.reload(studio.bank).unwrap_err().to_string().contains("test.bank.toml:2"));
    assert_eq!(studio.after(0.1), 0.5);

    studio.folder.write(BANK);
    std::fs::write(studio.folder.path("0.5 10ms"), "").unwrap();
    studio.reload(studio.bank).unwrap();
    assert_eq!(studio.after(0.1), 0.5);
    let failures =
        studio.events(|event| if let Event::Failed(error) = event { Some(error.to_string()) } else { None });
    assert!(failures.len() == 1 && failures[0].contains("0.5 10ms"), "{failures:?}");

    studio.folder.save("0.5 10ms", &[0.25; 99]);
    studio.reload(studio.bank).unwrap();
    assert_eq!(studio.after(0.1), 0.25);
}

#[test]
fn saves_are_noticed_without_a_call() {
    let (mut host, folder) = (Host::default(), Folder::new(BANK));
    host.audio.mount(folder.bank()).unwrap();
    host.audio.watch_banks().unwrap();
    host.audio.play(host.audio.sound("hum").unwrap());
    let mut hears = |level: f32| {
        wait_until(&format!("{level} is heard"), || {
            host.render(256);
            host.heard().last() == Some(&level)
        });
    };
    hears(0.5);
    folder.save("0.5 10ms", &[0.25; 99]);
    hears(0.25);
    // As an editor saves: beside the file, and then over it.
    std::fs::write(
        folder.path("new"),
        format!("format = 'belfry/bank@1'\n{BANK}").replace("10ms', ", "10ms', gain = 3, "),
    )
    .unwrap();
    std::fs::rename(folder.path("new"), folder.bank()).unwrap();
    hears(0.75);

    folder.write("nonsense");
    wait_until("the failure is told", || {
        host.audio.update().iter().any(|event| matches!(event, Event::Failed(_)))
    });
}
