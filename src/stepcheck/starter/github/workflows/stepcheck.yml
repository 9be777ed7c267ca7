# Checks every push and pull request, and publishes the default branch.
# Once, in the repository: Settings > Pages > Source > GitHub Actions.
name: stepcheck

on: [push, pull_request]

permissions:
  contents: read

env:
  # Where to install stepcheck from: a git URL, a wheel in this repository, or a name and version.
  STEPCHECK: "@SOURCE@"

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install "$STEPCHECK"
      - run: stepcheck check --format github
      - run: stepcheck build --out site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  publish:
    if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
