use leptos::html::Textarea;
use leptos::prelude::*;
use postern_api::engine::Problem;

/// As the stylesheet sets it.
const LINE_HEIGHT: i32 = 20;
/// More lines than the editor can show at once. Only these are painted, so a long policy types as fast as a short one.
const PAINTED_LINES: usize = 80;

/// Moves the caret of the editor in `area` to a line, and selects it.
pub fn select_line(area: NodeRef<Textarea>, line: u32) {
    let Some(area) = area.get_untracked() else { return };
    let text = area.value();
    let offset =
        |lines: u32| text.split_inclusive('\n').take(lines as usize).flat_map(str::encode_utf16).count() as u32;
    area.focus().and_then(|()| area.set_selection_range(offset(line.saturating_sub(1)), offset(line))).ok();
    area.set_scroll_top(line as i32 * LINE_HEIGHT - area.client_height() / 2);
}

/// A YAML editor: a transparent text area over its own lines, numbered and coloured.
#[component]
pub fn Editor(
    area: NodeRef<Textarea>,
    text: Memo<String>,
    problems: Memo<Vec<Problem>>,
    read_only: Signal<bool>,
    on_input: Callback<String>,
) -> impl IntoView {
    let (top, left) = (RwSignal::new(0), RwSignal::new(0));
    let first = Memo::new(move |_| (top.get() / LINE_HEIGHT).max(0));
    let follow_scroll = move |_| {
        if let Some(area) = area.get() {
            top.set(area.scroll_top());
            left.set(area.scroll_left());
        }
    };
    // Writing back what was just typed would move the caret and empty the undo history.
    Effect::new(move || {
        if let Some(area) = area.get().filter(|area| *text.read() != area.value()) {
            area.set_value(&text.read());
        }
    });
    let lines = move || {
        let (text, problems) = (text.read(), problems.read());
        let lines = (1..).zip(text.split('\n')).skip(first.get() as usize).take(PAINTED_LINES);
        lines
            .map(|(number, line)| paint(number, line, problems.iter().find(|problem| problem.line == number)))
            .collect_view()
    };
    view! {
        <div class="editor">
            <div
                class="editor-lines"
                aria-hidden="true"
                style:top=move || format!("{}px", first.get() * LINE_HEIGHT - top.get())
                style=("--scrolled", move || format!("{}px", -left.get()))
            >
                {lines}
            </div>
            <textarea
                node_ref=area
                aria-label="Policy"
                wrap="off"
                spellcheck="false"
                autocapitalize="off"
                readonly=read_only
                on:scroll=follow_scroll
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </div>
    }
}

/// Colours a line's key and comment by their look alone; the server says what the text means.
fn paint(number: u32, line: &str, problem: Option<&Problem>) -> impl IntoView + use<> {
    let comment = if line.starts_with('#') { Some(0) } else { line.find(" #") };
    let (code, comment) = line.split_at(comment.unwrap_or(line.len()));
    let key = code.find(": ").or_else(|| code.trim_end().strip_suffix(':').map(str::len));
    let (key, value) = code.split_at(key.unwrap_or(0));
    let error = problem.map(|problem| view! { <span class="error">{problem.message.replace('`', "")}</span> });
    view! {
        <div class="editor-line" class:faulty=problem.is_some()>
            <span class="number">{number}</span>
            <code><span class="key">{key.to_owned()}</span>{value.to_owned()}<span class="comment">{comment.to_owned()}</span></code>
            {error}
        </div>
    }
}
