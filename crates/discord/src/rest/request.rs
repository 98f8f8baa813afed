//! One request. serenity's own type takes only the routes that it knows, and it lacks the newer ones.

use postern_chat::{File, kit::Transport};
use reqwest012::{
    Method, RequestBuilder,
    header::{CONTENT_LENGTH, USER_AGENT},
    multipart::{Form, Part},
};
use serde_json::Value;
use url::form_urlencoded;

#[derive(Clone)]
pub(crate) struct Request {
    pub method: Method,
    /// What follows the API's version, with each segment [escaped](escape).
    pub path: String,
    query: Vec<(&'static str, String)>,
    body: Body,
    reason: Option<String>,
}

#[derive(Clone)]
enum Body {
    Empty,
    Json(Value),
    Upload(Vec<(&'static str, String)>, File),
    /// A message, and its file's name and content.
    Attachment(Value, String, File),
}

impl Request {
    fn new(method: Method, path: String) -> Self {
        Self { method, path, query: Vec::new(), body: Body::Empty, reason: None }
    }

    pub(crate) fn get(path: impl Into<String>) -> Self {
        Self::new(Method::GET, path.into())
    }

    pub(crate) fn post(path: impl Into<String>) -> Self {
        Self::new(Method::POST, path.into())
    }

    pub(crate) fn put(path: String) -> Self {
        Self::new(Method::PUT, path)
    }

    pub(crate) fn patch(path: String) -> Self {
        Self::new(Method::PATCH, path)
    }

    pub(crate) fn delete(path: String) -> Self {
        Self::new(Method::DELETE, path)
    }

    /// Adds to the query, if there is a value.
    pub(crate) fn query(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        self.query.extend(value.map(|value| (name, value.to_string())));
        self
    }

    pub(crate) fn json(self, body: Value) -> Self {
        Self { body: Body::Json(body), ..self }
    }

    pub(crate) fn upload(self, fields: Vec<(&'static str, String)>, file: File) -> Self {
        Self { body: Body::Upload(fields, file), ..self }
    }

    pub(crate) fn attach(self, message: Value, name: &str, file: File) -> Self {
        Self { body: Body::Attachment(message, name.to_owned(), file), ..self }
    }

    /// Sets what the guild's audit log says of it.
    pub(crate) fn because(self, reason: &str) -> Self {
        Self { reason: Some(escape(reason)), ..self }
    }

    /// The route without what varies, and the first id: Discord counts for each channel or guild apart.
    pub(super) fn route_and_resource(&self) -> (String, &str) {
        // All emojis share a bucket.
        let path = self.path.split_inclusive("/reactions").next().unwrap_or_default();
        let (ids, words): (Vec<_>, Vec<_>) = path.split('/').partition(|segment| segment.parse::<u64>().is_ok());
        // One member or message has another bucket than the list of them.
        let item = if ids.len() > 1 && ids.last().is_some_and(|id| path.ends_with(id)) { "/*" } else { "" };
        (format!("{}/{}{item}", self.method, words.join("/")), ids.first().copied().unwrap_or_default())
    }

    pub(super) fn build(&self, transport: &Transport) -> reqwest012::Result<RequestBuilder> {
        let url = format!("{}api/v10/{}", transport.origin, self.path);
        let mut builder = transport.client.request(self.method.clone(), url).query(&self.query);
        builder = builder.header(USER_AGENT, serenity::constants::USER_AGENT);
        if let Some(reason) = &self.reason {
            builder = builder.header("x-audit-log-reason", reason);
        }
        Ok(match &self.body {
            Body::Empty => builder.header(CONTENT_LENGTH, 0),
            Body::Json(body) => builder.json(body),
            Body::Attachment(message, name, file) => {
                let file = Part::bytes(file.bytes.clone()).file_name(name.clone()).mime_str(&file.media_type)?;
                let form = Form::new().percent_encode_noop().text("payload_json", message.to_string());
                builder.multipart(form.part("files[0]", file))
            }
            Body::Upload(fields, file) => {
                let name = file.media_type.replace('/', ".");
                let file = Part::bytes(file.bytes.clone()).file_name(name).mime_str(&file.media_type)?;
                let form = fields.iter().cloned().fold(Form::new(), |form, (name, text)| form.text(name, text));
                builder.multipart(form.part("file", file))
            }
        })
    }
}

/// Percent-encodes text for a path's segment or a header.
pub(crate) fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}
