//! Series, gathered and then written in Prometheus's text format.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use super::meters::Histogram;

#[derive(Debug, Default)]
pub(super) struct Page(Vec<Metric>);

#[derive(Debug)]
pub(super) struct Metric {
    name: &'static str,
    help: &'static str,
    kind: MetricType,
    series: Vec<(Vec<(&'static str, String)>, Value)>,
}

#[derive(Debug)]
pub(super) enum Value {
    Count(i64),
    Seconds(f64),
    /// The sum, and each bucket's upper bound and count.
    Spread(f64, Vec<(f64, u64)>),
}

impl Page {
    pub(super) fn counter(&mut self, name: &'static str, help: &'static str) -> &mut Metric {
        self.metric(name, help, MetricType::Counter)
    }

    pub(super) fn gauge(&mut self, name: &'static str, help: &'static str) -> &mut Metric {
        self.metric(name, help, MetricType::Gauge)
    }

    pub(super) fn histogram(&mut self, name: &'static str, help: &'static str) -> &mut Metric {
        self.metric(name, help, MetricType::Histogram)
    }

    pub(super) fn into_text(self) -> Result<String, fmt::Error> {
        let (mut registry, mut page) = (Registry::with_prefix("hookledger"), String::new());
        registry.register_collector(Box::new(self));
        text::encode_registry(&mut page, &registry).map(|()| page)
    }

    fn metric(&mut self, name: &'static str, help: &'static str, kind: MetricType) -> &mut Metric {
        self.0.push_mut(Metric { name, help, kind, series: Vec::new() })
    }
}

impl Metric {
    pub(super) fn add(&mut self, labels: &[(&'static str, &str)], value: Value) {
        // The format has an escape for a line feed, and for no other control character.
        let plain = |text: &str| text.chars().flat_map(escape_control).collect();
        self.series.push((labels.iter().map(|(name, it)| (*name, plain(it))).collect(), value));
    }
}

impl Value {
    pub(super) fn from_ms(ms: i64) -> Self {
        Self::Seconds(ms as f64 / 1000.0)
    }

    /// `per_unit` of the histogram's units make one of the metric's.
    pub(super) fn spread(histogram: &Histogram, bounds: &[u64], per_unit: f64) -> Self {
        let bounds = bounds.iter().map(|bound| *bound as f64 / per_unit).chain([f64::INFINITY]);
        let counts = histogram.counts.iter().map(|count| count.load(Relaxed));
        Self::Spread(histogram.sum.load(Relaxed) as f64 / per_unit, bounds.zip(counts).collect())
    }
}

/// Backslashes are doubled too, so that two names never become one label.
fn escape_control(character: char) -> Vec<char> {
    match character.is_control() || character == '\\' {
        true => character.escape_default().collect(),
        false => vec![character],
    }
}

impl Collector for Page {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        for Metric { name, help, kind, series } in &self.0 {
            let mut metric = encoder.encode_descriptor(name, help, None, *kind)?;
            for (labels, value) in series {
                // OpenMetrics names a counter without its `_total`, which promtool and older
                // scrapers take for another metric. Written as a gauge is, it keeps its full name.
                let mut metric = metric.encode_family(labels)?;
                match value {
                    Value::Count(count) => metric.encode_gauge(count),
                    Value::Seconds(seconds) => metric.encode_gauge(seconds),
                    Value::Spread(sum, buckets) => {
                        let count = buckets.iter().map(|(_, count)| count).sum();
                        metric.encode_histogram::<NoLabelSet>(*sum, count, buckets, None)
                    }
                }?;
            }
        }
        Ok(())
    }
}
