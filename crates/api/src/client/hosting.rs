//! The installation's terms.

use reqwest::Method;

use super::{Result, StaffClient};
use crate::{
    HostedModel, HostedModelSettings, Hosting, Invitation, IssuedInvitation, NewInvitation, Page, Paging, QuotaReport,
    Quotas,
};

impl StaffClient {
    /// Who may sign up, and the default quotas.
    pub async fn hosting(&self) -> Result<Hosting> {
        self.call(Method::GET, &["hosting"]).read().await
    }

    /// Replaces the terms.
    pub async fn put_hosting(&self, hosting: &Hosting) -> Result<Hosting> {
        self.call(Method::PUT, &["hosting"]).json(hosting).read().await
    }

    /// A tenant's quotas, and how much of each is used.
    pub async fn tenant_quotas(&self, tenant: &str) -> Result<QuotaReport> {
        self.call(Method::GET, &["tenants", tenant, "quotas"]).read().await
    }

    /// Replaces a tenant's overrides.
    pub async fn put_tenant_quotas(&self, tenant: &str, overrides: &Quotas) -> Result<QuotaReport> {
        self.call(Method::PUT, &["tenants", tenant, "quotas"]).json(overrides).read().await
    }

    /// The model on offer, if any.
    pub async fn hosted_model(&self) -> Result<Option<HostedModel>> {
        self.call(Method::GET, &["model"]).optional().await
    }

    /// Offers a model to every tenant that has a token quota.
    pub async fn put_hosted_model(&self, settings: &HostedModelSettings) -> Result<HostedModel> {
        self.call(Method::PUT, &["model"]).json(settings).read().await
    }

    /// Ends the offer.
    pub async fn delete_hosted_model(&self) -> Result<()> {
        self.call(Method::DELETE, &["model"]).done().await
    }

    /// The open invitations to create a tenant, newest first.
    pub async fn invitations(&self, paging: &Paging) -> Result<Page<Invitation>> {
        self.call(Method::GET, &["invitations"]).query(paging).read().await
    }

    /// Invites someone to create a tenant. The role must be `admin`.
    pub async fn invite(&self, invitation: &NewInvitation) -> Result<IssuedInvitation> {
        self.call(Method::POST, &["invitations"]).json(invitation).read().await
    }

    /// Revokes an invitation.
    pub async fn revoke_invitation(&self, id: &str) -> Result<()> {
        self.call(Method::DELETE, &["invitations", id]).done().await
    }
}
