name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - run: uv run ruff check
      - run: uv run ruff format --check
      - run: uv run mypy helpers
      - run: uv run lint-imports

  test:
    strategy:
      fail-fast: false
      matrix:
        # The browser is the Chrome that each of GitHub's images comes with.
        include:
          - os: ubuntu-latest
            python: "3.11"
            chromium: /usr/bin/google-chrome
          - os: macos-latest
            python: "3.12"
            chromium: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - os: windows-latest
            python: "3.13"
            chromium: C:\Program Files\Google\Chrome\Application\chrome.exe
    name: test (${{ matrix.os }}, Python ${{ matrix.python }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      CI: "true"
      CHROMIUM: ${{ matrix.chromium }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      # The tests of other browsers run on Linux alone, whose image has Firefox already.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends webkit2gtk-driver xvfb
      - run: uv run pytest
