//! The renderer's voice slots: who has which, and the packet being written. Control thread.

use std::mem;

use belfry_render::{Change, Command, Packet, Start};

use crate::InstanceId;

/// A claim to a voice. Priority counts first, then loudness, then age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u128);

impl Rank {
    /// Beats nothing.
    pub const NONE: Self = Self(0);
    pub const HIGHEST: Self = Self(u128::MAX);
}

pub(super) struct Voices {
    /// How many may sound at once. The other slots are for voices that are fading out.
    pub limit: usize,
    owners: Vec<Option<InstanceId>>,
    free: Vec<u32>,
    /// The number of the packet being written.
    pub serial: u64,
    starts: Vec<Start>,
    commands: Vec<Command>,
    /// How many streams have been opened ahead of their start in this tick.
    pub primings: usize,
    /// The claims to a voice in this tick.
    claims: Vec<Rank>,
    /// How many instances became active before the one that is being visited.
    pub claimant: u64,
    /// How many tracks have a voice, and how many run without one.
    pub heard: usize,
    pub unheard: usize,
}

impl Voices {
    pub fn new(limit: usize, slots: usize) -> Self {
        let free = (0..slots as u32).rev().collect();
        Self {
            limit,
            owners: vec![None; slots],
            free,
            serial: 0,
            starts: Vec::new(),
            commands: Vec::new(),
            primings: 0,
            claims: Vec::new(),
            claimant: 0,
            heard: 0,
            unheard: 0,
        }
    }

    pub fn owner(&self, slot: u32) -> Option<InstanceId> {
        self.owners[slot as usize]
    }

    /// Takes back a slot that the renderer has finished with, and says whose it was.
    pub fn free(&mut self, slot: u32) -> Option<InstanceId> {
        self.free.push(slot);
        self.owners[slot as usize].take()
    }

    #[inline]
    pub fn claim(&mut self, priority: i32, loudness: f32) -> Rank {
        // The bits of positive floats sort as their values do.
        let merit = u64::from(priority.abs_diff(i32::MIN)) << 32 | u64::from(loudness.to_bits());
        let lateness = (self.claimant << 24) + self.claims.len() as u64 % (1 << 24);
        let rank = Rank(u128::from(merit) << 64 | u128::from(!lateness));
        self.claims.push(rank);
        rank
    }

    /// The best claim so far that gets no voice.
    pub fn outranked(&mut self) -> Rank {
        if self.claims.len() <= self.limit {
            return Rank::NONE;
        }
        *self.claims.select_nth_unstable_by(self.limit, |a, b| b.cmp(a)).1
    }

    /// The slot that the next voice will get.
    pub fn vacancy(&self) -> Option<u32> {
        self.free.last().copied()
    }

    /// Fills the [vacancy](Self::vacancy).
    pub fn start(&mut self, owner: InstanceId, start: Start) {
        self.free.pop();
        self.owners[start.voice as usize] = Some(owner);
        self.starts.push(start);
    }

    #[inline]
    pub fn change(&mut self, slot: u32, change: Change) {
        self.commands.push(Command::Voice(slot, change));
    }

    pub fn commands(&mut self) -> &mut Vec<Command> {
        &mut self.commands
    }

    pub fn begin_packet(&mut self) {
        self.serial += 1;
        self.claims.clear();
        (self.primings, self.heard, self.unheard) = (0, 0, 0);
    }

    /// Moves into the empty `packet` all that has been said since the last, between ticks too.
    pub fn end_packet(&mut self, packet: &mut Packet) {
        packet.serial = self.serial;
        mem::swap(&mut self.starts, &mut packet.starts);
        mem::swap(&mut self.commands, &mut packet.commands);
    }
}
