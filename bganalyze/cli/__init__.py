"""The command line."""


def main() -> None:
    # Imported here so that a worker process, which imports this module too, need not load typer.
    from bganalyze.cli.app import run

    run()
