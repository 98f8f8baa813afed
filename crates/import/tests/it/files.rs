use postern_import::{ImportError, Source, import};

const SOURCES: [Source; 3] = [Source::OpenClaw, Source::Omnislash, Source::Sophia];

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let openclaw = "{\n  // one bot\n  channels: { discord: { groupPolicy: 'open' } },\n}\n";
    for (source, text) in SOURCES.into_iter().zip([openclaw, crate::omnislash::ACCESS, crate::sophia::SETTINGS]) {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(import(source, &saved).unwrap(), import(source, text).unwrap());
    }
}

#[test]
fn a_backtick_string_is_refused_with_its_line() {
    let error = import(Source::OpenClaw, "{\n  channels: `x`\n}").unwrap_err().to_string();
    assert!(error.contains("line 2") && error.contains("backticks"), "{error}");
}

#[test]
fn an_empty_or_fenced_file_is_named_as_such() {
    for (text, cause) in [("\u{feff}\r\n", "it is empty"), ("```json\n{ channels: {} }\n```", "code fence")] {
        let error = import(Source::OpenClaw, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn files_past_the_limits_or_of_another_kind_are_refused() {
    for source in SOURCES {
        assert_eq!(import(source, &" ".repeat((4 << 20) + 1)), Err(ImportError::TooLarge));
        assert!(import(source, &"[".repeat(1 << 20)).unwrap_err().to_string().contains("32 levels"));
        assert!(matches!(import(source, r#"{"name": "package"}"#), Err(ImportError::Unrecognised(_))));
    }
    let nested = |levels| format!("{{gateway: {}{}}}", "[".repeat(levels), "]".repeat(levels));
    assert!(import(Source::OpenClaw, &nested(31)).is_ok());
    assert!(import(Source::OpenClaw, &nested(32)).is_err());
}

#[test]
fn inheritance_cannot_multiply_a_file_without_bound() {
    let accounts: String = (0..500).map(|id| format!("a{id}: {{}},")).collect();
    let guilds = format!("'1': {{ channels: {{ '2': {{ systemPrompt: '{}' }} }} }}", "x".repeat(1 << 20));
    let text = format!("{{ channels: {{ discord: {{ accounts: {{ {accounts} }}, guilds: {{ {guilds} }} }} }} }}");
    assert_eq!(import(Source::OpenClaw, &text), Err(ImportError::TooMuch));
}
