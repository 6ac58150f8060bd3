"""Where the `banditgui` command starts."""

import signal


def main() -> int:
    # While the libraries load there is nothing to clean up, and KeyboardInterrupt would print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from banditgui import load  # noqa: F401 - finds our `core`, even if the working folder has a core.py
    from banditgui.cli.main import main as run_command

    signal.signal(signal.SIGINT, handler)
    return run_command()


if __name__ == "__main__":
    raise SystemExit(main())
