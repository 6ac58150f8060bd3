"""Reads the command line, and runs its command."""

import argparse
import io
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from banditgui import api
from banditgui.cli import printing
from core.errors import ExperimentError
from core.spec.experiment import Experiment
from core.spec.view import PLOTS
from core.text import show_duration, suggest

_QUIET_SECONDS = 1.0
_COMMANDS = {
    "run": "simulate, and print each agent's scores",
    "study": "run the parameter study",
    "trace": "explain one run, step by step",
    "export": "save a plot, a CSV table or an HTML report",
}
EXPORTS = (*PLOTS, "curves", "tables", "leaderboard", "study")


def _add_agent_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        metavar="PY",
        type=Path,
        action="append",
        default=[],
        help="let your own Python agent compete",
    )


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  banditgui {name + ' FILE':14}{about}" for name, about in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="banditgui",
        description="Opens the window, and plays an experiment.",
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="an experiment (.toml)")
    _add_agent_option(parser)
    return parser


def _command_parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"banditgui {command}", description=_COMMANDS[command])
    parser.add_argument("file", metavar="FILE", type=Path, help="an experiment (.toml)")
    for size in ("runs", "steps", "seed"):
        parser.add_argument(f"--{size}", metavar="N", type=float, help="in place of the file's")
    parser.add_argument("--stage", metavar="I", type=int, help="a stage of the file's lesson (default 1)")
    _add_agent_option(parser)
    if command == "export":
        parser.add_argument("out", metavar="OUT", type=Path, help="a .png, .svg, .pdf, .csv or .html file")
        parser.add_argument("--what", choices=EXPORTS, help="the default is reward for a plot, curves for CSV")
        parser.add_argument("--reveal", action="store_true", help="include the true values, though the file hides them")
    else:
        parser.add_argument("--json", action="store_true", help="print every number, as JSON")
    if command == "trace":
        parser.add_argument("--run", metavar="I", type=int, default=1, help="which run (default 1)")
    return parser


def _experiment(options: argparse.Namespace) -> Experiment:
    experiment = api.load(options.file)
    stages = len(experiment.lesson.stages)
    if options.stage is not None and not 1 <= options.stage <= stages:
        allowed = f"must be from 1 to {stages}, not {options.stage}" if stages else "the file has no stages"
        raise ExperimentError(allowed, "--stage", source=options.file)
    experiment = experiment.at_stage((options.stage or 1) - 1)  # the window opens on the first too
    sizes = {size: value for size in ("runs", "steps", "seed") if (value := getattr(options, size)) is not None}
    try:
        experiment = experiment.changed(**sizes)
    except ExperimentError as fault:
        raise ExperimentError(fault.reason, f"--{fault.address}", source=options.file) from None
    return experiment


@contextmanager
def _progress_bar() -> Iterator[api.OnProgress]:
    """On standard error, and only once the job has proved long."""
    started = time.monotonic()
    bar: Any = None

    def show(share: float) -> None:
        nonlocal bar
        elapsed = time.monotonic() - started
        if elapsed < _QUIET_SECONDS or not share:
            return
        left = show_duration(elapsed * (1 - share) / share)
        if bar is None:
            from tqdm import tqdm

            layout = "{percentage:3.0f}% |{bar}| about {desc} left (Ctrl-C stops; --runs N is quicker)"
            pause = 0.1 if sys.stderr.isatty() else 5
            bar = tqdm(desc=left, total=1, initial=share, bar_format=layout, leave=False, mininterval=pause, miniters=0)
        bar.set_description_str(left, refresh=False)
        bar.update(share - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def _output(command: str, experiment: Experiment, options: argparse.Namespace) -> Iterable[str]:
    with _progress_bar() as progress:
        if command == "run":
            results = api.run(experiment, progress=progress)
            return printing.run_json(results) if options.json else printing.run_text(results)
        if command == "study":
            curves = api.study(experiment, progress=progress)
            return printing.study_json(curves) if options.json else printing.study_text(curves, experiment.runs)
        if command == "trace":
            traces = api.trace(experiment, options.run, progress=progress)
            return printing.trace_json(traces) if options.json else printing.trace_text(traces)
        from banditgui.cli.exporting import export

        export(experiment, options.out, options.what, options.reveal, progress)
        return [f"Saved {options.out}"]


def _run_command(command: str, arguments: Sequence[str]) -> int:
    options = _command_parser(command).parse_args(arguments)
    experiment = _experiment(options)
    try:
        for path in options.agent:
            experiment = api.with_agent_file(experiment, path)
        output = _output(command, experiment, options)
    except ExperimentError as fault:
        raise fault.found_in(options.file) from None
    try:
        sys.stdout.writelines(output)
        print(flush=True)
    except OSError as fault:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if not isinstance(fault, BrokenPipeError):  # which is normal in `banditgui trace FILE | head`
            raise ExperimentError(f"the results cannot be written: {fault.strerror}") from None
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if arguments and arguments[0] in _COMMANDS:
            return _run_command(arguments[0], arguments[1:])
        if arguments[1:] and arguments[0].isalpha() and not Path(arguments[0]).exists():
            raise ExperimentError(f'"{arguments[0]}" is not a command; {suggest(arguments[0], _COMMANDS)}')
        options = _window_parser().parse_args(arguments)
        from banditgui.launch import open_window

        return open_window(options.file, options.agent)
    except ExperimentError as fault:
        print(f"banditgui: {fault}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("banditgui: stopped", file=sys.stderr)
        return 130
