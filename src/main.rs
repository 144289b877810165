//! The `proagent` command.

fn main() -> std::process::ExitCode {
    proagent::cli::main()
}
