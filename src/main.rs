//! The `dobutsu` command.

fn main() -> std::process::ExitCode {
    dobutsu_solver::cli::run(std::env::args_os()).into()
}
