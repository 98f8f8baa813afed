//! What a command prints, for people and for programs, and how it exits.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    path::Path,
    process::ExitCode,
};

use postern_policy::{Change, Problem, TestFailure, Warning, edit::Edit};
use serde_json::{Value, json};

/// The error is the report of a command that stopped early.
pub type Outcome<T = Report> = Result<T, Box<Report>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Fine = 0,
    /// Something is invalid, fails or widens.
    Failed = 1,
    Usage = 2,
}

pub struct Report {
    exit: Exit,
    /// Takes the place of `output` under `--json`.
    json: Value,
    output: String,
    /// For standard error, with or without `--json`.
    remarks: String,
}

impl Report {
    pub fn new(json: Value) -> Self {
        Self { exit: Exit::Fine, json, output: String::new(), remarks: String::new() }
    }

    /// A document, which is printed byte for byte.
    pub fn document(json: Value, text: String) -> Self {
        Self { output: text, ..Self::new(json) }
    }

    pub fn error(exit: Exit, message: impl Display) -> Box<Self> {
        let mut report = Self { exit, ..Self::new(json!({ "ok": false, "error": message.to_string() })) };
        report.remark(format!("error: {message}"));
        Box::new(report)
    }

    /// A file that cannot be used. Its JSON has the fields that `check` gives.
    pub fn invalid(path: &Path, problems: &[Problem]) -> Box<Self> {
        let mut report = Self::new(findings(path, problems, &[], &[]));
        report.list_faults(path, problems, &[]);
        Box::new(report)
    }

    pub fn fail_if(&mut self, failed: bool) {
        if failed {
            self.exit = Exit::Failed;
        }
    }

    pub fn say(&mut self, line: impl Display) {
        push_line(&mut self.output, line);
    }

    pub fn remark(&mut self, line: impl Display) {
        push_line(&mut self.remarks, line);
    }

    /// Lists them as compilers do, so that editors and CI can jump to the line. Any one fails the command.
    pub fn list_faults(&mut self, path: &Path, problems: &[Problem], failing_tests: &[TestFailure]) {
        let file = path.display();
        for Problem { line, column, message, help } in problems {
            self.remark(format!("{file}:{line}:{column}: error: {message}"));
            help.iter().for_each(|help| self.remark(format!("  help: {help}")));
        }
        for TestFailure { name, line, message } in failing_tests {
            self.remark(format!("{file}:{line}: error: the test `{name}` fails: {message}"));
        }
        self.fail_if(!problems.is_empty() || !failing_tests.is_empty());
    }

    pub fn list_warnings(&mut self, path: &Path, warnings: &[Warning]) {
        for Warning { code, message, fix, line } in warnings {
            self.say(format!("{}:{line}: warning: {message} [{code}]", path.display()));
            self.say(format!("  fix: {fix}"));
        }
    }

    pub fn list_changes(&mut self, widenings: &[Change], narrowings: &[Change]) {
        for (heading, changes) in [("This edit opens:", widenings), ("This edit closes:", narrowings)] {
            if !changes.is_empty() {
                self.say(heading);
            }
            changes.iter().for_each(|change| self.list_change(change));
        }
        if widenings.is_empty() {
            self.say(if narrowings.is_empty() { "This edit opens and closes nothing." } else { "It opens nothing." });
        }
    }

    fn list_change(&mut self, change: &Change) {
        self.say(format!("- {}", change.summary));
        change.details.iter().for_each(|detail| self.say(format!("    {detail}")));
        change.example.iter().for_each(|event| self.say(format!("    example: {}", json!(event))));
        let Some(fix) = &change.fix else { return };
        self.say(format!("    fix: {}", fix.label));
        for edit in &fix.edits {
            if let Edit::Set { path, value } = edit {
                self.say(format!("      set {} to {value}", path.join(" > ")));
            }
        }
    }

    pub fn print(self, as_json: bool) -> ExitCode {
        let output = if as_json { format!("{:#}\n", self.json) } else { self.output };
        let printed = io::stdout().write_all(output.as_bytes()).and_then(|()| io::stdout().flush());
        match printed.and(io::stderr().write_all(self.remarks.as_bytes())) {
            // A reader that has seen enough, as `head` does, changes nothing about the result.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                writeln!(io::stderr(), "error: cannot print the result: {error}").ok();
                ExitCode::FAILURE
            }
            _ => ExitCode::from(self.exit as u8),
        }
    }
}

/// What checking a file has found, as JSON.
pub fn findings(path: &Path, problems: &[Problem], failing_tests: &[TestFailure], warnings: &[Warning]) -> Value {
    json!({
        "ok": problems.is_empty() && failing_tests.is_empty(),
        "file": path.display().to_string(),
        "problems": problems,
        "failing_tests": failing_tests,
        "warnings": warnings,
    })
}

/// Lines quote what people wrote, which must not be able to steer a terminal or to forge a line.
fn push_line(text: &mut String, line: impl Display) {
    text.push_str(&line.to_string().replace(char::is_control, "\u{fffd}"));
    text.push('\n');
}
