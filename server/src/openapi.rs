//! Completes the description that the handlers give of themselves.

use actix_web::{HttpResponse, get, web::Data};
use postern_api::{ApiProblem, DirectoryKind, StatsStep};
use utoipa::{
    OpenApi, PartialSchema,
    openapi::{
        self, Content, Ref, RefOr, Required, ResponseBuilder,
        path::{ParameterBuilder, ParameterIn},
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use crate::error::PROBLEM_JSON;

#[derive(OpenApi)]
#[openapi(
    info(title = "Postern", description = "A gateway between Discord or Telegram and AI agents."),
    components(schemas(ApiProblem, DirectoryKind, StatsStep)),
    security(("token" = []))
)]
struct Outline;

/// The document before any route is added.
pub fn outline() -> openapi::OpenApi {
    let mut document = Outline::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    document
}

/// Adds what all routes have in common: the parameters of their paths, and their errors.
pub fn complete(mut document: openapi::OpenApi) -> openapi::OpenApi {
    let problem = ResponseBuilder::new()
        .description("A problem; its `code` names the cause.")
        .content(PROBLEM_JSON, Content::new(Some(Ref::from_schema_name("ApiProblem"))))
        .build();
    for (path, item) in &mut document.paths.paths {
        let names = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
        let parameters = names.map(|name| {
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path);
            parameter.required(Required::True).schema(Some(String::schema())).build().into()
        });
        item.parameters = Some(parameters.collect());
        for operation in [&mut item.get, &mut item.put, &mut item.post, &mut item.delete].into_iter().flatten() {
            for response in operation.responses.responses.values_mut() {
                // OpenAPI 3.1 requires one.
                if let RefOr::T(response) = response
                    && response.description.is_empty()
                {
                    "Success.".clone_into(&mut response.description);
                }
            }
            operation.responses.responses.insert("default".to_owned(), problem.clone().into());
        }
    }
    document
}

/// Get this document.
#[utoipa::path(tag = "descriptions", security(()), responses((status = 200, body = Object)))]
#[get("/openapi.json")]
pub async fn api_description(document: Data<openapi::OpenApi>) -> HttpResponse {
    HttpResponse::Ok().json(&**document)
}
