//! A gateway's processes, as Linux accounts for them.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::Result;

/// Linux reports CPU time in these, whatever its own clock.
const TICK: Duration = Duration::from_millis(10);

/// A process and its descendants. Dropping it kills them.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let log = File::create(log)?;
        Ok(Self(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?))
    }

    /// User and system time so far, with that of children that have ended.
    pub fn cpu(&self) -> Duration {
        let ticks = |id: u32| {
            let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
            fields.skip(11).take(4).filter_map(|field| field.parse::<u32>().ok()).sum::<u32>()
        };
        TICK * self.family().into_iter().map(ticks).sum()
    }

    /// Resident memory, in bytes.
    pub fn memory(&self) -> f64 {
        self.status("VmRSS:")
    }

    /// With the part that is no file's, and that the system therefore can neither share nor drop.
    pub fn memory_in_words(&self) -> String {
        format!("{:.1} MB, of which {:.1} MB are no file's", self.memory() / 1e6, self.status("RssAnon:") / 1e6)
    }

    fn status(&self, field: &str) -> f64 {
        let kibibytes = |id: u32| {
            let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
            status.split(field).nth(1)?.split_whitespace().next()?.parse::<f64>().ok()
        };
        self.family().into_iter().filter_map(kibibytes).sum::<f64>() * 1024.0
    }

    fn family(&self) -> Vec<u32> {
        let (mut family, mut unvisited) = (Vec::new(), vec![self.0.id()]);
        while let Some(id) = unvisited.pop() {
            family.push(id);
            for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
                let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                unvisited.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
        }
        family
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let ids = self.family().into_iter().map(|id| id.to_string());
        Command::new("sh").args(["-c", r#"kill -s KILL "$@""#, "kill"]).args(ids).status().ok();
        self.0.wait().ok();
    }
}
