//! A stream to a sink, always in the mix's own format. A line thread holds it; `serve` is its audio thread.

use std::error::Error;
use std::io::Write;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, ChannelMap, ChannelPosition, Command, CreatePlaybackStreamReply, DESCRIPTOR_SIZE,
    PlaybackStreamParams, Prop, Props, ProtocolError, SampleFormat, SampleSpec, SinkInfo, SubscriptionMask,
};
use thread_priority::{RealtimeThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

use super::super::feed::{Feed, Tap};
use super::super::host::{Request, Stream, choose};
use super::super::{ActiveDevice, Device, spawn};
use super::{Connection, sinks};
use crate::units;

/// Just under the 5 of the server's own threads.
const REALTIME_PRIORITY: u8 = 4;

pub(super) struct Playback {
    socket: UnixStream,
    /// A sink that is plugged in again has its old name but a new index, and the stream has been moved off it.
    sink_index: u32,
    device: ActiveDevice,
    request: Request,
    tap: Arc<Tap>,
}

impl Playback {
    pub fn start(
        device: &Device,
        sink: &SinkInfo,
        request: &Request,
        tap: &Arc<Tap>,
    ) -> Result<Self, Box<dyn Error>> {
        let mut server = Connection::open().ok_or("the server has gone")?;
        server.tell(&Command::Subscribe(SubscriptionMask::SERVER | SubscriptionMask::SINK))?;
        let stream: CreatePlaybackStreamReply =
            server.ask(&Command::CreatePlaybackStream(parameters(sink, request)))?;
        // Notices that came before that answer were passed over.
        tap.rerouted.store(true, Relaxed);

        let Request { sample_rate, channels, .. } = *request;
        let buffer = stream.buffer_attr.minimum_request_length as usize / (channels * size_of::<f32>());
        let Device { name, id, host, .. } = device.clone();
        let device = ActiveDevice { name, id, host, sample_rate, channels, buffer };
        let playback = Self {
            socket: server.socket().try_clone()?,
            sink_index: sink.index,
            device,
            request: request.clone(),
            tap: tap.clone(),
        };
        let (request, tap) = (request.clone(), tap.clone());
        spawn("belfry-audio", move || {
            raise_priority();
            // However it ends, the stream is dead.
            let _ = serve(server, &stream, &request, &tap);
            tap.failed.store(true, Relaxed);
        })?;
        Ok(playback)
    }
}

impl Stream for Playback {
    fn device(&self) -> ActiveDevice {
        self.device.clone()
    }

    fn is_superseded(&mut self) -> bool {
        if !self.tap.rerouted.swap(false, Relaxed) {
            return false;
        }
        let Ok(Some((_, sink))) = choose(sinks(), &self.request) else { return true };
        // The sink's own share is only known once it is running.
        let queued = units::duration(2 * self.device.buffer as u64, self.device.sample_rate);
        self.tap.latency.store(queued.as_micros() as u64 + sink.actual_latency, Relaxed);
        sink.index != self.sink_index
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        // This ends the audio thread too. It fails only if the server has hung up first.
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

fn parameters(sink: &SinkInfo, request: &Request) -> PlaybackStreamParams {
    use ChannelPosition::*;
    let ring = [FrontLeft, FrontRight, FrontCenter, Lfe, RearLeft, RearRight, SideLeft, SideRight];
    let channel_map = match request.channels {
        1 => ChannelMap::mono(),
        4 => ChannelMap::new([FrontLeft, FrontRight, RearLeft, RearRight]),
        channels => ChannelMap::new(ring.into_iter().take(channels)),
    };
    let bytes = (request.buffer * request.channels * size_of::<f32>()) as u32;
    let mut props = Props::new();
    props.set(Prop::MediaName, c"Game sound");
    PlaybackStreamParams {
        sink_index: Some(sink.index),
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: request.channels as u8,
            sample_rate: request.sample_rate,
        },
        channel_map,
        buffer_attr: BufferAttr {
            max_length: 2 * bytes,
            target_length: 2 * bytes,
            minimum_request_length: bytes,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        props,
        ..PlaybackStreamParams::default()
    }
}

/// Most users are not allowed it, and play at normal priority.
fn raise_priority() {
    let policy = ThreadSchedulePolicy::Realtime(RealtimeThreadSchedulePolicy::Fifo);
    if let Ok(priority) = REALTIME_PRIORITY.try_into().map(ThreadPriority::Crossplatform) {
        let _ = thread_priority::set_thread_priority_and_policy(
            thread_priority::thread_native_id(),
            priority,
            policy,
        );
    }
}

/// Answers the server's requests for sound until the stream ends.
fn serve(
    mut server: Connection,
    stream: &CreatePlaybackStreamReply,
    request: &Request,
    tap: &Arc<Tap>,
) -> Result<(), ProtocolError> {
    let mut feed = Feed::new(tap.clone(), request.sample_rate, request.channels);
    let mut samples = vec![0f32; 2 * request.buffer * request.channels];
    let mut packet = Vec::with_capacity(DESCRIPTOR_SIZE + size_of_val(&samples[..]));
    let frame_bytes = request.channels * size_of::<f32>();
    let mut owed = stream.requested_bytes as usize;
    loop {
        while owed >= frame_bytes {
            let frames = (owed / frame_bytes).min(2 * request.buffer);
            let samples = &mut samples[..frames * request.channels];
            feed.fill(samples);
            let header = protocol::Descriptor {
                length: size_of_val(samples) as u32,
                channel: stream.channel,
                offset: 0,
                flags: protocol::DescriptorFlags::empty(),
            };
            packet.clear();
            protocol::write_descriptor(&mut packet, &header)?;
            packet.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
            server.socket().write_all(&packet)?;
            owed -= frames * frame_bytes;
        }
        match server.receive()? {
            Some(Command::Request(more)) => owed += more.length as usize,
            Some(Command::SubscribeEvent(_)) => tap.rerouted.store(true, Relaxed),
            Some(Command::PlaybackStreamKilled(_)) => return Ok(()),
            _ => {}
        }
    }
}
