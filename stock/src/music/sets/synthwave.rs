//! Analogue synthesisers and a drum machine, in F sharp minor. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "synthwave",
    tags: &["synthwave", "80s", "neon", "outrun", "retro", "electronic"],
    tonic: 66,
    scale: MINOR,
    room: ("plate", 0.4),
    looseness: 0.0,
    menu: Piece {
        about: "A slow neon anthem: wide pads, a saw lead and a gated snare.",
        bpm: 96,
        chords: "1 6 3 7  1 6 4 5  3 1 4 6  1 6 7 1",
        motif: "5 - - 3 - - 1 2 | 3 - - - - - 1 -",
        tune: "M | 3 - - 5 - - 7 - | 4 - - . |
               M | 4 - - 6 - - 8 - | 7 - 5 . |
               M+2 | W+3 |
               M | 2 - - 4 - - 2 - | 1 - - .",
        stems: &[&[
            tune(saw_lead).db(-1.0).echoing(),
            chords(pad, "135").db(1.0),
            bass(synth_bass, "1 1? 1 1? 1 1? 1 1?").down(1).db(1.0),
            figure(bell, "8 . 5 . 3 . 5 .").db(-5.0).pan(0.4).during(".x.x"),
            beat(kick, "x...x..o", 0.0).dry(),
            beat(gated_snare, ".x.x", -5.0),
            beat(hat, "xoxoxoxo", -18.0).pan(-0.4).during(".xxx"),
            beat(tom, ". | . | . | . . . . . 1 5, 1,", -5.0).pan(0.3),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "Glass keys and arpeggios on a night drive. A drum machine joins, then a saw lead.",
        bpm: 100,
        chords: "6 7 1 1  6 7 3 5  4 5 4 3  6 7 5 1",
        motif: "1 - 3 - 6 - 5 3 | 4 - - 2 - - 7, -",
        tune: "M | 1 - - 3 - - 5 - | 5 - - . |
               M | 5 - - 7 - - 8 - | 7 - - . |
               M-2 | W+1 |
               M | 2 - - 7, - - 2 - | 1 - - .",
        stems: &[
            &[
                tune(glass).echoing(),
                chords(pad, "135").db(-1.0),
                figure(blip, "1 5 8 5 3' 5 8 5 1 5 8 5 3' 5 8 5").down(1).db(-1.0).pan(0.35),
                bass(synth_bass, "1 - - 1 - - 1 8?"),
            ],
            &[
                beat(kick, "xxxx", 0.0).dry(),
                beat(clap, ".x.x", -8.0).pan(-0.1),
                beat(hat, "oox-oox-oox-ooxo", -16.0).pan(-0.45),
            ],
            &[
                tune(saw_lead).up(1).db(-6.0).pan(-0.3),
                chords(saw_lead, ". . . 135 . . 135 .").db(-2.0),
                beat(gated_snare, ".x.x | % | % | ..x..xxx", -6.0),
                beat(cymbal, "x | . | . | .", -14.0).pan(0.5),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A chase on a galloping bass. Big drums join, then stabs and a soaring octave.",
        bpm: 128,
        chords: "1 1 6 7  1 1 4 5  6 6 4 4  1 1 7 1",
        motif: "1 - 1 3 - 1 5 - | 5 4 3 - 2 3 1 -",
        tune: "M | 6 - - 5 - - 3 - | 4 - 2 . |
               M | 8 - - 6 - - 4 - | 5 - 7 . |
               M+5 | W+3 |
               M | 4 - - 2 - - 7, - | 1 - - .",
        stems: &[
            &[
                tune(saw_lead).db(-1.0).echoing(),
                bass(synth_bass, "1 . 1 1 1 . 1 1 1 . 1 1 8 . 1 1").down(1).db(3.0),
                chords(pad, "135"),
            ],
            &[
                beat(kick, "xxxx", 2.0).dry(),
                beat(gated_snare, ".x.x", -3.0),
                beat(hat, "xox-xox-xox-xox-", -15.0).pan(0.45),
                beat(tom, ". | . | . | . . . . 1 1 5, 1,", -3.0).pan(-0.4),
            ],
            &[
                tune(quarter_pulse).up(1).db(-7.0).pan(0.35),
                figure(blip, "1 3 5 8 1 3 5 8 1 3 5 8 3' 8 5 3").pan(-0.5),
                chords(trumpet, "135 . . 135 . . . .").db(-1.0),
                beat(cymbal, "x | . | . | .", -11.0).pan(0.4),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A tom fill lands on a wide synthesiser chord.",
        bpm: 128,
        chords: "7 1",
        tune: "4 - - 2 - - 7 - | 8 - . .",
        stems: &[&[
            tune(saw_lead).echoing(),
            chords(saw_lead, "135 - - 135 - - 135 - | 135 - . .").db(2.0),
            bass(synth_bass, "1 | 1 ."),
            beat(tom, "5 5 3 3 1 1 5, 5, | .", -4.0).pan(-0.3),
            beat(gated_snare, ". | x", -2.0),
        ]],
        ..COMMON_TIME
    },
};
