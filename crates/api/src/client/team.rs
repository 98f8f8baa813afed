//! People, invitations, linked accounts, and the end of a tenant's data.

use postern_policy::{Id, Platform};
use reqwest::Method;

use super::{Client, Result, TenantClient};
use crate::{
    Departure, Erasure, Invitation, InvitationOffer, InvitationToken, IssuedInvitation, Link, NewInvitation, Page,
    Paging, Role, RoleChange, TeamMember, Tenant, TenantDeletion,
};

impl Client {
    /// Begins to link the caller's account on another platform. It ends at `return_to?done=linked`.
    pub async fn link_identity(&self, platform: Platform, return_to: &str) -> Result<Link> {
        let departure = Departure { return_to: return_to.to_owned() };
        self.call(Method::POST, &["auth", platform.as_str(), "link"]).json(&departure).read().await
    }

    /// Unlinks one of the caller's accounts, unless it is their last.
    pub async fn unlink_identity(&self, identity: Id) -> Result<()> {
        self.call(Method::DELETE, &["me", "identities", &identity.to_string()]).done().await
    }

    /// Ends every session of the caller's, this one included.
    pub async fn sign_out_everywhere(&self) -> Result<()> {
        self.call(Method::DELETE, &["me", "sessions"]).done().await
    }

    /// What an invitation offers. It needs no session, and fails with `invitation_invalid`.
    pub async fn invitation_offer(&self, token: &str) -> Result<InvitationOffer> {
        let token = InvitationToken { token: token.to_owned(), tenant_name: None };
        self.call(Method::POST, &["invitations", "offer"]).json(&token).read().await
    }

    /// Uses an invitation up. One of the staff's creates a tenant called `tenant_name`.
    pub async fn accept_invitation(&self, token: &str, tenant_name: Option<&str>) -> Result<Tenant> {
        let token = InvitationToken { token: token.to_owned(), tenant_name: tenant_name.map(str::to_owned) };
        self.call(Method::POST, &["invitations", "accept"]).json(&token).read().await
    }
}

impl TenantClient {
    /// The tenant's people.
    pub async fn members(&self, paging: &Paging) -> Result<Page<TeamMember>> {
        self.call(Method::GET, &["members"]).query(paging).read().await
    }

    /// Changes a member's role. The last admin's fails with `last_admin`.
    pub async fn set_role(&self, user: &str, role: Role) -> Result<()> {
        self.call(Method::PUT, &["members", user]).json(&RoleChange { role }).done().await
    }

    /// Removes a member with their API tokens. With the caller's own id, anyone leaves.
    pub async fn remove_member(&self, user: &str) -> Result<()> {
        self.call(Method::DELETE, &["members", user]).done().await
    }

    /// The open invitations, newest first.
    pub async fn invitations(&self, paging: &Paging) -> Result<Page<Invitation>> {
        self.call(Method::GET, &["invitations"]).query(paging).read().await
    }

    /// Makes an invitation.
    pub async fn invite(&self, invitation: &NewInvitation) -> Result<IssuedInvitation> {
        self.call(Method::POST, &["invitations"]).json(invitation).read().await
    }

    /// Revokes an invitation.
    pub async fn revoke_invitation(&self, id: &str) -> Result<()> {
        self.call(Method::DELETE, &["invitations", id]).done().await
    }

    /// Erases what the tenant holds of one chat user.
    pub async fn erase_person(&self, person: Id) -> Result<Erasure> {
        self.call(Method::DELETE, &["people", &person.to_string()]).read().await
    }

    /// Deletes the tenant for good. `name` must be its name.
    pub async fn delete_tenant(&self, name: &str) -> Result<()> {
        self.call(Method::POST, &["deletion"]).json(&TenantDeletion { name: name.to_owned() }).done().await
    }
}
