//! A running native's way into the JVM.

use jni::objects::JClass;
use jni::{Env, EnvUnowned, Outcome};

use super::failure::{Failure, Fallible};
use crate::error::Result;

/// What the JVM passes to every native.
pub(super) struct Call<'a> {
    pub(super) env: EnvUnowned<'a>,
    /// `Native`, under whatever name it has.
    pub(super) class: JClass<'a>,
}

impl<'a> Call<'a> {
    /// Making an `Env` takes longer than some natives do, so only those that need one pay for it.
    pub(super) fn with_env<T>(
        &mut self,
        body: impl FnOnce(&mut Env<'a>, &JClass<'a>) -> Fallible<T>,
    ) -> Result<T> {
        match self
            .env
            .with_env(|env| body(env, &self.class))
            .into_outcome()
        {
            Outcome::Ok(value) => Ok(value),
            Outcome::Err(Failure(error)) => Err(error),
            Outcome::Panic(payload) => std::panic::resume_unwind(payload),
        }
    }
}
