# Save as .github/workflows/hearth.yml. docs/ci.md lists the secrets and variables that it needs.
name: Hearth

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  HEARTH_PACKAGE: ${{ vars.HEARTH_PACKAGE }}
  HEARTH_TARGET: production
  HEARTH_DATABASE: ${{ vars.HEARTH_DATABASE }}
  PGPASSWORD: ${{ secrets.PGPASSWORD }}
  OS_AUTH_TYPE: v3applicationcredential
  OS_AUTH_URL: ${{ vars.OS_AUTH_URL }}
  OS_APPLICATION_CREDENTIAL_ID: ${{ secrets.OS_APPLICATION_CREDENTIAL_ID }}
  OS_APPLICATION_CREDENTIAL_SECRET: ${{ secrets.OS_APPLICATION_CREDENTIAL_SECRET }}

jobs:
  validate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm install --global "$HEARTH_PACKAGE"
      - run: hearth validate --strict

  plan:
    # A pull request from a fork gets no secrets, so it is only validated.
    if: github.event.pull_request.head.repo.full_name == github.repository
    needs: validate
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - name: Require an up-to-date branch, whose plan undoes nobody's work
        run: git merge-base --is-ancestor "origin/$GITHUB_BASE_REF" HEAD
      - name: Set Hearth up
        env:
          KEY: ${{ secrets.HEARTH_KEY }}
        run: |
          npm install --global "$HEARTH_PACKAGE"
          (umask 077 && printenv KEY > "$RUNNER_TEMP/state.key")
          echo "HEARTH_KEY_FILE=$RUNNER_TEMP/state.key" >> "$GITHUB_ENV"
      - name: Plan
        run: |
          hearth plan --out "$RUNNER_TEMP/hearth.plan" --format markdown > "$RUNNER_TEMP/plan.md"
          echo "TREE=$(git rev-parse 'HEAD^{tree}')" >> "$GITHUB_ENV"
      # The merge commit has the same tree, whether it is merged, squashed or rebased.
      - uses: actions/upload-artifact@v4
        with:
          name: plan-${{ env.TREE }}
          path: ${{ runner.temp }}/hearth.plan
          overwrite: true
      - name: Show the plan in the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/plan.md"

  apply:
    if: github.event_name == 'push' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    environment: production
    concurrency: hearth-production
    permissions:
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v4
      - name: Set Hearth up
        env:
          KEY: ${{ secrets.HEARTH_KEY }}
        run: |
          npm install --global "$HEARTH_PACKAGE"
          (umask 077 && printenv KEY > "$RUNNER_TEMP/state.key")
          echo "HEARTH_KEY_FILE=$RUNNER_TEMP/state.key" >> "$GITHUB_ENV"
      - name: Apply the plan that was reviewed for exactly these files
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name="plan-$(git rev-parse 'HEAD^{tree}')"
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=$name" \
            --jq '[.artifacts[].workflow_run | select(.head_repository_id == .repository_id)][0].id // empty')
          gh run download "${run:?no plan was made for these files}" --name "$name" --dir "$RUNNER_TEMP"
          hearth up --plan "$RUNNER_TEMP/hearth.plan" --wait 30
      - name: Plan afresh and apply, to finish a failed run or take in a rotated secret
        if: github.event_name == 'workflow_dispatch'
        run: hearth up --yes --wait 30

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Set Hearth up
        env:
          KEY: ${{ secrets.HEARTH_KEY }}
        run: |
          npm install --global "$HEARTH_PACKAGE"
          (umask 077 && printenv KEY > "$RUNNER_TEMP/state.key")
          echo "HEARTH_KEY_FILE=$RUNNER_TEMP/state.key" >> "$GITHUB_ENV"
      - run: hearth drift
