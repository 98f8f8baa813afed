//! The cookies of a browser's session.

use actix_web::{
    HttpRequest,
    cookie::{Cookie, SameSite, time::Duration},
    http::header::COOKIE,
};
use url::Url;

/// One of our cookies. Scripts can read none of them.
#[derive(Clone, Copy)]
pub enum Kind {
    /// The short JWT.
    Access,
    Refresh,
    /// The state and PKCE verifier of a sign-in that is under way.
    Attempt,
    /// The same for a trip to a platform by someone who is signed in.
    Errand,
    /// The same for someone who wants to open a widget.
    WidgetTrip,
}

/// Reads and makes cookies for one origin.
pub struct Cookies {
    secure: bool,
}

impl Cookies {
    pub fn new(origin: &Url) -> Self {
        Self { secure: origin.scheme() == "https" }
    }

    pub fn read(&self, request: &HttpRequest, kind: Kind) -> Option<String> {
        named(request, &self.name(kind))
    }

    pub fn set(&self, kind: Kind, value: String, lifetime: chrono::TimeDelta) -> Cookie<'static> {
        // An attempt ends with a navigation from the platform's site, which carries no strict cookie.
        let same_site = if matches!(kind, Kind::Attempt | Kind::Errand | Kind::WidgetTrip) {
            SameSite::Lax
        } else {
            SameSite::Strict
        };
        Cookie::build(self.name(kind), value)
            .path("/")
            .http_only(true)
            .secure(self.secure)
            .same_site(same_site)
            .max_age(Duration::seconds(lifetime.num_seconds()))
            .finish()
    }

    pub fn clear(&self, kind: Kind) -> Cookie<'static> {
        self.set(kind, String::new(), chrono::TimeDelta::zero())
    }

    fn name(&self, kind: Kind) -> String {
        // The prefix keeps a sibling domain from planting a cookie of the same name.
        let prefix = if self.secure { "__Host-" } else { "" };
        let name = match kind {
            Kind::Access => "session",
            Kind::Refresh => "refresh",
            Kind::Attempt => "sign_in",
            Kind::Errand => "errand",
            Kind::WidgetTrip => "widget_trip",
        };
        format!("{prefix}postern_{name}")
    }
}

/// Programs on other ports of a host share its cookies, and actix gives up on all if one is malformed.
pub fn named(request: &HttpRequest, name: &str) -> Option<String> {
    request.headers().get_all(COOKIE).find_map(|line| {
        let line = String::from_utf8_lossy(line.as_bytes());
        let mut cookies = line.split(';').filter_map(|pair| Cookie::parse(pair).ok());
        cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
    })
}
