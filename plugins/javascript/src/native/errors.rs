//! How a native function fails.

use rquickjs::{Ctx, Error, IntoJs};

/// Throws a plain value, from which the JavaScript side makes the error that Node would.
pub fn throw<'js>(ctx: &Ctx<'js>, value: impl IntoJs<'js>) -> Error {
    value.into_js(ctx).map_or_else(|error| error, |value| ctx.throw(value))
}
