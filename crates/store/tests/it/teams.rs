use postern_store::{
    accounts::{NewInvitation, NewToken, Role, TeamChange, User},
    now,
};
use secrecy::ExposeSecret;

use crate::support::{Db, actor};

on_both_databases!(
    two_admins_cannot_both_leave,
    an_invitation_expires_and_lets_one_guest_in,
    a_revoked_token_takes_its_line_along,
    merged_users_keep_the_higher_role_and_one_account
);

async fn user(db: &Db, identity: &str) -> User {
    db.user_for_identity(identity, None).await.unwrap()
}

async fn tenant_of(db: &Db, admin: &User) -> String {
    db.create_tenant_for(admin, "Acme", &actor()).await.unwrap().tenant_id
}

async fn two_admins_cannot_both_leave(db: Db) {
    let (ada, ben, by) = (user(&db, "tg:user:1").await, user(&db, "tg:user:2").await, actor());
    let tenant = tenant_of(&db, &ada).await;
    db.set_role(&tenant, &ben, Role::Admin, &by).await.unwrap();
    let changes = tokio::try_join!(
        db.change_member(&tenant, &ada.id, None, &by),
        db.change_member(&tenant, &ben.id, Some(Role::Viewer), &by)
    );
    let changes = <[_; 2]>::from(changes.unwrap());
    assert!(changes.contains(&TeamChange::Done) && changes.contains(&TeamChange::LastAdmin));
    assert_eq!(db.team(&tenant, None, 9).await.unwrap().iter().filter(|member| member.role == Role::Admin).count(), 1);
}

async fn an_invitation_expires_and_lets_one_guest_in(db: Db) {
    let (ada, ben, cleo) = (user(&db, "tg:user:1").await, user(&db, "tg:user:2").await, user(&db, "tg:user:3").await);
    let (tenant, expires_at, by) = (tenant_of(&db, &ada).await, now() + 600_000, actor());
    let new = NewInvitation { tenant: Some(&tenant), role: Role::Editor, note: "", maker: (&ada.id, None), expires_at };
    let secret = db.invite(new, &by).await.unwrap().secret;
    assert_eq!(db.invitation(secret.expose_secret(), expires_at).await.unwrap(), None);
    let open = db.invitation(secret.expose_secret(), now()).await.unwrap().unwrap();
    assert_eq!(db.invitations(Some(&tenant), None, 9).await.unwrap(), std::slice::from_ref(&open));
    assert_eq!(db.invitations(None, None, 9).await.unwrap(), []);
    assert!(!db.revoke_invitation(None, &open.id, &by).await.unwrap());

    let joined =
        tokio::try_join!(db.accept_invitation(&open, &ben, "", &by), db.accept_invitation(&open, &cleo, "", &by));
    assert_eq!(
        Vec::from_iter(<[_; 2]>::from(joined.unwrap()).into_iter().flatten().map(|joined| joined.role)),
        [Role::Editor]
    );
}

async fn a_revoked_token_takes_its_line_along(db: Db) {
    let ada = user(&db, "tg:user:1").await;
    let (tenant, mut parent) = (tenant_of(&db, &ada).await, None);
    for name in ["kept", "revoked", "child", "grandchild"] {
        let new = NewToken { name, role: Role::Admin, expires_at: None };
        parent = Some(db.create_api_token_under(&tenant, (&ada, parent.as_deref()), new, &actor()).await.unwrap().id);
    }
    db.revoke_api_token(&db.api_tokens(&tenant).await.unwrap()[1], &actor()).await.unwrap();
    assert_eq!(db.raw("SELECT name FROM api_tokens").await, ["kept"]);
}

async fn merged_users_keep_the_higher_role_and_one_account(db: Db) {
    let (ada, also_ada) = (user(&db, "tg:user:1").await, user(&db, "discord:user:1").await);
    let (hers, other) = (tenant_of(&db, &ada).await, tenant_of(&db, &also_ada).await);
    db.set_role(&hers, &also_ada, Role::Viewer, &actor()).await.unwrap();
    db.set_role(&other, &ada, Role::Editor, &actor()).await.unwrap();
    assert!(!db.merge_users(&ada, &user(&db, "tg:user:2").await).await.unwrap());
    assert!(!db.merge_users(&ada, &User { staff: true, ..also_ada.clone() }).await.unwrap());
    assert!(db.merge_users(&ada, &also_ada).await.unwrap());
    assert_eq!(db.raw("SELECT role FROM memberships").await, ["admin", "admin"]);
    assert_eq!(user(&db, "discord:user:1").await.id, ada.id);

    let unlinked =
        tokio::try_join!(db.unlink_identity(&ada, "tg:user:1"), db.unlink_identity(&ada, "discord:user:1")).unwrap();
    assert_ne!(unlinked.0, unlinked.1);
}
