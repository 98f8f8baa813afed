use postern_store::{
    accounts::{LINK_LIFETIME, NewToken, ROTATION_GRACE, Role, SESSION_LIFETIME},
    now,
};
use secrecy::ExposeSecret;

use crate::support::{Db, actor};

on_both_databases!(
    two_first_sign_ins_at_once_make_one_user,
    a_link_works_once_and_not_for_long,
    a_refresh_token_is_replaced_and_a_spent_one_ends_the_session,
    a_token_follows_its_makers_role_and_expires,
);

async fn two_first_sign_ins_at_once_make_one_user(db: Db) {
    let sign_in = async |name| db.user_for_identity("tg:user:1", name).await.unwrap();
    let (one, other) = tokio::join!(sign_in(Some("Ada")), sign_in(None));
    assert_eq!(one.id, other.id);
    assert_eq!(db.identities(&one.id).await.unwrap(), ["tg:user:1"]);

    assert_eq!(db.staff().await.unwrap(), []);
    assert!(db.set_staff("tg:user:1", true, &actor()).await.unwrap());
    assert!(sign_in(Some("Ada\0")).await.staff);
    assert_eq!(db.staff().await.unwrap()[0].name, "Ada\u{fffd}");
}

async fn a_link_works_once_and_not_for_long(db: Db) {
    let operator = db.operator().await.unwrap();
    let link = db.create_sign_in_link(&operator, 0, &actor()).await.unwrap();
    for (at, user) in [(LINK_LIFETIME, None), (LINK_LIFETIME - 1, Some(operator.id)), (0, None)] {
        assert_eq!(db.redeem_sign_in_link(link.expose_secret(), at).await.unwrap(), user);
    }
}

async fn a_refresh_token_is_replaced_and_a_spent_one_ends_the_session(db: Db) {
    let user = db.operator().await.unwrap();
    let session = db.start_session(&user.id, 0).await.unwrap();
    let first = session.refresh_token.unwrap();
    let refresh = async |at| db.refresh_session(first.expose_secret(), at).await.unwrap();
    assert_eq!(db.session_user(&session.id, SESSION_LIFETIME).await.unwrap(), None);

    assert!(refresh(10).await.unwrap().refresh_token.is_some());
    assert!(refresh(11).await.unwrap().refresh_token.is_none());
    assert_eq!(db.session_user(&session.id, SESSION_LIFETIME).await.unwrap(), Some(user));
    assert!(refresh(10 + ROTATION_GRACE).await.is_none());
    assert_eq!(db.session_user(&session.id, 0).await.unwrap(), None);
}

async fn a_token_follows_its_makers_role_and_expires(db: Db) {
    let (maker, expiry) = (db.create_service_user("deploy").await.unwrap(), now() + 1000);
    let tenant = db.create_tenant_for(&maker, "Acme", &actor()).await.unwrap().tenant_id;
    let new = NewToken { name: "ci", role: Role::Editor, expires_at: Some(expiry) };
    let issued = db.create_api_token(&tenant, &maker, new, &actor()).await.unwrap();
    let role = async |at| db.bearer(issued.secret.expose_secret(), at).await.unwrap().map(|it| it.membership.role);
    assert_eq!((role(0).await, role(expiry).await), (Some(Role::Editor), None));

    assert!(db.set_role(&tenant, &maker, Role::Viewer, &actor()).await.unwrap());
    assert!(!db.set_role("missing", &maker, Role::Admin, &actor()).await.unwrap());
    assert_eq!(role(0).await, Some(Role::Viewer));
    db.revoke_api_token(&db.api_tokens(&tenant).await.unwrap()[0], &actor()).await.unwrap();
    assert_eq!(role(0).await, None);
}
