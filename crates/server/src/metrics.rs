//! What the server counts for Prometheus.

use prometheus::core::Collector;
use prometheus::{
    HistogramVec, IntCounter, IntCounterVec, IntGauge, Registry, Result, TextEncoder,
    histogram_opts, opts,
};

/// In seconds.
const DURATIONS: [f64; 9] = [0.001, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];

pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) requests: IntCounterVec,
    pub(crate) durations: HistogramVec,
    pub(crate) refusals: IntCounterVec,
    pub(crate) evictions: IntCounter,
    pub(crate) entries: IntGauge,
    pub(crate) pending_audits: IntGauge,
    pub(crate) flags: IntGauge,
    pub(crate) open_games: IntGauge,
    pub(crate) database_bytes: IntGauge,
}

impl Metrics {
    pub(crate) fn new() -> Result<Self> {
        let registry = Registry::new_custom(Some("tileproof".into()), None)?;
        let counters =
            |name, help, labels| listed(&registry, IntCounterVec::new(opts!(name, help), labels)?);
        let gauge = |name, help| listed(&registry, IntGauge::new(name, help)?);
        let durations =
            histogram_opts!("request_duration_seconds", "Time to answer.", DURATIONS.to_vec());
        let evictions = IntCounter::new("evictions_total", "Connections closed to make room.")?;
        Ok(Self {
            requests: counters("requests_total", "Answers.", &["method", "route", "status"])?,
            durations: listed(&registry, HistogramVec::new(durations, &["route"])?)?,
            refusals: counters("refusals_total", "Refusals.", &["code"])?,
            evictions: listed(&registry, evictions)?,
            entries: gauge("entries", "Entries ever made.")?,
            pending_audits: gauge("pending_audits", "Entries that wait for the luck audit.")?,
            flags: gauge("flags", "Flagged entries that wait for review.")?,
            open_games: gauge("open_games", "Refereed games in play.")?,
            database_bytes: gauge("database_bytes", "The size of the database.")?,
            registry,
        })
    }

    pub(crate) fn text(&self) -> Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

fn listed<M: Collector + Clone + 'static>(registry: &Registry, metric: M) -> Result<M> {
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}
