"""`python -m dicewise` is the `dicewise` command."""

from dicewise.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
