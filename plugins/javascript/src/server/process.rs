//! A server's JavaScript, driven one turn at a time through `js/server.js`.

use std::time::Duration;

use rquickjs::function::IntoArgs;
use rquickjs::{FromJs, Function};

use super::connection;
use crate::engine::{Engine, Outcome};
use crate::vfs::{self, tmp};
use crate::{launch, native};

pub struct Process(Engine);

/// What a server has left to do after a turn. The numbers are those of `js/server.js`.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// Nothing will happen until it gets more input.
    Idle,
    /// It waits for a timer or a response.
    Waiting,
    /// It has work that is due now.
    Busy,
}

impl Process {
    /// Runs `bin` as the main module, as far as its first wait.
    pub fn start(bin: &str) -> Outcome<Self> {
        tmp::mount();
        connection::open();
        let process = Self(Engine::start()?);
        let launch = launch::get();
        process.call::<()>("start", (bin, launch.args.clone(), launch.env.clone()))?;
        Ok(process)
    }

    /// Writes a message to its stdin.
    pub fn send(&self, message: &str) -> Outcome<()> {
        self.call("receive", (message,))
    }

    /// Runs what is next, after waiting for it for `patience` at most.
    pub fn turn(&self, patience: Duration) -> Outcome<Activity> {
        for reply in connection::take_replies() {
            self.send(&reply)?;
        }
        Ok(match self.call::<u8>("turn", (patience.as_secs_f64() * 1e3,))? {
            _ if connection::has_replies() => Activity::Busy,
            0 => Activity::Idle,
            1 => Activity::Waiting,
            _ => Activity::Busy,
        })
    }

    /// Drops what the module loader knows of the files, which may have changed.
    pub fn forget_files(&self) -> Outcome<()> {
        self.call("forgetFiles", ())
    }

    pub fn collect_garbage(&self) {
        self.0.collect_garbage();
    }

    /// A failure means that the server has ended, and says why.
    fn call<T: for<'js> FromJs<'js>>(
        &self,
        name: &str,
        args: impl for<'js> IntoArgs<'js>,
    ) -> Outcome<T> {
        connection::check_is_alive()?;
        let result = vfs::without_cache(|| {
            self.0.enter(|ctx| native::export::<Function>(ctx, "server", name)?.call(args))
        });
        if let Err(failure) = &result {
            connection::close(failure);
        }
        connection::check_is_alive().and(result)
    }
}
