//! An installation with a public URL and a sign-in app, and a browser that visits its widgets.

use std::collections::BTreeMap;

use postern_test_services::Postgres;
use reqwest::{Client, RequestBuilder, header, redirect::Policy};

use crate::{rig::Site, stage::Stage};

/// Nothing is ever sent there: a [`Browser`] goes to the process instead.
pub const PUBLIC_URL: &str = "https://postern.example";

pub async fn hosted(bot: &'static str) -> Stage {
    let site = if bot == "discord" { Site::local().await } else { Site::shared(Postgres::shared()).await };
    let app = site.sandbox.world("ordinary-acting").bot(bot).unwrap();
    site.set("PUBLIC_URL", PUBLIC_URL);
    site.set("ALLOW_PRIVATE_URLS", true);
    site.set("TELEGRAM_ISSUER", site.sandbox.origin());
    site.set(&format!("{}_CLIENT_ID", bot.to_uppercase()), app.client_id);
    site.set(&format!("{}_CLIENT_SECRET", bot.to_uppercase()), app.client_secret);
    let postern = site.start("serve").await;
    Stage::on(site, postern, bot).await
}

/// It sends every cookie to every path, so that the server alone has to keep them apart.
pub struct Browser {
    origin: String,
    sandbox: String,
    client: Client,
    pub cookies: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    pub headers: header::HeaderMap,
    pub html: String,
}

impl Page {
    /// What its forms hold against forgery.
    pub fn proof(&self) -> &str {
        self.html.split_once(r#"name="proof" value=""#).unwrap().1.split_once('"').unwrap().0
    }

    fn location(&self) -> &str {
        self.headers.get(header::LOCATION).unwrap_or_else(|| panic!("{self:?}")).to_str().unwrap()
    }
}

impl Browser {
    pub fn new(stage: &Stage) -> Self {
        Self {
            origin: stage.postern.as_ref().unwrap().origin.trim_end_matches('/').to_owned(),
            sandbox: stage.site.sandbox.origin().to_owned(),
            client: Client::builder().redirect(Policy::none()).no_proxy().build().unwrap(),
            cookies: BTreeMap::new(),
        }
    }

    /// One in which a person has signed in for the widget at `url`.
    pub async fn of(stage: &Stage, person: &str, url: &str) -> Self {
        let mut browser = Self::new(stage);
        browser.sign_in(person, &format!("{url}/sign-in")).await;
        browser
    }

    pub async fn sign_in(&mut self, person: &str, start: &str) {
        let asking = self.get(start).await;
        assert!(asking.location().starts_with(&self.sandbox));
        let agreed = self.send(self.client.get(format!("{}&person={person}", asking.location()))).await;
        assert_eq!(self.get(agreed.location()).await.status, 303);
    }

    pub async fn get(&mut self, url: &str) -> Page {
        self.send(self.client.get(self.local(url))).await
    }

    pub async fn post(&mut self, url: &str, fields: &[(&str, &str)]) -> Page {
        self.post_from("same-origin", url, fields).await
    }

    pub async fn post_from(&mut self, site: &str, url: &str, fields: &[(&str, &str)]) -> Page {
        self.send(self.client.post(self.local(url)).header("sec-fetch-site", site).form(fields)).await
    }

    fn local(&self, url: &str) -> String {
        format!("{}{}", self.origin, url.strip_prefix(PUBLIC_URL).unwrap())
    }

    async fn send(&mut self, request: RequestBuilder) -> Page {
        let cookies: Vec<_> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let response = request.header(header::COOKIE, cookies.join("; ")).send().await.unwrap();
        for line in response.headers().get_all(header::SET_COOKIE) {
            let (name, value) = line.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.insert(name.to_owned(), value.to_owned());
        }
        self.cookies.retain(|_, value| !value.is_empty());
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Page { status, headers, html: response.text().await.unwrap() }
    }
}
