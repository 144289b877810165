//! The functions that the JavaScript in `js/` builds on. `js/native.d.ts` describes each.

mod async_context;
mod codec;
mod collation;
mod compression;
mod errors;
mod files;
mod function_text;
mod keys;
mod modules;
pub mod network;
mod resolver;
mod segments;
mod system;
mod units;

use rquickjs::{Context, Object, Result};
pub use units::export;

/// Prepares a new context to run the units in `js/`.
pub fn install(context: &Context) -> Result<()> {
    context.runtime().set_loader(modules::Hooks, modules::Hooks);
    context.runtime().set_host_promise_rejection_tracker(Some(Box::new(system::track_rejection)));
    context.with(|ctx| {
        let native = Object::new(ctx.clone())?;
        async_context::define(&native)?;
        codec::define(&native)?;
        collation::define(&native)?;
        compression::define(&native)?;
        files::define(&native)?;
        keys::define(&native)?;
        modules::define(&native)?;
        network::define(&native)?;
        resolver::define(&native)?;
        segments::define(&native)?;
        system::define(&native)?;
        units::install(&ctx, native)
    })
}
