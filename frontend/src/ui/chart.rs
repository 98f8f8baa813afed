use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::Tone;
use crate::words;

/// One period of a [`Chart`].
#[derive(Clone, PartialEq)]
pub struct Bar {
    pub period: String,
    pub value: u64,
}

/// Counts over time, under their total. The pointer or the arrow keys read out one period.
#[component]
pub fn Chart(title: &'static str, tone: Tone, bars: Vec<Bar>) -> impl IntoView {
    let (count, total) = (bars.len(), bars.iter().map(|bar| bar.value).sum::<u64>());
    let top = ceiling(bars.iter().map(|bar| bar.value).max().unwrap_or(0));
    let picked = RwSignal::new(None::<usize>);
    let column = |(index, bar): (usize, &Bar)| {
        let percent = |share: f64| format!("{}%", share * 100.0);
        let (left, width) = (index as f64 / count as f64, 1.0 / count as f64);
        // The least of counts must still be told from none.
        let height = if bar.value == 0 { 0.0 } else { (bar.value as f64 / top as f64).max(0.02) };
        view! {
            <g class:picked=move || picked.get() == Some(index) on:pointerenter=move |_| picked.set(Some(index))>
                <rect class="chart-lane" x=percent(left) width=percent(width) height="100%" rx="2" />
                <rect x=percent(left + width * 0.15) width=percent(width * 0.7) y=percent(1.0 - height) height=percent(height) rx="1.5" />
            </g>
        }
    };
    let columns = bars.iter().enumerate().map(column).collect_view();
    let [first, last] = [bars.first(), bars.last()].map(|bar| bar.map(|bar| bar.period.clone()));
    let reading = move || {
        let bar = bars.get(picked.get()?)?;
        Some(format!("{} · {}", bar.period, words::number(bar.value)))
    };
    let step = move |event: KeyboardEvent| {
        let end = count.saturating_sub(1);
        picked.set(Some(match (event.key().as_str(), picked.get()) {
            ("ArrowLeft", Some(index)) => index.saturating_sub(1),
            ("ArrowRight", Some(index)) => end.min(index + 1),
            ("Home", _) => 0,
            ("End" | "ArrowLeft" | "ArrowRight", _) => end,
            _ => return,
        }));
        event.prevent_default();
    };
    let description =
        format!("{title} over time, {} in all. The arrow keys read out each period.", words::number(total));
    view! {
        <figure class=tone.on("card chart") aria-label=title>
            <figcaption>
                <span class="muted">{title}</span>
                <span class="small" role="status">{reading}</span>
                <strong>{words::number(total)}</strong>
            </figcaption>
            <span class="chart-scale" aria-hidden="true">{words::rounded(top)}</span>
            <svg
                role="img"
                aria-label=description
                tabindex="0"
                on:keydown=step
                on:blur=move |_| picked.set(None)
                on:pointerleave=move |_| picked.set(None)
            >
                {columns}
            </svg>
            <div class="chart-scale chart-span" aria-hidden="true"><span>{first}</span><span>{last}</span></div>
        </figure>
    }
}

/// The first round number that is no less than `most`.
fn ceiling(most: u64) -> u64 {
    let unit = 10_u64.pow(most.checked_ilog10().unwrap_or(0));
    most.div_ceil(unit).saturating_mul(unit).max(5)
}
