//! Logs on standard error, and traces to an OpenTelemetry collector.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::level_filters::LevelFilter;
use tracing::{Level, Metadata, Subscriber};
use tracing_subscriber::filter::{FilterFn, Targets, filter_fn};
use tracing_subscriber::fmt::{self, MakeWriter};
use tracing_subscriber::prelude::*;
use url::Url;

/// These quote payloads, URLs with tokens in them, or statements, even in warnings.
const SILENCED: [&str; 7] =
    ["rmcp", "sea_orm", "serenity", "sqlx::query", "teloxide", "tokio_websockets", "tungstenite"];

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One object a line, with the fields of its spans.
    Json,
}

/// Sends the last traces when it is dropped.
#[must_use]
pub struct Guard(Option<SdkTracerProvider>);

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.as_ref().map(SdkTracerProvider::shutdown) {
            tracing::warn!(%error, "the last traces were not sent");
        }
    }
}

/// Starts logging what `POSTERN_LOG` asks for, and with an endpoint, sending traces by OTLP over HTTP.
pub fn init(format: LogFormat, otlp_endpoint: Option<&Url>) -> Result<Guard> {
    let filter = filter(&std::env::var("POSTERN_LOG").unwrap_or_default())?;
    let guard = Guard(otlp_endpoint.map(exporter).transpose()?);
    subscriber(format, filter, &guard, io::stderr).try_init()?;
    Ok(guard)
}

fn subscriber(
    format: LogFormat,
    filter: FilterFn<impl Fn(&Metadata<'_>) -> bool + Send + Sync + 'static>,
    traces: &Guard,
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
) -> impl Subscriber + Send + Sync + 'static {
    let lines = fmt::layer().with_writer(writer);
    let lines = match format {
        LogFormat::Text => lines.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.with_ansi(false).json().flatten_event(true).with_current_span(false).boxed(),
    };
    let traces = traces.0.as_ref().map(|traces| tracing_opentelemetry::layer().with_tracer(traces.tracer("postern")));
    tracing_subscriber::registry().with(lines).with(traces).with(filter)
}

/// No setting takes a dependency below warnings, where it could log a token or a message.
fn filter(setting: &str) -> Result<FilterFn<impl Fn(&Metadata<'_>) -> bool + use<>>> {
    let directives = setting.split(',').map(str::trim).filter(|directive| !directive.is_empty());
    // A later directive replaces an earlier one.
    let wanted: Targets = Vec::from_iter(["info"].into_iter().chain(directives))
        .join(",")
        .parse()
        .context("`POSTERN_LOG` must look like `debug` or `warn,postern_workers=debug`")?;
    let allowed = Targets::new()
        .with_default(Level::WARN)
        .with_target("postern", Level::TRACE)
        .with_targets(SILENCED.map(|target| (target, LevelFilter::OFF)));
    let finest = wanted.iter().map(|(_, level)| level).chain(wanted.default_level()).fold(LevelFilter::INFO, Ord::max);
    let filter = filter_fn(move |metadata| {
        let (target, level) = (metadata.target(), metadata.level());
        // Spans carry the ids that a warning needs, however quiet the setting.
        let gives_context = metadata.is_span() && *level <= Level::INFO;
        allowed.would_enable(target, level) && (gives_context || wanted.would_enable(target, level))
    });
    Ok(filter.with_max_level_hint(finest))
}

fn exporter(endpoint: &Url) -> Result<SdkTracerProvider> {
    ensure!(matches!(endpoint.scheme(), "http" | "https"), "the OTLP endpoint must start with `http://` or `https://`");
    let mut url = endpoint.clone();
    url.set_path(&format!("{}/v1/traces", endpoint.path().trim_end_matches('/').trim_end_matches("/v1/traces")));
    let exporter = SpanExporter::builder().with_http().with_endpoint(url).build().context("traces cannot be sent")?;
    let resource = Resource::builder().with_service_name("postern").build();
    Ok(SdkTracerProvider::builder().with_resource(resource).with_batch_exporter(exporter).build())
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use postern_test_services::{Canned, Http};
    use serde_json::Value;

    use super::*;

    fn log(setting: &str, traces: &Guard) -> Vec<Value> {
        let (reader, writer) = io::pipe().unwrap();
        let subscriber = subscriber(LogFormat::Json, filter(setting).unwrap(), traces, Mutex::new(writer));
        tracing::subscriber::with_default(subscriber, || {
            let _turn = tracing::info_span!("turn", tenant = "acme").entered();
            tracing::debug!("our detail");
            tracing::info!("our news");
            tracing::warn!(target: "hyper", "their warning");
            tracing::info!(target: "hyper", "their secret");
            tracing::error!(target: "teloxide_core::net", "their secret");
            tracing::error!(target: "rmcp::transport::worker", "their secret");
        });
        io::read_to_string(reader).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    }

    #[test]
    fn lines_carry_ids_and_no_setting_unmutes_a_dependency() {
        for (setting, expected) in [
            ("", &["our news", "their warning"][..]),
            ("warn", &["their warning"]),
            ("trace, hyper=trace, teloxide_core=trace,", &["our detail", "our news", "their warning"]),
        ] {
            let lines = log(setting, &Guard(None));
            assert_eq!(lines.iter().map(|line| &line["message"]).collect::<Vec<_>>(), expected, "{setting}");
            assert_eq!(lines[0]["spans"][0]["tenant"], "acme");
        }
        assert!(filter("postern=loud").is_err());
    }

    #[tokio::test]
    async fn traces_reach_the_collector_by_the_time_the_guard_is_gone() {
        let collector = Http::start([Canned::new(200, "")]);
        log("", &Guard(Some(exporter(&collector.url().parse().unwrap()).unwrap())));
        let request = &collector.requests()[0];
        assert_eq!(request.line, "POST /v1/traces");
        assert!(request.text().contains("acme") && !request.text().contains("their secret"));
    }
}
