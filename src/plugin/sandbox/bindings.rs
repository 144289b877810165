//! The types and traits generated from the WIT package.

pub use self::exports::proagent::context::framework::{Info, Query, Retrieval};
pub use self::proagent::context::{files, history, search, settings};

wasmtime::component::bindgen!({
    path: "wit",
    world: "plugin",
    imports: { default: trappable },
    exports: { default: async },
    additional_derives: [PartialEq],
});
