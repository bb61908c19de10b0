//! Drones, a music box and strings, in C sharp Phrygian. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "horror",
    tags: &["horror", "dark", "scary", "tension", "dread", "drone", "eerie"],
    tonic: 61,
    scale: PHRYGIAN,
    room: ("cave", 0.6),
    looseness: 0.012,
    menu: Piece {
        about: "A worn music box turns slowly above a drone.",
        bpm: 72,
        beats: 3,
        chords: "1 2 1 7  1 2 4 2  4 5 2 1  1 2 2 1",
        motif: "5 - 8 - 5 3 | 6 - - - 2 -",
        tune: "M | 3 5 1 | 2 - . |
               M | 4 6 8 | 9 - . |
               M+3 | W+1 |
               M | 4 - 3 - 2 - | 1 - .",
        stems: &[&[
            tune(music_box).up(1).pan(0.2),
            figure(music_box, "1 5 3").db(-1.0).pan(-0.4),
            beat(drone, "15 | -", -3.0).down(2),
            figure(old_piano, "1 | .").down(2).db(3.0),
            chords(choir, "15").db(-6.0).during(".xx."),
            beat(scrape, ". | . | x | -", -15.0).pan(-0.6),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "A broken piano in an empty house. A heartbeat joins, then shivering strings.",
        bpm: 80,
        beats: 3,
        chords: "1 1 2 2  1 1 7 2  2 2 4 4  1 1 2 1",
        motif: "1 - - 2 1 - | 5 - - - . 5b",
        tune: "M | 4 - 2 | . |
               M | 7, - 2 | 6, - . |
               M+1 | W+3 |
               M | 4 - 2 | 1 - .",
        stems: &[
            &[
                tune(old_piano).db(1.0).pan(-0.2).echoing(),
                bass(drone, "15").db(-3.0),
                chords(choir, "13").db(-6.0),
                beat(scrape, ". | x | - | .", -14.0).pan(0.6),
            ],
            &[
                beat(heartbeat, "x.o...x.o...", 2.0).dry(),
                figure(pizzicato, "1 . 1? 5 . 1?").down(1).db(1.0).pan(0.5),
                beat(wood_block, "5' 1'? 5' 1'? 5' 1'?", -19.0).pan(-0.7),
            ],
            &[
                beat(tremolo, "12 | - | 56 | -", -5.0).up(1).pan(-0.4),
                figure(tremolo, "5").pan(0.5),
                beat(bell, "x | . | . | .", -5.0).down(1),
                beat(riser, ". | . | . | x", -15.0),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "Sawing strings give chase. Drums and iron join, then shrieking violins.",
        bpm: 150,
        chords: "1 2 1 2  1 2 7 2  4 5 2 1  1 2 4 5  1 2 2 1",
        motif: "8 - 8 9 8 - 5 - | 6 - - 5 6 - 2 -",
        tune: "M | 3 - 2 1 | 2 - - . |
               M | 7 - 6 4 | 6 - - . |
               M+3 | W+8 |
               1 2 1 2 | 2 3 2 3 | 4 5 4 5 | 5 6 7 9 |
               M | 4 - 3 2 | 1 - - .",
        stems: &[
            &[
                tune(strings).db(-1.0).pan(-0.25),
                tune(old_piano).down(1).db(-4.0).pan(0.2),
                beat(spiccato, "1 1? 1? 2 1? 1? 2 1? | 1 1? 1? 2 1? 1? 7, 1?", -2.0).down(1).pan(0.4),
                bass(old_piano, "1 - - 1 - - 1 -"),
            ],
            &[
                beat(war_drum, "x..x..x. | x..x.xxo", 1.0),
                beat(tom, ". | . | . | 5 5? 2 2? 1 1? 5, 5,", -4.0).pan(-0.4),
                beat(anvil, "..x. | ...x", -9.0).pan(0.5),
                beat(shaker, "xooxooxo", -16.0).pan(-0.6),
            ],
            &[
                beat(spiccato, "89 89 89 89 | . | 56 56 56 56 | .", -5.0).up(1).pan(0.5),
                beat(tremolo, ". | 12 | . | 56", -6.0).up(2).pan(-0.5),
                figure(horn, "15").down(1).db(3.0),
                beat(cymbal, "x | . | . | .", -11.0),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A sudden cluster of strings, piano and iron.",
        bpm: 150,
        chords: "1 1",
        tune: "58 | - . . .",
        stems: &[&[
            tune(tremolo).up(1).db(-3.0).pan(0.3),
            beat(tremolo, "69 | - . . .", -3.0).up(1).pan(-0.3),
            beat(old_piano, "125 | -", 2.0).down(2).pan(-0.2),
            beat(spiccato, "1289 . . . | .", 0.0),
            beat(war_drum, "x | .", 0.0),
            beat(anvil, "x | .", -6.0).pan(-0.5),
        ]],
        ..COMMON_TIME
    },
};
