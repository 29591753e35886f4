# Publishes `dist/`. In the repository's settings, set the source of Pages to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/why-gpus
            target
          key: site-${{ hashFiles('Cargo.lock') }}
          restore-keys: site-
      - id: pages
        uses: actions/configure-pages@v5
      - name: Tell the offline file where the site is, unless the content names an address
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}/
        run: |
          jq 'if .address == "" then .address = env.ADDRESS else . end' content/teaching.json > teaching.json
          mv teaching.json content/teaching.json
      - name: Build
        # With the runner's conda on PATH, wasm-opt is downloaded and not compiled.
        run: PATH="$PATH:$CONDA/condabin" cargo xtask dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v4
