//! Everything fails, with the log at its most verbose, and no secret comes out.

use std::{fs, net::TcpListener};

use postern_api::{BotSettings, Delivery};
use postern_sandbox::{Disruption, Effect, Fault, Scope, Target};
use postern_test_services::{Canned, Http, Postgres};
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{BOTS, METRICS_TOKEN, Process, SECRET_KEY, Site, Tenant, until};

/// A tenant's key for a service of its own, and what it has put in that service's URL.
const KEY: &str = "the-key-of-the-tenants-service";
const IN_URL: &str = "the-secret-in-a-url";

struct Scene<'a> {
    site: &'a Site,
    server: &'a Process,
    tenant: &'a Tenant,
}

impl Scene<'_> {
    /// Makes a request of the tenant's, and searches the answer.
    async fn call(&self, method: Method, path: &str, body: Value) -> (u16, String) {
        let url = format!("{}/api/v1/tenants/{}{path}", self.server.origin, self.tenant.id);
        let request = client().request(method, url).bearer_auth(&self.tenant.token);
        self.search(path, if body.is_null() { request } else { request.json(&body) }).await
    }

    async fn search(&self, place: &str, request: reqwest::RequestBuilder) -> (u16, String) {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), format!("{:?}", response.headers()));
        let text = response.text().await.unwrap();
        self.site.secrets.check(place, &format!("{headers}\n{text}"));
        (status, text)
    }

    /// A model, a webhook agent, an MCP server and an alert webhook that quote the key, or speak no HTTP.
    async fn fail_the_tenants_services(&self) {
        let Self { tenant, site, .. } = self;
        tenant.api.put_provider("own", &provider("openai", "https://models.invalid")).await.unwrap();
        tenant.publish(&tenant.policy().replace("main/scripted", "own/scripted")).await;
        let quoting = json!({"error": {"message": format!("Bearer {KEY} is wrong")}});
        let redirect = Canned::new(302, "").header("Location", &format!("/login?key={KEY}"));
        for reply in [Canned::new(401, &quoting), Canned::new(200, &quoting), redirect, Canned::Raw(KEY.into())] {
            let service = Http::start([reply]);
            let url = format!("{}/v1?key={IN_URL}", service.url());
            for kind in ["anthropic", "webhook", "openai"] {
                tenant.api.put_provider("own", &provider(kind, &url)).await.unwrap();
                let (_, result) = self.call(Method::POST, "/providers/own/test", json!({"model": "small"})).await;
                assert!(result.contains(r#""error":""#), "{result}");
            }
            assert!(tenant.ask("ada", "discord-dm-ada", "hello").await.contains("Sorry"));
            assert_eq!(self.call(Method::PUT, "/mcp-servers/crm", json!({"url": url, "token": KEY})).await.0, 422);
            assert!(!service.requests().is_empty());
        }
        tenant.publish(&tenant.policy()).await;

        let hook = Http::start([Canned::Raw("no HTTP".into())]);
        site.secrets.plant(&tenant.api.put_alert_webhook(&format!("{}/{IN_URL}", hook.url())).await.unwrap().secret);
        self.call(Method::POST, "/alert-webhook/test", Value::Null).await;
        assert!(!hook.requests().is_empty());
    }

    async fn fail_the_platforms(&self) {
        let (tenant, world) = (self.tenant, &self.tenant.world);
        let limit = Effect::RateLimit { retry_after: 1.0, scope: Scope::User };
        for bot in BOTS {
            let dm = format!("{bot}-dm-ada");
            for effect in [Effect::Cut, Effect::Status(502), limit] {
                world.inject(Fault::new(Target::Send, effect).bot(bot).times(1)).unwrap();
                world.say("ada", &dm, &format!("after {effect:?}")).unwrap();
                tenant.reply_with(&dm, format!("{effect:?}").get(..3).unwrap()).await;
            }
            world.inject(Fault::new(Target::Send, Effect::Status(403)).bot(bot)).unwrap();
            world.say("ada", &dm, "refused").unwrap();
            let is_told =
                |all: &Vec<postern_api::Incident>| all.iter().any(|it| it.kind == "reply_failed" && it.bot == bot);
            until(async || tenant.api.incidents().await.unwrap(), is_told).await;

            for effect in [Effect::Cut, Effect::Status(502), Effect::Status(404)] {
                world.inject(Fault::new(Target::Request, effect).bot(bot)).unwrap();
                let (status, _) = self.call(Method::PUT, &format!("/bots/{bot}"), json!(tenant.settings(bot))).await;
                assert!(matches!(status, 422 | 502), "{status}");
                world.clear_faults();
            }
        }
        for disruption in [Disruption::Drop, Disruption::InvalidSession { resumable: false }] {
            world.disrupt("discord", disruption).unwrap();
            tenant.ask("ada", "discord-dm-ada", "still there?").await;
        }

        // Many programs put the token in their webhook's path.
        let foreign_webhook = Some(format!("https://other.invalid/{}", tenant.settings("telegram").token));
        world.configure("telegram", postern_sandbox::BotSettings { foreign_webhook, ..Default::default() }).unwrap();
        tenant.api.restart_bot("telegram").await.unwrap();
        tenant.status("telegram", "foreign_webhook").await;
        assert!(self.call(Method::GET, "/bots", Value::Null).await.1.contains("other.invalid"));

        for bot in BOTS {
            let revoked = json!(tenant.settings(bot));
            world.revoke_token(bot).unwrap();
            tenant.status(bot, "token_revoked").await;
            assert_eq!(self.call(Method::PUT, &format!("/bots/{bot}"), revoked).await.0, 422);
        }
    }

    async fn search_what_can_be_read(&self, worker: &Process) {
        for (path, proof) in [
            ("/incidents", "model_failed"),
            ("/bots", "token_revoked"),
            ("/export", "reply_failed"),
            ("/audit.csv", "provider"),
            ("/decisions.csv", "answer"),
            ("/usage.csv", "discord"),
            ("/tasks", "items"),
        ] {
            let (status, text) = self.call(Method::GET, path, Value::Null).await;
            assert!(status == 200 && text.contains(proof), "{path}: {text}");
        }
        for decision in self.tenant.decisions().await {
            assert_eq!(self.call(Method::GET, &format!("/decisions/{}", decision.id), Value::Null).await.0, 200);
        }
        for process in [self.server, worker] {
            let request = client().get(format!("{}/metrics", process.origin)).bearer_auth(METRICS_TOKEN);
            assert!(self.search("/metrics", request).await.1.contains("postern_"));
        }
        for view in ["slots", "workers", "budgets", "tenants"] {
            self.site.secrets.check(view, &self.site.admin::<Value>(&[view]).await.to_string());
        }
    }
}

fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

fn provider(kind: &str, url: &str) -> postern_api::ProviderSettings {
    serde_json::from_value(json!({"kind": kind, "base_url": url, "api_key": KEY})).unwrap()
}

#[tokio::test]
async fn no_failure_brings_a_secret_into_a_log_an_error_the_metrics_or_an_export() {
    let postgres = Postgres::start();
    let site = Site::shared(&postgres).await;
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    site.set("PUBLIC_URL", format!("http://{address}"));
    let worker = site.worker("one").await;
    site.set("LISTEN", address);
    let server = site.start("server").await;
    let tenant = site.tenant("leaky", &server).await.ready().await;
    let pushed = BotSettings { delivery: Some(Delivery::Webhook), ..tenant.settings("telegram") };
    tenant.api.put_bot("telegram", &pushed).await.unwrap();
    site.plant_webhook_secret(&tenant).await;
    site.secrets.plant(KEY);
    site.secrets.plant(IN_URL);

    let scene = Scene { site: &site, server: &server, tenant: &tenant };
    scene.fail_the_tenants_services().await;
    scene.fail_the_platforms().await;
    scene.search_what_can_be_read(&worker).await;

    site.redis.as_ref().unwrap().kill();
    scene.call(Method::GET, "/bots", Value::Null).await;
    postgres.stop();
    assert_eq!(scene.call(Method::GET, "/bots", Value::Null).await.0, 503);
    assert_eq!(scene.search("/readyz", client().get(format!("{}/readyz", worker.origin))).await.0, 503);
    let refusal = tokio::process::Command::from(site.command(&["admin", "slots"])).output().await.unwrap();
    assert!(!refusal.status.success());
    site.secrets.check("a command's refusal", &String::from_utf8_lossy(&refusal.stderr));
}

#[tokio::test]
async fn the_rig_knows_each_kind_of_secret_untold() {
    let site = Site::shared(Postgres::shared()).await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("known", &postern).await;
    let mut secrets = vec![SECRET_KEY.to_owned(), tenant.token.clone(), tenant.world.api_key()];
    secrets.extend(BOTS.map(|bot| tenant.settings(bot).token.replace(':', "%3A")));
    secrets.extend(["DATABASE_URL", "REDIS_URL"].map(|name| site.setting(name)));
    for secret in secrets {
        assert_eq!(site.secrets.leak_in(&format!("fine\n{secret}\nfine")), Some(secret.as_str()));
    }
}

#[tokio::test]
#[should_panic(expected = "serve.log holds a secret")]
async fn a_secret_in_a_log_fails_its_test() {
    let site = Site::local().await;
    site.start("serve").await.drain().await;
    let key = fs::read_to_string(site.home.path().join("data/secret.key")).unwrap();
    fs::write(site.home.path().join("00-serve.log"), format!("the key is {key}")).unwrap();
}

#[tokio::test]
async fn each_tenants_export_and_its_servers_metrics_are_kept_to_be_searched() {
    for site in [Site::local().await, Site::shared(Postgres::shared()).await] {
        let postern = site.start("serve").await;
        let id = site.tenant("exported", &postern).await.id.clone();
        let read = fs::read_to_string(site.path(&format!("readout-{id}.log"))).unwrap();
        assert!(read.contains("postern_dependency_up") && read.contains("provider.put"), "{read}");
    }
}
