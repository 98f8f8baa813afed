//! Without CEL no condition compiles, so a policy with hooks is refused rather than half applied.

use super::{Fault, Scope};
use crate::{LookUp, read::Regexes};

#[derive(Debug)]
pub(super) enum Program {}

impl Program {
    pub fn compile(_: &str, _: &mut Regexes) -> Result<Self, Fault> {
        Err(Fault::new("this build cannot run hooks", "build `postern-policy` with its `cel` feature"))
    }

    pub fn cost(&self) -> u64 {
        match *self {}
    }

    pub fn evaluate(&self, _: &Scope<'_>, _: &mut Vec<LookUp>) -> Result<bool, String> {
        match *self {}
    }
}
