//! Electric piano and a folk band, in E flat major. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "cozy",
    tags: &["cozy", "cosy", "lofi", "acoustic", "folk", "gentle", "relaxing", "farming"],
    tonic: 63,
    scale: MAJOR,
    room: ("room", 0.55),
    looseness: 0.012,
    menu: Piece {
        about: "A lazy electric piano on an old record, with brushes.",
        bpm: 75,
        swing: 0.13,
        chords: "4 3 2 1  4 3 2 5  2 1 5 6  4 3 5 1",
        motif: "6 - - 8 6 5 3 - | 5 - - - . 3 2 3",
        tune: "M | 4 - - 6 4 3 2 - | 3 - - . |
               M | 2 - 4 6 8 - 6 - | 5 - - . |
               M-2 | W+7 |
               M | 2 - - 3 2 - 7, - | 1 - - .",
        stems: &[&[
            tune(electric_piano).up(1).db(-1.0).pan(0.15),
            chords(electric_piano, "357 - - 357? - - - -").db(2.0),
            bass(upright_bass, "1 - - 1? 5 - - 5?").db(1.0),
            figure(nylon_guitar, ". 5 8 . . 3' 8 .").down(1).pan(-0.55).during(".xx."),
            beat(kick, "x..o.x..", -4.0).dry(),
            beat(brush, ".x.x", -10.0).pan(0.2),
            beat(hat, "xoxoxoxo", -22.0).pan(-0.4),
            beat(crackle, "x | - | - | -", -33.0).dry(),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "A nylon guitar strolls round the village. Brushes join, then strumming and a glockenspiel.",
        bpm: 90,
        swing: 0.08,
        chords: "1 6 4 5  1 6 2 5  4 2 3 5  1 6 5 1",
        motif: "3 - 5 - 6 5 3 2 | 1 - - 3 6, - . .",
        tune: "M | 4 - 6 - 5 4 1 - | 2 - - . |
               M | 4 - 6 - 8 - 6 4 | 5 - - . |
               M+3 | W+2 |
               M | 5, - 7, - 2 - 3 2 | 1 - - .",
        stems: &[
            &[
                tune(nylon_guitar).db(2.0).pan(-0.2),
                chords(electric_piano, "357 - - - - 357? - -").db(-1.0),
                bass(upright_bass, "1 - - 5 8 - 5 -"),
                figure(harp, ". 5 8 5 . 5 3' 5").db(-5.0).pan(0.5),
            ],
            &[
                beat(kick, "x...xo..", -3.0).dry(),
                beat(brush, "..x..ox.", -8.0).pan(-0.2),
                beat(shaker, "xoxoxoxo", -16.0).pan(0.55),
                figure(clarinet, "3 | 5 - 3 -").db(-2.0).pan(0.35),
            ],
            &[
                chords(steel_guitar, "1358 - 135 135? - 135? 135 135?").strummed().pan(-0.55),
                tune(glockenspiel).up(2).db(-9.0).pan(0.5),
                beat(tom, ". 8? . 8 5 . 8? 5", -10.0).pan(0.3),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A fiddle reel at the village fair. Stamps and claps join, then a banjo.",
        bpm: 128,
        chords: "1 4 1 5  1 4 2 5  2 5 6 3  1 4 5 1",
        motif: "1 2 3 5 8 - 5 3 | 6 - 8 6 4 - 6 -",
        tune: "M | 5 6 5 3 1 - 3 - | 2 - 5, . |
               M | 4 5 6 4 2 - 6 - | 5 - - . |
               M+1 | W+5 |
               M | 5 6 5 3 2 - 7, - | 1 - - .",
        stems: &[
            &[
                tune(fiddle).db(-1.0).pan(0.2),
                chords(steel_guitar, ". 135 . 135 . 135 135? 135").strummed().db(1.0).pan(-0.5),
                bass(upright_bass, "1 5, 1 5, | 1 5, 1 3").db(1.0),
            ],
            &[
                beat(kick, "xxxx", -1.0).dry(),
                beat(clap, ".x.x | % | % | ..x..xx.", -6.0).pan(-0.2),
                beat(shaker, "x.xox.xox.xox.xo", -15.0).pan(0.5),
            ],
            &[
                figure(banjo, "1 5 8 3 5 8 1 8 3 5 8 1 5 8 3 5").db(1.0).pan(0.55),
                tune(flute).up(1).db(-6.0).pan(-0.35),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A guitar and a glockenspiel settle on a warm chord.",
        bpm: 128,
        chords: "4 1",
        tune: "4 6 8 9 | 3' - . .",
        stems: &[&[
            tune(glockenspiel).up(1).db(-3.0).pan(0.4),
            chords(nylon_guitar, "135 | 135").strummed().db(4.0).pan(-0.4),
            chords(electric_piano, ". | 357 ."),
            bass(upright_bass, "1 | 1 ."),
        ]],
        ..COMMON_TIME
    },
};
