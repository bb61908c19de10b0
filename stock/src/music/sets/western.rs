//! Guitars, a whistler and a trumpet, in A minor. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "western",
    tags: &["western", "cowboy", "frontier", "desert", "guitar", "dusty"],
    tonic: 57,
    scale: MINOR,
    room: ("hall", 0.4),
    looseness: 0.008,
    menu: Piece {
        about: "A lone whistler, answered by a tremolo guitar.",
        bpm: 90,
        chords: "1 7 6 5#  1 7 3 5#  4 3 6 7  1 7 5# 1",
        motif: "5 - - - - - 8 5 | 4 - - - - - 2 4",
        tune: "M | 3 - - 1 | 2 - - . |
               M | 5 - 7 - 3' - 9 8 | 7# - - . |
               M+3 | W+5 |
               M | 5 - 2 7,# | 1 - - .",
        stems: &[&[
            tune(whistle).up(2).db(-4.0).pan(0.15).during("xx.x"),
            tune(trumpet).up(1).db(-3.0).pan(0.3).during("..x."),
            figure(twang, ". . 1 3 5 - - - | . . 8 5 1 - - -").down(1).db(4.0).pan(-0.4),
            chords(nylon_guitar, "135 - - 135? 135 - 135? -").strummed().pan(0.5),
            bass(upright_bass, "1 - 5 -"),
            chords(choir, "135").db(-5.0).during(".xxx"),
            beat(bell, "x | . | . | .", -10.0).pan(-0.5),
            beat(shaker, "..xo..x.", -19.0).pan(0.4),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "A harmonica on the trail. Hooves join, then a twanging guitar.",
        bpm: 96,
        swing: 0.15,
        chords: "3 6 3 7  3 6 4 5#  1 4 7 4  3 6 5# 1",
        motif: "5 - - 7 5 - 3 - | 6 - 8 - - - . .",
        tune: "M | 7 - - 5 3 - 5 - | 4 - - . |
               M | 8 - - 6 4 - 6 - | 5 - - . |
               M-2 | W+8 |
               M | 5 - - 3 2 - 7,# - | 1 - - .",
        stems: &[
            &[
                tune(harmonica).up(1).db(-3.0).pan(0.2),
                chords(steel_guitar, ". . 135 135? . . 135 135?").strummed().db(1.0).pan(-0.5),
                bass(upright_bass, "1 - 5 - | 1 - 5 3").db(1.0),
            ],
            &[
                beat(wood_block, "8 5? 8 5? 8 5? 8 5?", -9.0).pan(0.55),
                beat(brush, ".x.x", -10.0).pan(-0.2),
                beat(kick, "x.x.", -4.0).dry(),
                figure(banjo, ". 5 8 5 . 5 3' 8").db(-2.0).pan(0.35),
            ],
            &[
                figure(twang, "1 - - 3 5 - 3 - | 1 - - - . 5 8 5").down(1).db(4.0).pan(-0.3),
                tune(whistle).up(2).db(-10.0).pan(0.4),
                chords(strings, "135").db(-3.0),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A twanging guitar at full gallop. Drums join, then trumpets and voices.",
        bpm: 150,
        chords: "1 1 7 7  1 1 6 5#  4 4 3 3  6 7 5# 5#  1 1 5# 1",
        motif: "1 - - 5, 1 - 3 - | 5 - - - 4 3 2 1",
        tune: "M | 2 - - 7, 2 - 4 - | 2 - - . |
               M | 6 - - 5 6 - 8 - | 5 - - . |
               M+3 | W+2 |
               6 6 6 8 - - | 7 7 7 9 - - | 7# - 5 - | 2 3 4 5 4 2 |
               M | 2 - - 3 2 - 7,# - | 1 - - .",
        stems: &[
            &[
                tune(twang).db(1.0).pan(-0.15),
                chords(steel_guitar, "135 - 135? 135? 135 - 135? 135? 135 - 135? 135? 135 - 135? 135?")
                    .strummed()
                    .db(1.0)
                    .pan(0.5),
                bass(upright_bass, "1 5 1 5").db(1.0),
            ],
            &[
                beat(snare, "o.oox.ooo.oox.oo", -6.0).pan(-0.25),
                beat(kick, "x.x.", 0.0).dry(),
                beat(wood_block, "8 . 5 5 8 . 5 5 8 . 5 5 8 . 5 5", -14.0).pan(-0.6),
                beat(timpani, "x | . | . | ..xx", -3.0).up(1),
            ],
            &[
                tune(trumpet).up(1).db(-3.0).pan(0.3),
                chords(choir, "135").db(-1.0),
                beat(cymbal, "x | . | . | .", -12.0).pan(-0.4),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A whistled call, and a guitar chord that hangs in the air.",
        bpm: 150,
        chords: "1 1",
        tune: "1 5 8 5 - - 7 5 | 8 - - .",
        stems: &[&[
            tune(whistle).up(2).db(-3.0).pan(0.3),
            figure(twang, ". | 1583'").down(1).strummed().db(8.0).pan(-0.3),
            beat(shaker, "oooooooxoxoxxxxx | .", -14.0).pan(0.5),
            beat(timpani, ". | x", -3.0).up(1),
        ]],
        ..COMMON_TIME
    },
};
