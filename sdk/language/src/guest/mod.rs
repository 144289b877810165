//! The component's exports, in a module for each world. [`export!`](crate::export) is the only way
//! in.

pub mod with_names;

/// The world `language`.
pub mod plain {
    #[allow(missing_docs)]
    pub mod bindings {
        wit_bindgen::generate!({
            path: "../../wit",
            world: "language",
            pub_export_macro: true,
            export_macro_name: "export_language",
        });
        pub use export_language as export;
    }

    include!("parser.rs");
}
