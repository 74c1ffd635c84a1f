"""`python -m bganalyze`."""

from bganalyze.cli import main

if __name__ == "__main__":
    main()
