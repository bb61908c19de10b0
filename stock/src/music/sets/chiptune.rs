//! Pulse waves, a triangle and noise, in C major. The action is in A minor. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "chiptune",
    tags: &["chiptune", "8-bit", "retro", "arcade", "pixel", "console"],
    tonic: 60,
    scale: MAJOR,
    room: ("room", 0.2),
    looseness: 0.0,
    menu: Piece {
        about: "A title screen: a square wave sings over rippling arpeggios.",
        chords: "1 5 6 4  1 5 4 5  4 1 6 2  1 5 4 1",
        motif: "1 - 3 5 8 - - 5 | 7 - 5 - 2 - - .",
        tune: "M | 6 - 8 - 6 5 3 - | 4 - - . |
               M | 4 5 6 - 8 - 6 - | 9 - - . |
               M+3 | W+5 |
               M | 6 - 4 - 5 - 2 - | 1 - - .",
        stems: &[&[
            tune(square).up(1).db(-2.0).echoing(),
            figure(thin_pulse, "1 3 5 8 5 3 1 3 5 8 5 3 1 3 5 8").db(-1.0).pan(-0.4),
            bass(chip_bass, "1 - . 1 5 - 8 5").db(1.0),
            beat(chip_noise, "5''? . 5''? . 1 - 5''? . 5''? . 5''? . 1 - 5''? 5''?", -12.0)
                .pan(0.3)
                .during(".xxx"),
            beat(chip_kick, "x..xx...", -3.0).during(".xxx"),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "An overworld march for pulse waves. Noise drums join, then a second voice.",
        bpm: 125,
        chords: "1 4 5 1  1 4 2 5  2 5 6 3  1 4 5 1",
        motif: "5 - - 3 5 - 8 - 7 - 8 - 5 - - - | 6 - 4 6 8 - - .",
        tune: "M | 7 - 5 7 9 - 7 - | 8 - 5 . |
               M | 4 - 6 - 9 - 8 - | 7 - - . |
               M+1 | W+5 |
               M | 5 4 3 2 5, - 2 - | 1 - - .",
        stems: &[
            &[
                tune(quarter_pulse).up(1).db(-2.0).pan(0.1).echoing(),
                bass(chip_bass, "1 . 8 . 5 . 8 5").db(1.0),
                chords(square, ". 35 . 35 . 35 . 35").db(-3.0),
            ],
            &[
                beat(chip_kick, "x...x..o", 0.0),
                beat(chip_noise, ". . 1 . . . 1 . | % | % | . . 1 . 1 1? 5, 5,", -6.0).pan(-0.2),
                beat(chip_noise, "xoxoxoxoxoxoxoxo", -16.0).up(3).pan(0.5),
            ],
            &[
                figure(thin_pulse, "1 5 8 3' 1 5 8 3' 1 5 8 3' 5' 3' 8 5").pan(-0.5),
                figure(square, "3 - - 5 | 8 - 5 3").pan(0.5),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A boss fight in a minor key. Noise drums join, then whirling arpeggios.",
        bpm: 160,
        chords: "6 4 5 3  6 4 2 3#  1 6 2 4  4 5 3# 3#  6 4 3# 6",
        motif: "6, 1 3 6 - 5 6 3 | 4 - - 3 4 - 1 -",
        tune: "M | 2 3 2 7, 5, - 2 - | 3 - - . |
               M | 2 4 6 9 - 8 6 4 | 5# - 3 . |
               M+2 | W-1 |
               4 4 . 4 6 - 4 - | 5 5 . 5 7 - 5 - | 5# - 7 - | 3' 9 8 7 6 5# 3 7, |
               M | 3 - 5# - 7 - 5# - | 6 - - .",
        stems: &[
            &[
                tune(quarter_pulse).up(1).db(-2.0).echoing(),
                bass(chip_bass, "1 8 1 8 1 8 5 8").db(2.0),
                chords(thin_pulse, "15 . . 15 . . 15 .").db(-1.0),
            ],
            &[
                beat(chip_kick, "x..xx.x.", 1.0),
                beat(chip_noise, ". . 1 . . . 1 . | % | % | . . 1 1 5 1 5, 5,", -4.0).pan(0.15),
                beat(chip_noise, "x.oox.oox.oox.oo", -14.0).up(3).pan(-0.5),
            ],
            &[
                figure(thin_pulse, "1 3 5 8 3' 8 5 3 1 3 5 8 3' 8 5 3").up(1).db(-1.0).pan(0.5),
                tune(square).db(-6.0).pan(-0.5),
                beat(chip_noise, "x | . | . | .", -11.0).up(2),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A level-up run of pulse waves.",
        bpm: 160,
        chords: "1 1",
        tune: "1 3 5 8 3 5 8 3' 5 8 3' 5' | 8' - . .",
        stems: &[&[
            tune(quarter_pulse).echoing(),
            chords(square, ". | 35 ."),
            bass(chip_bass, "1 3 5 | 8 - ."),
            beat(chip_noise, ". | x.", -10.0).up(1),
        ]],
        ..COMMON_TIME
    },
};
