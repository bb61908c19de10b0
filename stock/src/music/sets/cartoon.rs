//! A pit band, in F major. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "cartoon",
    tags: &["cartoon", "comedy", "playful", "whimsical", "kids", "slapstick"],
    tonic: 65,
    scale: MAJOR,
    room: ("room", 0.5),
    looseness: 0.006,
    menu: Piece {
        about: "A jaunty clarinet over an oom-pah tuba and plucked strings.",
        swing: 0.14,
        chords: "1 1 2 5  1 1 2# 5  4 4 5 5  1 1 5 1",
        motif: "3 2# 3 5 . 3 1 . | 5, . 1 . 3 - - .",
        tune: "M | 4 3 4 6 . 4 2 . | 7, . 2 . 5 - . . |
               M | 6 5 4# 2 . 4# 6 . | 5 . 5, . |
               6 5# 6 8 . 6 4 . | 1 . 4 . 6 - - . | 7 8 7 5 . 7 9 . | 9 . 7 . 5 4 . . |
               M | 2 3 4 5 . 5, 7, . | 1 . 8 .",
        stems: &[&[
            tune(clarinet).db(-1.0).pan(-0.2),
            tune(glockenspiel).up(1).db(-8.0).pan(0.5).during(".x.x"),
            bass(tuba, "1 . . . 5, . . . | 1 . . . 5, . 5, ."),
            chords(pizzicato, ". 135 . 135").db(2.0),
            beat(brush, "..x...xo", -14.0).pan(0.3),
            beat(wood_block, ". | . | . | . . . . . 5 1 .", -7.0).pan(-0.6),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "A marimba on tiptoe. Wood blocks and a low clarinet join, then a whistler and drums.",
        bpm: 100,
        swing: 0.1,
        chords: "1 4 1 5  1 4 2 5  2 5 6 3  1 4 5 1",
        motif: "1 . 3 . 5 6 5 . | 6 . 4 . 8 - . .",
        tune: "M | 5 . 3 . 1 2 3 . | 2 . 5, . |
               M | 6 5 4 3 2 . 6 . | 5 . . 5, |
               M+1 | W+5 |
               M | 7 6 5 4 2 . 7, . | 1 . 1 .",
        stems: &[
            &[
                tune(marimba).db(2.0).pan(0.2),
                bass(pizzicato, "1 5 8 5").db(1.0),
                chords(nylon_guitar, ". . 135 135? . 135? 135 .").strummed().db(-1.0).pan(-0.5),
            ],
            &[
                figure(clarinet, "1 . . 3 . . 5 . | 8 . 5 . 3 . . .").down(1).pan(0.5),
                beat(wood_block, "5 . 1 1? 5 . 1 .", -10.0).pan(-0.6),
                beat(shaker, "xoxoxoxo", -17.0).pan(0.4),
            ],
            &[
                tune(whistle).up(1).db(-6.0).pan(-0.25),
                chords(trumpet, ". . . 135 . . . . | . . . . . 135 135 .").db(-1.0),
                beat(kick, "x.x.", -3.0).dry(),
                beat(snare, ".x.x | % | % | ..x.oxxx", -8.0),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "A xylophone runs for its life. A two-step kit joins, then the brass.",
        bpm: 160,
        chords: "1 1 5 5  1 1 2# 5  4 4 2 2  6 2# 5 5  1 1 5 1",
        motif: "5 6 5 4 3 4 5 8 | 3 . 3 2 1 . 5, .",
        tune: "M | 7, 1 2 3 4 5 6 7 | 9 . 7 . 5 . . . |
               M | 2 3 4# 5 6 7 8 6 | 7 . 5 . |
               M+3 | W+1 |
               6 . 6 7 8 . 6 . | 6 . 6 7 8 . 9 . | 9 8 7 6 5 4 3 2 | 5, 6, 7, 1 2 3 4 4# |
               M | 2 3 4 2 7, 5, 6, 7, | 1 . 8 .",
        stems: &[
            &[
                tune(xylophone).up(1).pan(0.25),
                tune(clarinet).db(-6.0).pan(-0.3),
                bass(tuba, "1 . 5, . 1 . 5, . | 1 . 5, . 1 5, 1 3"),
                chords(pizzicato, ". 135 . 135 . 135 . 135").db(1.0),
            ],
            &[
                beat(kick, "xxxx", -2.0).dry(),
                beat(snare, ".x.x.x.x | % | % | x.oox.ooxoxoxxxx", -8.0).pan(0.2),
                beat(wood_block, ". | . . . . 5 5 1 .", -7.0).pan(-0.6),
                beat(hat, "xoxoxoxo", -18.0).pan(-0.4),
            ],
            &[
                chords(trumpet, "135 . . 135 . . . . | . . 135 . 135 - - .").db(3.0),
                figure(whistle, ". | . | . | 1 3 5 8 - - . .").up(1).pan(-0.4),
                beat(cymbal, "x | . | . | .", -11.0).pan(0.4),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A xylophone scurries up to a brass ta-da.",
        bpm: 160,
        chords: "5 1",
        tune: "5, 6, 7, 1 2 3 4 5 6 7 . 7 | 8 - . .",
        stems: &[&[
            tune(xylophone).up(1).pan(0.3),
            chords(trumpet, ". . . . . . . 135 | 135 - . .").db(4.0),
            bass(tuba, ". | 1 ."),
            beat(snare, "ooooooxx | x", -8.0),
            beat(cymbal, ". | x", -10.0).pan(-0.4),
        ]],
        ..COMMON_TIME
    },
};
