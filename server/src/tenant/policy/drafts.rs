//! Brings a draft up to the revision in force, and reviews or publishes it.

use actix_web::{
    post,
    web::{self, Data, Json},
};
use postern_api::{Published, Review, Submission, Submitted, WorkingDraft};
use postern_gate::{Draft, GateError, Publication};
use postern_policy::{Policy, edit};
use postern_store::accounts::Role;

use super::{
    merge::{self, Sides},
    proposals, publish, summary,
};
use crate::{
    auth::{Editor, Member, Viewer},
    error::{ApiError, Result},
    state::State,
};

/// How often a draft is merged again because another publication got in first.
const ATTEMPTS: usize = 10;
const EDITS_AT_ONCE: usize = 100;
const LONGEST_SUMMARY: usize = 200;

/// A draft's text on the revision that it began from.
pub struct Standing {
    pub base: i64,
    pub head: i64,
    pub base_text: String,
    pub text: String,
}

/// Merge a draft with the revision in force, and run every check of a publication: 409 if they conflict.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Review)))]
#[post("/draft/review")]
pub async fn review_draft(viewer: Viewer, state: Data<State>, draft: Json<WorkingDraft>) -> Result<Json<Review>> {
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let mut attempts = 1..ATTEMPTS;
    loop {
        let (head, merged) = rebased(&viewer.tenant, &state, &draft).await?;
        let review = state.gate.review(&viewer.tenant, merged).await?;
        if review.base == head {
            return publish::describe(review).await;
        }
        attempts.next().ok_or(GateError::Stale { head: review.base })?;
    }
}

/// Merge a draft with the revision in force and publish it. An editor's widening becomes a proposal instead.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Submitted)))]
#[post("/draft/submit")]
pub async fn submit_draft(editor: Editor, state: Data<State>, submission: Json<Submission>) -> Result<Json<Submitted>> {
    let Submission { mut draft, widen, reviewed, summary } = submission.into_inner();
    let summary = match summary.as_deref().map(str::trim).filter(|summary| !summary.is_empty()) {
        Some(summary) => summary.chars().take(LONGEST_SUMMARY).collect(),
        None if draft.text.is_some() => "edited the text".to_owned(),
        None => summary::of(&draft.edits),
    };
    let _lane = state.lanes.enter(&editor.tenant).await;
    draft.base = Some(draft.base.unwrap_or(state.gate.head(&editor.tenant).await?.number));
    let consent = (widen && editor.role == Role::Admin).then_some(reviewed);
    Ok(Json(match publish(&editor, &state, &draft, consent, &summary).await? {
        Ok(published) => Submitted::Published(published),
        Err(GateError::Widens(_)) if widen => {
            Submitted::Proposed(proposals::create(&editor, &state, &draft, &summary).await?)
        }
        Err(refusal) => return Err(refusal.into()),
    }))
}

/// `consent` is an admin's yes to a widening: of the revision that they reviewed, or of any.
pub async fn publish(
    by: &Member,
    state: &State,
    draft: &WorkingDraft,
    consent: Option<Option<i64>>,
    summary: &str,
) -> Result<Result<Published, GateError>> {
    let mut attempts = 1..ATTEMPTS;
    loop {
        let (head, draft) = rebased(&by.tenant, state, draft).await?;
        let widen = consent.is_some_and(|reviewed| reviewed.is_none_or(|reviewed| reviewed == head));
        let publication = Publication { draft, base: Some(head), widen, summary: summary.to_owned() };
        return Ok(match state.gate.publish(&by.tenant, publication, &by.actor()).await {
            Ok(postern_gate::Published { revision, diff, warnings }) => Ok(Published { revision, diff, warnings }),
            Err(GateError::Stale { .. }) if attempts.next().is_some() => continue,
            Err(GateError::Widens(_)) if consent.is_some() => Err(GateError::Stale { head }),
            Err(refusal) => Err(refusal),
        });
    }
}

pub async fn standing(tenant: &str, state: &State, draft: &WorkingDraft) -> Result<Standing> {
    let head = state.gate.head(tenant).await?.number;
    let (base, WorkingDraft { text, edits, .. }) = (draft.base.unwrap_or(head), draft.clone());
    let base_text = state.gate.revision_text(tenant, base).await?;
    let text = text.unwrap_or_else(|| base_text.clone());
    let text = if edits.is_empty() {
        text
    } else {
        web::block(move || edit::apply(&text, &edits)).await?.map_err(GateError::Edit)?
    };
    Ok(Standing { base, head, base_text, text })
}

/// The revision in force, and the draft as it stands on that one. It has no text if it changes nothing there.
pub async fn rebased(tenant: &str, state: &State, draft: &WorkingDraft) -> Result<(i64, Draft)> {
    let Standing { base, head, base_text, text } = standing(tenant, state, draft).await?;
    let (head_text, is_typed) = (state.gate.revision_text(tenant, head).await?, draft.text.is_some());
    let merging = web::block(move || {
        let sides = Sides { base: base_text.as_str(), ours: &text, theirs: &head_text };
        let text = if base == head { text } else { merged(sides, is_typed)? };
        Ok((head, Draft { text: Some(text).filter(|text| *text != head_text), edits: Vec::new() }))
    });
    merging.await?
}

/// Typed text is merged by its lines, which keeps its comments; edits are made again in the newer text.
fn merged(sides: Sides<&str>, is_typed: bool) -> Result<String> {
    let written = |text| edit::written(text).map_err(GateError::Edit);
    let ours =
        written(sides.ours).map_err(|cause| Policy::compile(sides.ours).err().map_or(cause, GateError::Invalid))?;
    let documents = Sides { base: &written(sides.base)?, ours: &ours, theirs: &written(sides.theirs)? };
    let edits = merge::documents(documents).map_err(conflict)?;
    if !is_typed {
        let edited =
            edits.chunks(EDITS_AT_ONCE).try_fold(sides.theirs.to_owned(), |text, edits| edit::apply(&text, edits));
        return Ok(edited.map_err(GateError::Edit)?);
    }
    let text = merge::texts(sides).map_err(conflict)?;
    // Lines that merge cleanly can still land under the wrong key, so the meaning must agree too.
    match edit::written(&text) {
        Ok(meaning) if Ok(&meaning) == edit::changed(documents.theirs.clone(), &edits).as_ref() => Ok(text),
        _ => Err(conflict(vec!["neighbouring lines".to_owned()])),
    }
}

fn conflict(places: Vec<String>) -> ApiError {
    let named = places.iter().take(3).map(String::as_str).collect::<Vec<_>>().join(", ");
    let detail = format!(
        "someone else has since changed what this draft changes ({named}); make that change again on the policy in force"
    );
    ApiError::conflict("draft_conflict", detail).with_conflicts(places)
}
