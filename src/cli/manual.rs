//! Shell completions and the manual page, both made from the definition of the command line.

use std::io::{self, Write};

use clap::Subcommand;
use clap_complete::Shell;
use clap_mangen::Man;
use dobutsu_solver::report::Document;

use crate::cli::common::Context;
use crate::cli::common::output::{print, print_json};

#[derive(Subcommand)]
pub enum Command {
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the manual page, in roff
    Man,
}

impl Command {
    pub fn run(self, context: &Context, mut program: clap::Command) -> anyhow::Result<()> {
        // clap_complete panics if it cannot write, so it writes to memory.
        let mut text = Vec::new();
        match self {
            Command::Completions { shell } => {
                clap_complete::generate(shell, &mut program, "dobutsu", &mut text);
            }
            Command::Man => write_page(&mut text, program)?,
        }
        if context.json {
            return print_json(&Document::from(String::from_utf8(text)?));
        }
        print(|out| out.write_all(&text))
    }
}

/// One page for the whole program, so that there is one file to install.
fn write_page(out: &mut dyn Write, program: clap::Command) -> io::Result<()> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    writeln!(out, ".SH COMMANDS")?;
    write_commands(out, &program)?;
    writeln!(out, ".SH NOTES")?;
    write_body(out, |section| page.render_extra_section(section))?;
    page.render_version_section(out)
}

fn write_commands(out: &mut dyn Write, parent: &clap::Command) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        writeln!(out, ".SS \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
        // The options that every command takes are described once, above.
        let is_common = |arg: &clap::Arg| arg.is_global_set() || arg.get_id() == "help";
        let page = Man::new(
            command.clone().mut_args(|arg| if is_common(&arg) { arg.hide(true) } else { arg }),
        );
        write_body(out, |section| page.render_synopsis_section(section))?;
        write_body(out, |section| page.render_description_section(section))?;
        write_body(out, |section| page.render_options_section(section))?;
        write_commands(out, command)?;
    }
    Ok(())
}

/// A section of clap_mangen's as a paragraph, without its heading.
fn write_body(
    out: &mut dyn Write,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut section = Vec::new();
    render(&mut section)?;
    let section = String::from_utf8_lossy(&section);
    let mut body = section.lines().skip_while(|line| !line.starts_with(".SH"));
    body.try_for_each(|line| {
        writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })
    })
}
