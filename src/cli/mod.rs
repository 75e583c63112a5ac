//! The command line: reads arguments, calls one operation, and prints what it gives.

mod args;
mod ci;
mod console;
mod culprit;
mod diff;
mod doctor;
mod eval_builds;
mod eval_risk;
mod eval_tests;
mod eval_triage;
mod export;
mod generate;
mod history;
mod hook;
mod import;
mod order_classes;
mod order_tests;
mod risk;
mod test;
mod triage;

use std::io::IsTerminal;
use std::process::ExitCode;

use args::{Ci, Cli, Command, Eval, Export, Format, Hook, Order};
use clap::{CommandFactory, Parser};
use console::Console;

use crate::domain::{Error, ErrorKind, Result};
use crate::ops::Workspace;

/// Exit statuses, which scripts rely on.
mod status {
    pub const DONE: u8 = 0;
    /// Something that the caller asked to fail on.
    pub const FINDING: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const ENVIRONMENT: u8 = 3;
    pub const INTERRUPTED: u8 = 130;
}

pub fn run(open_tui: fn(Workspace) -> Result<()>) -> ExitCode {
    let cli = Cli::parse();
    let outcome = dispatch(cli, open_tui).unwrap_or_else(|error| {
        if error.kind != ErrorKind::ClosedPipe {
            console::print_error(&error);
        }
        match error.kind {
            ErrorKind::ClosedPipe => status::DONE,
            ErrorKind::Input => status::BAD_INPUT,
            ErrorKind::Environment | ErrorKind::DamagedCache => status::ENVIRONMENT,
            ErrorKind::Cancelled => status::INTERRUPTED,
        }
    });
    ExitCode::from(outcome)
}

fn dispatch(cli: Cli, open_tui: fn(Workspace) -> Result<()>) -> Result<u8> {
    let console = &mut Console::new(cli.format);
    // As in git, each -C is relative to the one before, and so are the paths that follow.
    let entered = cli.directory.iter().try_for_each(|folder| {
        std::env::set_current_dir(folder)
            .map_err(|error| Error::input(format!("cannot enter {}: {error}", folder.display())))
    });
    if let Some(Command::Hook(Hook::PrePush(arguments))) = &cli.command {
        return Ok(hook::pre_push(entered, arguments, console));
    }
    entered?;
    if cli.format == Format::Markdown && !matches!(cli.command, Some(Command::Diff(_))) {
        return Err(Error::input("only `diff` has --format markdown").hint("use text or json"));
    }
    if cli.format == Format::Csv
        && !matches!(
            cli.command,
            Some(Command::Order(Order::Tests(_)) | Command::Export(_))
        )
    {
        return Err(
            Error::input("only `order tests` and `export` have --format csv")
                .hint("use text or json"),
        );
    }
    if cli.plan.is_some() && cli.command.is_some() {
        return Err(Error::input(
            "--plan comes after `order tests`, or alone for the interactive view",
        ));
    }
    let workspace = || {
        let warn = |key| {
            console::warn(&format!(
                "{key} is ignored in .forewarn.toml: only your own config may set it"
            ))
        };
        let mut workspace = Workspace::open(".".as_ref())?;
        workspace.config.ignored.iter().cloned().for_each(warn);
        workspace.config.torch = cli.neural.over(workspace.config.torch);
        Ok(workspace)
    };
    // For the commands that also work outside a repository.
    let torch = || {
        let config = Workspace::open(".".as_ref()).map(|workspace| workspace.config);
        config
            .or_else(|_| crate::ops::user_config())
            .map(|config| cli.neural.over(config.torch))
    };
    match cli.command {
        None => {
            let mut workspace = workspace()?;
            workspace.config.test.plan = cli
                .plan
                .map(std::path::absolute)
                .transpose()?
                .or(workspace.config.test.plan);
            workspace.repository.require_head()?;
            if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
                return Err(Error::input("the interactive view needs a terminal")
                    .hint("try `forewarn risk`, or `forewarn --help`"));
            }
            open_tui(workspace)?;
        }
        Some(Command::Index { rebuild, for_hook }) => {
            history::index(&workspace()?, rebuild, for_hook, console)?
        }
        Some(Command::Risk(arguments)) => risk::run(workspace()?, &arguments, console)?,
        Some(Command::Diff(arguments)) => return diff::run(&workspace()?, arguments, console),
        Some(Command::Test(arguments)) => return test::run(workspace()?, arguments, console),
        Some(Command::Generate(arguments)) => {
            return generate::run(workspace()?, arguments, console);
        }
        Some(Command::Import(arguments)) => import::run(&workspace()?, &arguments, console)?,
        Some(Command::Triage(arguments)) => triage::run(workspace()?, arguments, console)?,
        Some(Command::Culprit(arguments)) => culprit::run(workspace()?, arguments, console)?,
        Some(Command::Eval(Eval::Triage(arguments))) => eval_triage::run(&arguments, console)?,
        Some(Command::Order(Order::Tests(arguments))) => {
            order_tests::run(&workspace()?, arguments, console)?
        }
        Some(Command::Order(Order::Classes(arguments))) => {
            return order_classes::run(workspace, &torch()?, &arguments, console);
        }
        Some(Command::Eval(Eval::Tests(arguments))) => {
            eval_tests::run(&arguments, &torch()?, console)?
        }
        Some(Command::Eval(Eval::Embed { texts })) => {
            eval_tests::embed(&texts, &torch()?, console)?
        }
        Some(Command::Ci(Ci::Predict { range, branch })) => {
            ci::predict(&workspace()?, range, branch, console)?
        }
        Some(Command::Ci(Ci::Simulate(arguments))) => ci::simulate(workspace, &arguments, console)?,
        Some(Command::Eval(Eval::Builds(arguments))) => {
            eval_builds::run(workspace, &arguments, console)?
        }
        Some(Command::Doctor) => doctor::run(&workspace(), torch(), console)?,
        Some(Command::Label { revision, verdict }) => {
            history::label(&workspace()?, &revision, verdict.into(), console)?
        }
        Some(Command::Export(Export::Risk)) => export::risk(&workspace()?, console)?,
        Some(Command::Hook(Hook::Install)) => hook::install(console)?,
        Some(Command::Hook(Hook::Uninstall)) => hook::uninstall(console)?,
        Some(Command::Hook(Hook::PrePush(_))) => unreachable!("handled above"),
        Some(Command::Eval(Eval::Risk(arguments))) => {
            eval_risk::run(&arguments, &torch()?, console)?
        }
        Some(Command::Eval(Eval::Prior { repositories })) => {
            eval_risk::fit_prior(&repositories, console)?
        }
        Some(Command::Completions { shell }) => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "forewarn", &mut script);
            console.raw(&script)?;
        }
    }
    Ok(status::DONE)
}
