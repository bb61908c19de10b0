//! This binary's allocator counts each thread's calls.

use std::hint::black_box;

use belfry::effects::Block;
use belfry_tests::effects::Custom;

use crate::{allocating_effect, game};

fn trap(callback: &mut dyn FnMut()) {
    let heap = allocation_counter::measure(callback);
    let (allocations, frees) = (heap.count_total, heap.count_total as i64 - heap.count_current);
    assert!(allocations == 0, "the callback allocated {allocations} times");
    assert!(frees == 0, "the callback freed {frees} times");
}

#[test]
fn the_callback_neither_allocates_nor_frees() {
    game::play_every_way(trap);
}

#[test]
#[should_panic(expected = "the callback allocated")]
fn an_effect_that_allocates_is_caught() {
    game::play(0, allocating_effect(), trap);
}

#[test]
#[should_panic(expected = "the callback freed 1 times")]
fn an_effect_that_frees_is_caught() {
    let mut doomed = Some(Box::new(1));
    game::play(0, Some(Custom(move |_: Block| drop(black_box(doomed.take()))).into()), trap);
}
