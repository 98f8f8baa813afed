//! Asks one model for one step, as often as that may help.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::StreamExt;
use postern_egress::{Egress, Incoming};
use serde_json::Value;
use tokio::sync::watch;

use crate::compact::weight;
use crate::draft::Draft;
use crate::failure::{Failure, is_error, quote_body};
use crate::objection::Objection;
use crate::outgoing::{Allowance, Outgoing};
use crate::protocol::Protocol;
use crate::text::{show, spoken_so_far};
use crate::{Kind, Model, Prompt, ToolCall, webhook};

const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(400)).with_max_times(2).with_jitter();

/// Enough to get from the default size to that of a context of 2,000 tokens.
const MOST_HALVINGS: u32 = 6;

/// Events that arrive together are shown together, since showing copies the whole text.
const EVENTS_AT_ONCE: usize = 256;

pub(crate) struct Asking<'a> {
    egress: Egress,
    model: &'a Model,
    prompt: &'a Prompt,
    so_far: &'a watch::Sender<String>,
    /// What a webhook knows the step by.
    id: String,
    allowance: Allowance,
    halvings: u32,
    /// What all tries have cost, kept up to date so that it outlasts a time-out.
    pub(crate) tokens: u64,
    /// The refusal after which tools were left out.
    pub(crate) without_tools: Option<String>,
}

impl<'a> Asking<'a> {
    pub(crate) fn new(
        egress: &Egress,
        model: &'a Model,
        prompt: &'a Prompt,
        so_far: &'a watch::Sender<String>,
    ) -> Self {
        let id = if prompt.id.is_empty() { webhook::new_id() } else { prompt.id.clone() };
        let streamed = model.endpoint.kind != Kind::Webhook;
        let allowance = Allowance { tools: true, images: true, streamed, room: None };
        let egress = model.endpoint.egress(egress);
        Self { egress, model, prompt, so_far, id, allowance, halvings: 0, tokens: 0, without_tools: None }
    }

    pub(crate) async fn run(&mut self) -> Result<(String, Vec<ToolCall>), Failure> {
        let mut backoffs = RETRIES.build();
        show(self.so_far, "");
        loop {
            let outgoing = self.outgoing();
            let draft = self.ask(&outgoing).await;
            let outcome = draft.and_then(|draft| draft.finish(self.prompt, self.model.endpoint.key()));
            show(self.so_far, outcome.as_ref().map_or("", |(text, _)| text));
            let Err(failure) = outcome else { return outcome };
            match Objection::to(&outgoing, &failure) {
                Some(Objection::Length) if self.halve(&outgoing) => {}
                Some(Objection::Length) => return Err(failure),
                Some(Objection::Tools) => {
                    self.allowance.tools = false;
                    self.without_tools = (!outgoing.tools.is_empty()).then(|| failure.for_tenant(&self.model.endpoint));
                }
                Some(Objection::Images) => self.allowance.images = false,
                Some(Objection::Streaming) => self.allowance.streamed = false,
                None => {
                    let wait = backoffs.next().and_then(|backoff| failure.retry_in(backoff));
                    tokio::time::sleep(wait.ok_or(failure)?).await;
                }
            }
        }
    }

    fn outgoing(&self) -> Outgoing<'a> {
        Outgoing::new(self.prompt, self.model.endpoint.kind, self.allowance)
    }

    /// False if there is nothing more to leave out.
    fn halve(&mut self, sent: &Outgoing<'_>) -> bool {
        self.halvings += 1;
        self.allowance.room = Some(weight(&sent.entries) / 2);
        self.halvings <= MOST_HALVINGS && self.outgoing().weight() < sent.weight()
    }

    async fn ask(&mut self, outgoing: &Outgoing<'_>) -> Result<Draft, Failure> {
        let Model { endpoint, name } = self.model;
        let Some(protocol) = endpoint.kind.protocol() else {
            let draft = webhook::step(&self.egress, self.model, &self.id, &self.prompt.turn, outgoing).await?;
            self.tokens += draft.counted;
            return Ok(draft);
        };
        let incoming = endpoint.chat(&self.egress, protocol, &protocol.request(name, outgoing)).await?;
        if incoming.has_events() {
            return self.follow(incoming, protocol, outgoing.weight()).await;
        }
        let reply = endpoint.json(&incoming.whole().await?)?;
        let draft = protocol.read_whole(&reply).ok_or(Failure::Unexpected("a model's answer"))?;
        self.tokens += cost(&draft, outgoing.weight());
        Ok(draft)
    }

    async fn follow(&mut self, incoming: Incoming, protocol: &dyn Protocol, sent: usize) -> Result<Draft, Failure> {
        let (mut draft, spent_before) = (Draft::default(), self.tokens);
        let mut batches = incoming.events().ready_chunks(EVENTS_AT_ONCE);
        while let Some(batch) = batches.next().await {
            for event in batch {
                let event = event?;
                let data = event.data.as_deref().unwrap_or_default().trim();
                let json = serde_json::from_str::<Value>(data);
                if event.event.as_deref() == Some("error") || json.as_ref().is_ok_and(is_error) {
                    return Err(Failure::BrokeOff { said: quote_body(data.as_bytes(), self.model.endpoint.key()) });
                }
                match data {
                    "" => continue,
                    "[DONE]" => draft.ended = true,
                    _ => protocol.read_event(&json.map_err(|_| Failure::Unexpected("a stream of JSON"))?, &mut draft),
                }
                self.tokens = spent_before + cost(&draft, sent);
                draft.check_size()?;
                if draft.ended {
                    return Ok(draft);
                }
            }
            show(self.so_far, spoken_so_far(&draft.text));
        }
        // Some servers just hang up after the reason to stop.
        if draft.stop_reason.is_some() { Ok(draft) } else { Err(Failure::BrokeOff { said: String::new() }) }
    }
}

/// Where the endpoint did not count, a token is about four bytes.
fn cost(draft: &Draft, sent: usize) -> u64 {
    let estimate = |bytes: usize| bytes.div_ceil(4) as u64;
    match draft.counted {
        0 => estimate(sent + draft.written),
        // The output is counted only at the end, which may never come.
        counted if draft.counted_input > 0 && draft.stop_reason.is_none() => {
            counted.max(draft.counted_input + estimate(draft.written))
        }
        counted => counted,
    }
}
