//! The files that the commands read and write.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use postern_policy::{Policy, Problem, yaml::MAX_BYTES};

use super::report::{Exit, Outcome, Report};

/// The text of a file, or of standard input for `-`. No more is read than it takes to find that it is too large.
pub fn read(path: &Path) -> Outcome<String> {
    let mut bytes = Vec::new();
    let mut fill = |source: &mut dyn Read| source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    let filled = match path.to_str() {
        Some("-") => fill(&mut io::stdin()),
        _ => File::open(path).and_then(|mut file| fill(&mut file)),
    };
    filled.map_err(|error| Report::error(Exit::Usage, format!("cannot read {}: {error}", path.display())))?;

    let refuse = |line: usize, message: String, help: &str| {
        let line = u32::try_from(line).unwrap_or(u32::MAX);
        Report::invalid(path, &[Problem { line, column: 1, message, help: Some(help.to_owned()) }])
    };
    if bytes.len() > MAX_BYTES {
        return Err(refuse(1, format!("the file is larger than {} MiB", MAX_BYTES >> 20), "make it smaller"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let sound = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
        let line = 1 + sound.filter(|byte| **byte == b'\n').count();
        refuse(line, "the file is not UTF-8 text".to_owned(), "save it with the encoding UTF-8")
    })
}

pub fn read_policy(path: &Path) -> Outcome<Policy> {
    Policy::compile(&read(path)?).map_err(|problems| Report::invalid(path, &problems))
}

pub fn write(path: &Path, text: &str) -> Outcome<()> {
    fs::write(path, text)
        .map_err(|error| Report::error(Exit::Usage, format!("cannot write {}: {error}", path.display())))
}
