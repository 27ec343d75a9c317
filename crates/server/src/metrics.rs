//! What `/metrics` reports.

use prometheus_client::metrics::histogram::{Histogram, linear_buckets};
use prometheus_client::metrics::{counter::Counter, family::Family, gauge::Gauge};
use prometheus_client::registry::Registry;
use propertime_net::RoomStats;
use std::sync::atomic::AtomicU64;

type Labels = [(&'static str, String); 1];

pub struct Metrics {
    registry: Registry,
    pub rooms: Gauge,
    pub connections: Gauge,
    pub ticks: Histogram,
    pub sent: Counter,
    closed: Family<Labels, Counter>,
    others_in_b: Gauge<f64, AtomicU64>,
    /// The name and player count of the fullest room, which `others_in_b` describes.
    fullest: std::sync::Mutex<(String, usize)>,
}

impl Metrics {
    pub fn new() -> Self {
        let ticks = Histogram::new(
            linear_buckets(1.0, 1.0, 20)
                .chain([25.0, 33.0, 50.0, 100.0, 1000.0])
                .map(|millis| millis / 1000.0),
        );
        let (rooms, connections, sent, closed, others_in_b, fullest) = Default::default();
        let mut metrics = Self {
            registry: Registry::with_prefix("propertime"),
            rooms,
            connections,
            ticks,
            sent,
            closed,
            others_in_b,
            fullest,
        };
        metrics.registry.register("rooms", "Rooms that are open", metrics.rooms.clone());
        metrics.registry.register(
            "connections",
            "WebSockets that are open",
            metrics.connections.clone(),
        );
        metrics.registry.register(
            "tick_seconds",
            "Wall time from the start of a room's tick until its frames are made",
            metrics.ticks.clone(),
        );
        metrics.registry.register(
            "sent_bytes",
            "Bytes of messages to clients",
            metrics.sent.clone(),
        );
        metrics.registry.register(
            "closed",
            "Connections that have ended, by reason",
            metrics.closed.clone(),
        );
        metrics.registry.register(
            "others_in_b",
            "Mean number of other ships in a player's area B, in the fullest room",
            metrics.others_in_b.clone(),
        );
        metrics
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }

    pub fn record_closed(&self, reason: &str) {
        self.closed.get_or_create(&[("reason", reason.into())]).inc();
    }

    /// Updates `others_in_b` if `room` is the fullest. The metrics never name a room, since its name is
    /// all that it takes to join it.
    pub fn record_stats(&self, room: &str, stats: RoomStats) {
        let mut fullest = crate::rooms::lock(&self.fullest);
        if fullest.0 == room || stats.connected > fullest.1 {
            *fullest = (room.into(), stats.connected);
            self.others_in_b.set(stats.others_in_b);
        }
    }

    pub fn record_room_closed(&self, room: &str) {
        self.record_stats(room, RoomStats::default());
        self.rooms.dec();
    }
}
