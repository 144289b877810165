//! The agent that waits for a tool, as calls to the real host.

use tool_bindings::proagent::context::caller;

/// What `plugin-with-tools` adds. It is a world apart, so that only a plugin with tools exports it.
#[doc(hidden)]
pub mod tool_bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package proagent:sdk;
            world tools-alone {
                import proagent:context/caller@1.2.0;
                export proagent:context/tools@1.2.0;
            }",
        world: "proagent:sdk/tools-alone",
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_tools",
    });
}

#[derive(Debug)]
pub struct Caller;

impl Caller {
    pub fn report_progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        caller::report_progress(done, total, message);
    }

    pub fn has_cancelled(&self) -> bool {
        caller::has_cancelled()
    }
}
