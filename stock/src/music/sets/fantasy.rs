//! A small orchestra, in D Dorian. Any thread.

use super::*;

pub static SET: Set = Set {
    name: "fantasy",
    tags: &["fantasy", "orchestral", "medieval", "adventure", "rpg", "heroic", "epic"],
    tonic: 62,
    scale: DORIAN,
    room: ("hall", 0.55),
    looseness: 0.008,
    menu: Piece {
        about: "A stately horn theme above harp, strings and voices.",
        bpm: 80,
        chords: "1 7 3 4  1 7 3 5  5 4 4 5  1 7 4 1",
        motif: "1 - - 5, 1 2 3 5 | 4 - - - 2 - 7, -",
        tune: "M | 3 - - 2 3 - 5 - | 4 - - . |
               M | 5 - 7 - 8 - 7 5 | 5 - - . |
               M+4 | W+3 |
               M | 6 - 4 - 2 - 3 2 | 1 - - .",
        stems: &[&[
            tune(horn).pan(-0.2),
            tune(flute).up(1).db(-6.0).pan(0.3).during(".x.x"),
            figure(harp, "1 5 8 3' 5' 3' 8 5").down(1).pan(0.4),
            chords(strings, "135"),
            chords(choir, "135").up(1).db(-4.0).during("..xx"),
            bass(strings, "1").db(-2.0),
            beat(timpani, "x... | . | . | . . . . . 5,? 5,? 5,", -2.0),
            beat(riser, ". | . | . | .x", -20.0),
            beat(cymbal, "x | . | . | .", -16.0).pan(-0.4).during("..xx"),
        ]],
        ..COMMON_TIME
    },
    explore: Piece {
        about: "A flute air in triple time, for open country. Hand drums and cellos join, then horns.",
        bpm: 90,
        beats: 3,
        chords: "1 4 3 7  1 4 7 5  7 3 3 7  1 4 7 1",
        motif: "5 - 3 4 5 8 | 6 - - 5 4 -",
        tune: "M | 3 - 5 - 3 1 | 2 - . |
               M | 7 - 9 - 8 7 | 5 - . |
               M-1 | W+2 |
               M | 4 - 2 - 7, 2 | 1 - .",
        stems: &[
            &[
                tune(flute).up(1).db(-2.0).pan(0.15),
                figure(harp, "1 5 8 3' 8 5").down(1).db(1.0).pan(-0.4),
                chords(strings, "135").db(-2.0),
                bass(upright_bass, "1 - 5"),
            ],
            &[
                figure(spiccato, "1 1? 5 1? 8 5?").down(1).db(1.0).pan(0.45),
                beat(tom, "1, . 5,? 5,? 5, . | % | % | 1, 5,? 5, 5,? 1 5,", -3.0).pan(-0.2),
                beat(shaker, "xoxoxo", -18.0).pan(0.6),
            ],
            &[
                figure(horn, "3 - 5 | 5 - - | 8 - 5 | 3").down(1).db(3.0).pan(-0.4),
                chords(choir, "135").up(1).db(-3.0),
                beat(timpani, "x.. | ..o", -2.0),
                beat(cymbal, "x | . | . | .", -16.0).pan(0.4),
            ],
        ],
        ..COMMON_TIME
    },
    action: Piece {
        about: "Horns ride into battle on racing strings. War drums join, then trumpets and a choir.",
        bpm: 144,
        chords: "1 1 3 7  1 1 4 5  3 3 4 4  3 4 5 5#  1 1 7 1",
        motif: "1 - - 1 5 - - 4 | 5 - 3 4 5 - 8 -",
        tune: "M | 7 - - 5 3 - 5 - | 4 - 2 . |
               M | 8 - - 6 4 - 6 - | 5 - - . |
               M+2 | W+3 |
               3 - 5 7 | 4 - 6 8 | 5 - 7 9 | 9 - 7# - |
               M | 9 - 7 - 4 - 7 - | 8 - - .",
        stems: &[
            &[
                tune(horn).pan(-0.2),
                figure(spiccato, "1 1? 1? 5 1? 1? 8 1? 1 1? 1? 5 1? 1? 3 5").down(1).db(3.0).pan(0.35),
                bass(spiccato, "1 - - 1 - - 1 -").db(1.0),
                chords(strings, "135").db(-3.0),
            ],
            &[
                beat(war_drum, "x..x..x. | x..x.oxo | x..x..x. | x.xoxoxx", 0.0),
                beat(snare, "..oox.o...oox.oo", -9.0).pan(0.3),
                chords(trumpet, "135 . . 135 . . 135 . | .").db(-1.0),
            ],
            &[
                tune(trumpet).up(1).db(-5.0).pan(0.3),
                chords(choir, "135").up(1),
                figure(spiccato, "8 5 3 5 8 5 3 5").up(1).db(-3.0).pan(-0.55),
                beat(cymbal, "x | .", -12.0).pan(-0.3),
            ],
        ],
        ..COMMON_TIME
    },
    stinger: Piece {
        about: "A brass fanfare with timpani and a cymbal.",
        bpm: 144,
        chords: "1 1",
        tune: "1 - - 1 1 1 5 - - 7 - - | 8 - - .",
        stems: &[&[
            tune(trumpet).pan(0.2),
            chords(horn, "15 | 158 - - ."),
            beat(timpani, "x.oo | x", -1.0),
            beat(cymbal, ". | x", -10.0).pan(-0.4),
        ]],
        ..COMMON_TIME
    },
};
