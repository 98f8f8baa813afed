//! Serves the embedded dashboard.

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::{
        Method,
        header::{
            AcceptEncoding, CacheControl, CacheDirective, ContentEncoding, ETag, Encoding, EntityTag, IfNoneMatch, VARY,
        },
    },
    web::{Bytes, Path},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use rust_embed::Embed;

use crate::error::{ApiError, Result};

#[derive(Embed)]
#[folder = "$OUT_DIR/dashboard"]
struct Files;

/// Whether this build holds the dashboard, rather than the page that says how to build it.
pub fn has_dashboard() -> bool {
    Files::iter().any(|name| name.ends_with(".wasm"))
}

pub async fn asset(request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    serve(&request, &name)
}

/// The dashboard routes in the browser, so each of its addresses gets the same page.
pub async fn page(request: HttpRequest) -> Result<HttpResponse> {
    if !matches!(*request.method(), Method::GET | Method::HEAD) || request.path().starts_with("/api/") {
        return Err(ApiError::unrouted(&request));
    }
    serve(&request, "index.html")
}

fn serve(request: &HttpRequest, name: &str) -> Result<HttpResponse> {
    let file = Files::get(name).ok_or_else(|| ApiError::not_found("file"))?;
    // Weak, since the same file may be sent compressed or not.
    let tag = EntityTag::new_weak(URL_SAFE_NO_PAD.encode(file.metadata.sha256_hash()));
    let cached = matches!(request.get_header(), Some(IfNoneMatch::Items(tags)) if tags.iter().any(|t| t.weak_eq(&tag)));
    let mut response = if cached { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    // The names stay the same from one release to the next, so a browser must ask each time.
    response.insert_header(ETag(tag)).insert_header(CacheControl(vec![CacheDirective::NoCache]));
    if cached {
        return Ok(response.finish());
    }
    response.content_type(file.metadata.mimetype());
    let Some(packed) = Files::get(&format!("{name}.br")).filter(|_| takes_brotli(request)) else {
        return Ok(response.body(Bytes::from_owner(file.data)));
    };
    response.insert_header(ContentEncoding::Brotli).insert_header((VARY, "accept-encoding"));
    Ok(response.body(Bytes::from_owner(packed.data)))
}

fn takes_brotli(request: &HttpRequest) -> bool {
    let accepted = request.get_header::<AcceptEncoding>();
    accepted.and_then(|accepted| accepted.negotiate([Encoding::brotli()].iter())) == Some(Encoding::brotli())
}
