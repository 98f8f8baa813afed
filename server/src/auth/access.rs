//! The extractors by which a handler's signature states who may call it.

use std::{
    future::{Ready, ready},
    ops::Deref,
};

use actix_web::{FromRequest, HttpRequest, dev::Payload};
use postern_store::{Actor, accounts::Role};

use super::Caller;
use crate::{
    error::{ApiError, Result},
    limits,
    state::State,
};

/// One of the people of the tenant that the path names.
pub struct Member {
    pub tenant: String,
    pub role: Role,
    pub suspended: bool,
    pub caller: Caller,
}

impl Member {
    /// How the audit log names them.
    pub fn actor(&self) -> Actor {
        self.caller.actor()
    }

    /// Refuses a change to a suspended tenant.
    pub fn check_active(&self) -> Result<()> {
        if self.suspended {
            return Err(ApiError::suspended());
        }
        Ok(())
    }

    /// Counts a request that makes us call out.
    pub async fn count_check(&self, state: &State) -> Result<()> {
        limits::CHECKS.spend(state, &self.caller.user.id).await
    }

    /// Counts a request that goes through a whole log or table.
    pub async fn count_scan(&self, state: &State) -> Result<()> {
        limits::SCANS.spend(state, &self.caller.user.id).await
    }

    fn with_role(request: &HttpRequest, least: Role, refusal: &str) -> Result<Self> {
        let caller = Caller::of(request)?;
        let tenant = request.match_info().query("tenant");
        // Someone else's tenant looks just like one that does not exist.
        let membership = caller.memberships.iter().find(|membership| membership.tenant_id == tenant);
        let membership = membership.ok_or_else(|| ApiError::not_found("tenant"))?;
        tracing::Span::current().record("tenant", tenant);
        if membership.role < least {
            return Err(ApiError::forbidden(refusal));
        }
        let member = Self { tenant: tenant.to_owned(), role: membership.role, suspended: membership.suspended, caller };
        if least > Role::Viewer && !request.method().is_safe() {
            member.check_active()?;
        }
        Ok(member)
    }
}

macro_rules! role_extractor {
    ($(#[$doc:meta])* $role:ident, $refusal:literal) => {
        $(#[$doc])*
        pub struct $role(Member);

        impl Deref for $role {
            type Target = Member;

            fn deref(&self) -> &Member {
                &self.0
            }
        }

        impl FromRequest for $role {
            type Error = ApiError;
            type Future = Ready<Result<Self>>;

            fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
                ready(Member::with_role(request, Role::$role, $refusal).map(Self))
            }
        }
    };
}

role_extractor! {
    /// Any member, even of a suspended tenant.
    Viewer, "only a member may do this"
}

role_extractor! {
    /// An editor or an admin. In a suspended tenant they can only read.
    Editor, "only an editor or an admin may do this"
}

role_extractor! {
    /// An admin. In a suspended tenant they can only read.
    Admin, "only an admin may do this"
}

/// One of the installation's staff, signed in. It opens no tenant.
pub struct Staff(pub Actor);

impl FromRequest for Staff {
    type Error = ApiError;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(
            Caller::of(request).and_then(|caller| {
                caller.as_staff.map(Self).ok_or_else(|| ApiError::forbidden("only staff may do this"))
            }),
        )
    }
}
