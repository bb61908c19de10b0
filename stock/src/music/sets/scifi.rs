//! Synthesisers and FM glass, in B flat Lydian. The action is centred on its sixth degree. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "scifi",
    tags: &["scifi", "space", "electronic", "synth", "futuristic", "cyberpunk"],
    tonic: 58,
    scale: LYDIAN,
    room: ("cathedral", 0.4),
    looseness: 0.0,
    menu: Piece {
        about: "Glassy tones hang over slow pads and a distant sequencer.",
        bpm: 72,
        chords: "1 2 1 2  1 2 6 5  5 6 2 1  1 2 2 1",
        motif: "5 - - - 8 - 7 - | 6 - - - - - 4 -",
        tune: "M | 3 - - 5 | 2 - - . |
               M | 8 - 9 3' | 9 - - . |
               M+4 | W+8 |
               M | 4 - 6 2 | 3 - - .",
        stems: &[&[
            tune(glass).up(1).db(-1.0).echoing(),
            chords(pad, "135").db(1.0),
            figure(blip, "1 5 9 5 8 5 3' 5").db(-4.0).echoing().during(".xxx"),
            bass(sub_bass, "1").db(-3.0),
            figure(bell, ". 5 . . | .").up(2).db(-7.0).pan(0.5),
            beat(riser, ". | . | . | x", -22.0).pan(-0.4),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "Bells drift over a ticking sequencer. A pulsing bass joins, then drums and a lead.",
        bpm: 96,
        chords: "1 2 3 2  1 2 6 3  6 7 3 2  1 2 5 1",
        motif: "3 - - 5 - - 7 - | 6 - - 4 - - 2 -",
        tune: "M | 5 - - 7 - - 3 - | 4 - - . |
               M | 8 - - 6 - - 3 - | 5 - - . |
               M+5 | W+2 |
               M | 5 - - 2 - - 7, - | 1 - - .",
        stems: &[
            &[
                tune(bell).up(1).db(-1.0).echoing(),
                chords(pad, "135").db(-1.0),
                figure(blip, "1 . 5 8? . 5 9 . 1 . 5 8? . 5 3' 8?").db(-2.0).pan(-0.3),
                bass(sub_bass, "1").db(-3.0),
            ],
            &[
                bass(synth_bass, ". 1 1? 1 . 1 8? 1").up(1).db(-4.0),
                beat(hat, "xoooxoooxoooxox-", -17.0).pan(0.5),
                beat(kick, "x.....x...o.....", -1.0).dry(),
            ],
            &[
                figure(saw_lead, "5 - - 3 | 8 - 5 -").db(1.0).pan(0.3).echoing(),
                beat(clap, ".x.x | % | % | ..x..oxx", -7.0).pan(-0.15),
                beat(riser, ". | . | . | x", -16.0),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A saw lead over a hammering bass. Broken beats join, then metal and a fast sequencer.",
        bpm: 128,
        chords: "6 6 1 2  6 6 5 3  1 1 2 2  6 6 5 6",
        motif: "6 - . 6 8 - 6 5 | 6 - - 3 - - 5 -",
        tune: "M | 8 - - 7 - - 5 - | 6 - 4 . |
               M | 9 - - 8 - - 7 - | 7 - - . |
               M+2 | W+6 |
               M | 5 - - 7 - - 5 - | 6 - - .",
        stems: &[
            &[
                tune(saw_lead).db(-1.0).echoing(),
                bass(synth_bass, "1 1? 8 1? 1 8? 1 1? 8 1? 1 1? 8 1? 7 8").db(1.0),
                chords(pad, "135").db(-1.0),
            ],
            &[
                beat(kick, "x.....x...x..... | x.....x...x..o.o", 2.0).dry(),
                beat(snare, "....x..o.o..x... | % | % | ....x..o.ox.xoxx", -3.0).dry(),
                beat(hat, "xoxox-xoxoxox-xo", -14.0).pan(0.45),
            ],
            &[
                figure(blip, "8 5 3 8 5 3 9 5 8 5 3 8 5 3 3' 9").up(1).db(1.0).pan(-0.4),
                tune(glass).up(1).db(-5.0).pan(0.4),
                beat(anvil, "...x..o.", -11.0).pan(0.6),
                beat(cymbal, "x | . | . | .", -11.0).pan(-0.4),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A sequencer climbs to a bell.",
        bpm: 128,
        chords: "1 1",
        tune: "1 3 5 7 8 9 3' 5' | 8' - . .",
        stems: &[&[
            tune(blip).echoing(),
            beat(bell, ". | 59", -1.0).up(1),
            chords(pad, "135 | - ."),
            beat(riser, "x | .", -12.0),
            beat(kick, ". | x", 0.0),
        ]],
        ..COMMON_TIME
    },
};
