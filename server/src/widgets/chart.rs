//! Charts as inline SVG. Widths are in per cent and heights in pixels, so text keeps its size on a phone.

use maud::{Markup, html};
use postern_gate::widgets::{Chart, ChartKind, figure};

const BAR: usize = 12;
const BAR_PITCH: usize = 17;
const BAR_LABEL: usize = 22;
const BAR_GAP: usize = 10;
const PLOT: f64 = 200.0;
/// Under a line, and then half as many on a phone.
const MOST_LABELS: usize = 7;
/// With more points than this, their dots would hide the line.
const MOST_DOTS: usize = 24;

/// The values at the two ends of an axis.
#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    /// It includes zero, so that no difference looks larger than it is.
    fn of(chart: &Chart) -> Self {
        let values = chart.series.iter().flat_map(|series| &series.values);
        let (low, high) = values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        Self { low, high: if high - low < 1e-12 { low + 1.0 } else { high } }
    }

    /// The scale grown to round numbers, and those numbers.
    fn with_ticks(self) -> (Self, Vec<f64>) {
        let least = (self.high - self.low) / 5.0;
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|it| *it >= least).unwrap_or(10.0 * power);
        let (first, last) = ((self.low / step).floor(), (self.high / step).ceil());
        let ticks = (0..8).map(|index| first + f64::from(index)).take_while(|tick| *tick <= last);
        (Self { low: first * step, high: last * step }, ticks.map(|tick| tick * step).collect())
    }

    /// From 0 to 1.
    fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

pub fn draw(chart: &Chart) -> Markup {
    html! {
        ul.legend {
            @for (index, series) in chart.series.iter().enumerate() { li class={ "series-" (index) } { (series.name) } }
        }
        @match chart.kind {
            ChartKind::Bar => div.bars { (bars(chart)) },
            ChartKind::Line => div.lines { (lines(chart)) },
        }
    }
}

/// They lie on their side, where a label of any length has room.
fn bars(chart: &Chart) -> Markup {
    let (scale, pitch) = (Scale::of(chart), BAR_LABEL + BAR_PITCH * chart.series.len() + BAR_GAP);
    html! {
        svg role="img" aria-label={ "Bar chart: " (chart.title) } height=(pitch * chart.labels.len() - BAR_GAP) {
            @for (row, label) in chart.labels.iter().enumerate() {
                text.label.wide y=(row * pitch + 15) { (clipped(label, 72)) }
                text.label.narrow y=(row * pitch + 15) { (clipped(label, 36)) }
                @if scale.low < 0.0 {
                    @let zero = percent(scale.share(0.0));
                    line.grid.zero x1=(zero) x2=(zero)
                        y1=(row * pitch + BAR_LABEL - 3) y2=((row + 1) * pitch - BAR_GAP - 2) {}
                }
                @for (index, series) in chart.series.iter().enumerate() {
                    @let value = series.values.get(row).copied().unwrap_or_default();
                    @let (start, end) = (scale.share(value.min(0.0)), scale.share(value.max(0.0)));
                    @let top = row * pitch + BAR_LABEL + index * BAR_PITCH;
                    rect class={ "series-" (index) } x=(percent(start)) y=(top)
                        width=(percent(end - start)) height=(BAR) rx="3" {}
                    text x=(percent(end)) dx="7" y=(top + BAR - 2) { (brief(value)) }
                }
            }
        }
    }
}

fn lines(chart: &Chart) -> Markup {
    let ((scale, ticks), count) = (Scale::of(chart).with_ticks(), chart.labels.len());
    let every = count.div_ceil(MOST_LABELS).max(1);
    let x = |index: usize| percent(index as f64 / (count.max(2) - 1) as f64);
    let y = |value: f64| format!("{:.1}", PLOT * (1.0 - scale.share(value)));
    html! {
        svg role="img" aria-label={ "Line chart: " (chart.title) } height=(PLOT + 26.0) {
            @for tick in ticks {
                line.grid.zero[tick == 0.0] x1="0" x2="100%" y1=(y(tick)) y2=(y(tick)) {}
                text x="-10" y=(y(tick)) dy="4" text-anchor="end" { (brief(tick)) }
            }
            @for (shown, (index, label)) in chart.labels.iter().enumerate().step_by(every).enumerate() {
                @let (anchor, shift) = if index + 1 == count { ("end", 8) } else { ("middle", 0) };
                text.wide[shown % 2 == 1 && count > 4] x=(x(index)) dx=(shift) y=(PLOT + 22.0) text-anchor=(anchor) {
                    (clipped(label, 10))
                }
            }
            @for (index, series) in chart.series.iter().enumerate() {
                g class={ "series-" (index) } {
                    @for (from, [start, end]) in series.values.array_windows().enumerate() {
                        line x1=(x(from)) y1=(y(*start)) x2=(x(from + 1)) y2=(y(*end)) {}
                    }
                    @for (at, value) in series.values.iter().enumerate().filter(|_| count <= MOST_DOTS) {
                        circle cx=(x(at)) cy=(y(*value)) r="3.5" {}
                    }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

fn clipped(label: &str, most: usize) -> String {
    if label.chars().count() > most { label.chars().take(most - 1).chain(['…']).collect() } else { label.to_owned() }
}

/// To four digits. The table has the rest.
fn brief(value: f64) -> String {
    let units = [(1e12, 1e12, "T"), (1e9, 1e9, "B"), (1e6, 1e6, "M"), (1e4, 1e3, "k")];
    let (_, unit, mark) = units.into_iter().find(|(from, ..)| value.abs() >= *from).unwrap_or((0.0, 1.0, ""));
    if value != 0.0 && value.abs() < 1e-3 {
        return format!("{value:.0e}");
    }
    format!("{}{mark}", figure(format!("{:.3e}", value / unit).parse().unwrap_or(value)))
}
