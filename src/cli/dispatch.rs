//! Parses the command line, and hands it to the file of its command.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use super::args::{Ci, Cli, Command, Eval, Export, Format, Hook, NeuralFlags, Order};
use super::console::{self, Console};
use super::{
    check, ci, culprit, diff, doctor, eval_builds, eval_risk, eval_tests, eval_triage, export,
    forget, generate, history, hook, import, order_classes, order_tests, risk, status, test,
    triage,
};
use crate::config::Torch;
use crate::domain::{Context, Error, ErrorKind, Result};
use crate::ops::{self, Workspace};

/// Opens the interactive view. It is passed in so that the two fronts do not import each other.
type OpenTui = fn(Workspace) -> Result<()>;

/// Runs this process's command line, and reports any error.
pub fn run(open_tui: OpenTui) -> ExitCode {
    match dispatch(Cli::parse(), open_tui) {
        Ok(status) => ExitCode::from(status),
        Err(error) => {
            if error.kind != ErrorKind::ClosedTerminal {
                console::print_error(&error);
            }
            ExitCode::from(status::of_error(error.kind))
        }
    }
}

fn dispatch(cli: Cli, open_tui: OpenTui) -> Result<u8> {
    let console = &mut Console::new(cli.format);
    let entered_directory = enter_directories(&cli.directory);
    // No error may stop a push, so the hook takes over before anything else can fail.
    if let Some(Command::Hook(Hook::PrePush(arguments))) = &cli.command {
        return Ok(hook::pre_push(entered_directory, arguments, console));
    }
    entered_directory?;
    check_global_flags(&cli)?;
    match cli.command {
        Some(command) => run_command(command, &cli.neural, console),
        None => {
            open_tui(workspace_for_tui(cli.plan, &cli.neural)?)?;
            Ok(status::DONE)
        }
    }
}

/// Gives the exit status. Commands that can only succeed or fail with an error return none.
fn run_command(command: Command, neural: &NeuralFlags, console: &mut Console) -> Result<u8> {
    // Some commands work outside a repository, so the workspace is opened only on demand.
    let workspace = || open_workspace(neural);
    let torch = || torch_settings(neural);
    match command {
        Command::Check(arguments) => return check::run(workspace()?, arguments, console),
        Command::Diff(arguments) => return diff::run(&workspace()?, arguments, console),
        Command::Test(arguments) => return test::run(workspace()?, arguments, console),
        Command::Generate(arguments) => return generate::run(workspace()?, arguments, console),
        Command::Order(Order::Classes(arguments)) => {
            return order_classes::run(workspace, &torch()?, &arguments, console);
        }
        Command::Order(Order::Tests(arguments)) => {
            order_tests::run(&workspace()?, arguments, console)?
        }
        Command::Risk(arguments) => risk::run(workspace()?, &arguments, console)?,
        Command::Triage(arguments) => triage::run(workspace()?, arguments, console)?,
        Command::Culprit(arguments) => culprit::run(workspace()?, arguments, console)?,
        Command::Ci(Ci::Predict { range, branch }) => {
            ci::predict(&workspace()?, range, branch, console)?
        }
        Command::Ci(Ci::Simulate(arguments)) => ci::simulate(workspace, &arguments, console)?,
        Command::Import(arguments) => import::run(&workspace()?, &arguments, console)?,
        Command::Forget(arguments) => forget::run(&workspace()?, &arguments, console)?,
        Command::Label { revision, verdict } => {
            history::label(&workspace()?, &revision, verdict.into(), console)?
        }
        Command::Hook(Hook::Install { check }) => hook::install(check, console)?,
        Command::Hook(Hook::Uninstall) => hook::uninstall(console)?,
        Command::Hook(Hook::PrePush(_)) => unreachable!("`dispatch` runs the hook"),
        Command::Index { rebuild, for_hook } => {
            history::index(&workspace()?, rebuild, for_hook, console)?
        }
        Command::Export(Export::Risk) => export::risk(&workspace()?, console)?,
        Command::Eval(backtest) => run_eval(backtest, neural, console)?,
        Command::Doctor => doctor::run(&workspace(), torch(), console)?,
        Command::Completions { shell } => print_completions(shell, console)?,
        Command::Man { folder } => write_man_pages(&folder)?,
    }
    Ok(status::DONE)
}

fn run_eval(backtest: Eval, neural: &NeuralFlags, console: &mut Console) -> Result<()> {
    match backtest {
        Eval::Risk(arguments) => eval_risk::run(&arguments, &torch_settings(neural)?, console),
        Eval::Triage(arguments) => eval_triage::run(&arguments, console),
        Eval::Tests(arguments) => eval_tests::run(&arguments, &torch_settings(neural)?, console),
        Eval::Builds(arguments) => eval_builds::run(|| open_workspace(neural), &arguments, console),
        Eval::Embed { texts } => eval_tests::embed(&texts, &torch_settings(neural)?, console),
        Eval::Prior {
            repositories,
            trees,
        } => eval_risk::fit_prior(&repositories, trees, console),
    }
}

/// As in git, each `-C` is relative to the one before, and so are the paths that follow.
fn enter_directories(directories: &[PathBuf]) -> Result<()> {
    for directory in directories {
        std::env::set_current_dir(directory).map_err(|error| {
            Error::input(format!("cannot enter {}: {error}", directory.display()))
        })?;
    }
    Ok(())
}

/// Refuses a global flag that the command would pass over in silence.
fn check_global_flags(cli: &Cli) -> Result<()> {
    let is_check = matches!(cli.command, Some(Command::Check(_)));
    let has_markdown = is_check || matches!(cli.command, Some(Command::Diff(_)));
    if cli.format == Format::Markdown && !has_markdown {
        let problem = "only `check` and `diff` have --format markdown";
        return Err(Error::input(problem).hint("use text or json"));
    }
    if matches!(cli.format, Format::Github | Format::Lines) && !is_check {
        let problem = "only `check` has --format github and --format lines";
        return Err(Error::input(problem).hint("use text or json"));
    }
    let has_csv = matches!(
        cli.command,
        Some(Command::Order(Order::Tests(_)) | Command::Export(_))
    );
    if cli.format == Format::Csv && !has_csv {
        let problem = "only `order tests` and `export` have --format csv";
        return Err(Error::input(problem).hint("use text or json"));
    }
    if cli.plan.is_some() && cli.command.is_some() {
        let problem = "--plan comes after `order tests`, or alone for the interactive view";
        return Err(Error::input(problem));
    }
    Ok(())
}

fn open_workspace(neural: &NeuralFlags) -> Result<Workspace> {
    let mut workspace = Workspace::open(Path::new("."))?;
    for key in &workspace.config.ignored {
        console::warn(&format!(
            "{key} is ignored in .forewarn.toml: only your own config may set it"
        ));
    }
    workspace.config.torch = neural.over(workspace.config.torch);
    Ok(workspace)
}

/// The worker's settings, inside a repository or outside one.
fn torch_settings(neural: &NeuralFlags) -> Result<Torch> {
    let config = match Workspace::open(Path::new(".")) {
        Ok(workspace) => workspace.config,
        Err(_) => ops::user_config()?,
    };
    Ok(neural.over(config.torch))
}

fn workspace_for_tui(manual_plan: Option<PathBuf>, neural: &NeuralFlags) -> Result<Workspace> {
    let mut workspace = open_workspace(neural)?;
    if let Some(plan) = manual_plan {
        workspace.config.test.plan = Some(std::path::absolute(plan)?);
    }
    workspace.repository.require_head()?;
    if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
        return Err(Error::input("the interactive view needs a terminal")
            .hint("try `forewarn risk`, or `forewarn --help`"));
    }
    Ok(workspace)
}

fn print_completions(shell: Shell, console: &mut Console) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "forewarn", &mut script);
    console.raw(&script)
}

fn write_man_pages(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .or_environment(format_args!("cannot write to {}", folder.display()))
}
