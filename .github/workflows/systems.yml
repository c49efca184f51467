# This workflow has not been run. `.ci/run` is the full check, on Linux.
name: systems
on: [push, pull_request]
permissions:
  contents: read
jobs:
  main-path:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - run: uv run overhand score sex-magic --photo docs/images/table.jpg
      - run: >-
          uv run --extra dev pytest tests/engine tests/test_public.py tests/test_docs.py
          tests/app/test_demo_games.py tests/app/test_plain_table.py tests/app/saves/test_formats.py
