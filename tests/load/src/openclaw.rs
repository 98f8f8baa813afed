//! OpenClaw as a peer, with everything switched off that a gateway does not need.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Result, ensure};
use postern_sandbox::Sandbox;
use serde_json::json;

use crate::{process::Process, traffic::Crowd};

pub fn start(command: &Path, sandbox: &Sandbox, crowd: &Crowd, home: &Path) -> Result<Process> {
    let devices = fs::read_to_string("/proc/net/dev")?;
    let mut names = devices.lines().filter_map(|line| Some(line.split_once(':')?.0.trim()));
    ensure!(names.all(|name| name == "lo"), "a peer runs only where loopback is the whole network; use `make bench`");

    let (origin, off) = (sandbox.origin().to_string(), json!({"enabled": false}));
    let model =
        json!({"id": "scripted", "name": "scripted", "input": ["text"], "contextWindow": 200_000, "maxTokens": 4096});
    let provider = json!({"baseUrl": format!("{origin}/v1"), "apiKey": crowd.world.api_key(), "api": "openai-completions", "models": [model]});
    let agents = json!({
        "model": {"primary": "sandbox/scripted"}, "maxConcurrent": 20, "skills": [], "skipBootstrap": true,
        "heartbeat": {"every": "0m"},
    });
    let telegram = json!({
        "enabled": true, "apiRoot": origin, "botToken": crowd.world.bot("telegram")?.token, "dmPolicy": "open",
        "allowFrom": ["*"], "streaming": {"mode": "off"},
    });
    let settings = json!({
        "agents": {"defaults": agents},
        "channels": {"telegram": telegram},
        "gateway": {"mode": "local", "bind": "loopback", "controlUi": off, "auth": {"mode": "token", "token": "x".repeat(40)}},
        "messages": {"inbound": {"debounceMs": 0}},
        "models": {"mode": "replace", "catalogRefresh": off, "providers": {"sandbox": provider}},
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
        "session": {"dmScope": "per-account-channel-peer"},
        "tools": {"profile": "minimal"},
        "update": {"checkOnStart": false, "auto": off},
        "discovery": {"mdns": {"mode": "off"}},
        "browser": off, "cron": off, "telemetry": off,
    });
    fs::create_dir_all(home.join(".openclaw"))?;
    fs::write(home.join(".openclaw/openclaw.json"), settings.to_string())?;
    let quiet = ["OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_OFFLINE", "DO_NOT_TRACK"];
    let mut command = Command::new(command);
    command.args(["gateway", "run"]).env_clear().env("HOME", home).env("PATH", env::var("PATH")?);
    Process::start(command.envs(quiet.map(|name| (name, "1"))), &home.join("openclaw.log"))
}
