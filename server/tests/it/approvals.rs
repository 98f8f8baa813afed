//! Approvals, as an admin sees and decides them.

use postern_api::{Approval, CardKind, CardState, Paging};
use postern_store::{
    cards::{Kind, LIFETIME},
    now,
};

use crate::support::{App, MEMBER, OWNER, Tenant, page, refund, refusal};

async fn listed(tenant: &Tenant<'_>, pending: bool) -> Vec<Approval> {
    tenant.api.approvals(pending, &Paging::default()).await.unwrap().items
}

#[tokio::test]
async fn approvals_are_paged_with_their_calls_and_requesters_and_without_other_cards() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let ask = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await;
    app.waiting_task(&tenant, 2, MEMBER, Kind::Review).await;
    for (update, kind) in [(3, Kind::Question), (4, Kind::Outcome)] {
        let theirs_alone = app.waiting_task(&tenant, update, MEMBER, kind).await.card;
        assert_eq!(refusal(tenant.api.decide_approval(&theirs_alone, true, None).await).status, 404);
    }

    let first = tenant.api.approvals(true, &page(1, None)).await.unwrap();
    let last = tenant.api.approvals(true, &page(1, first.next)).await.unwrap();
    let (review, asked) = (&first.items[0], &last.items[0]);
    assert_eq!((review.card.kind, review.card.undelivered.as_deref()), (CardKind::Review, Some("no owner has a DM")));
    assert_eq!((review.requester.to_string(), review.bot.as_str()), (format!("tg:user:{MEMBER}"), "telegram"));
    assert_eq!((&asked.card.id, &asked.task, &asked.card.undelivered, last.next), (&ask.card, &ask.task, &None, None));
    assert_eq!((asked.card.calls[0].capability.as_str(), &asked.card.calls[0].arguments), ("crm:refund", &refund()));
    assert_eq!(listed(&tenant, false).await, []);
    tenant.raw.get(&tenant.path("/approvals?state=open")).await.refused(400, "bad_request");
}

#[tokio::test]
async fn of_two_decisions_at_once_one_counts() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let card = app.waiting_task(&tenant, 1, MEMBER, Kind::Loan).await.card;
    let decide = |approve| tenant.api.decide_approval(&card, approve, None);
    let (won, lost) = match tokio::join!(decide(true), decide(false)) {
        (Ok(won), lost) | (lost, Ok(won)) => (won, refusal(lost)),
        neither => panic!("{neither:?}"),
    };
    assert_eq!((lost.status, lost.code.as_str()), (409, "not_pending"));
    assert!(won.card.decider.is_some() && won.card.decided_at.is_some());
    assert_eq!((listed(&tenant, true).await, listed(&tenant, false).await), (vec![], vec![won]));
    assert_eq!(tenant.audited().await.iter().filter(|action| action.starts_with("loan.")).count(), 1);
}

#[tokio::test]
async fn a_correction_goes_with_a_denial_alone() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let card = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await.card;
    for (approve, correction) in [(true, "only 3".to_owned()), (false, "x".repeat(4097))] {
        assert_eq!(refusal(tenant.api.decide_approval(&card, approve, Some(&correction)).await).code, "invalid_body");
    }
    let denied = tenant.api.decide_approval(&card, false, Some(" only 3\n")).await.unwrap().card;
    assert_eq!((denied.state, denied.correction.as_deref()), (CardState::Denied, Some("only 3")));
}

#[tokio::test]
async fn an_expired_approval_is_not_denied_and_cannot_be_decided() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let card = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await.card;
    app.store().expire_cards(now() + LIFETIME).await.unwrap();
    let problem = refusal(tenant.api.decide_approval(&card, true, None).await);
    assert_eq!((problem.code.as_str(), problem.detail.as_str()), ("not_pending", "This has expired."));
    let expired = listed(&tenant, false).await.remove(0).card;
    assert_eq!((expired.state, expired.decider), (CardState::Expired, None));
}
