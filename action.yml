name: jitguard
description: Gate pull requests on their defect risk, learned from this repository's own bugs.
branding:
  icon: shield
  color: blue

inputs:
  fail-above:
    description: The highest risk percentile that passes. Default 95, or as set on the base branch.
  advisory:
    description: "`true` reports the verdict but never fails on it. Default false, or as set on the base branch."
  comment:
    description: "`true` keeps one comment on the pull request up to date. It takes `pull-requests: write`."
  sarif-file:
    description: Also write the findings to this file, as SARIF.
  working-directory:
    description: The clone, if actions/checkout was given a `path`.
    default: .
  token:
    description: The token for the comment, and for reading issues when training.
    default: ${{ github.token }}

outputs:
  passed:
    description: "`true` or `false`."
    value: ${{ steps.gate.outputs.passed }}
  outcome:
    description: "`passed`, `accepted`, `advisory` or `failed`."
    value: ${{ steps.gate.outputs.outcome }}
  risk:
    description: The chance that the change needs a fix, from 0 to 1. Empty if no source changed.
    value: ${{ steps.gate.outputs.risk }}
  percentile:
    description: The share of comparable past changes that were less risky, from 0 to 100.
    value: ${{ steps.gate.outputs.percentile }}

runs:
  using: composite
  steps:
    - name: Choose between gating and training
      id: plan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        case "$GITHUB_EVENT_NAME:$GITHUB_REF" in
          pull_request*) job=gate ;;
          schedule:* | "push:refs/heads/$DEFAULT_BRANCH" | "workflow_dispatch:refs/heads/$DEFAULT_BRANCH") job=train ;;
          *) echo "jitguard gates pull requests and trains on the default branch. This run is for neither."; exit 0 ;;
        esac
        if ! git_dir=$(git rev-parse --absolute-git-dir) ||
          { [ "$job" = train ] && [ "$(git rev-parse --is-shallow-repository)" = true ]; }; then
          echo "::error::jitguard needs the whole history. Run actions/checkout first, with fetch-depth: 0."
          exit 2
        fi
        echo "job=$job" >> "$GITHUB_OUTPUT"
        echo "store=$git_dir/jitguard" >> "$GITHUB_OUTPUT"

    - id: python
      if: steps.plan.outputs.job != ''
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install jitguard
      id: install
      if: steps.plan.outputs.job != ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing the pull request's files in place of its own modules.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/jitguard"
        bin="$RUNNER_TEMP/jitguard/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/jitguard/Scripts"
        "$bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "jitguard=$bin/jitguard" >> "$GITHUB_OUTPUT"

    - name: Restore the model and the mined history
      if: steps.plan.outputs.job != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.store }}
        key: jitguard-store-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: jitguard-store-

    - name: Train
      if: steps.plan.outputs.job == 'train'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JITGUARD: ${{ steps.install.outputs.jitguard }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "$JITGUARD" train

    # Only the default branch saves, so no pull request shapes the model that judges it.
    - name: Save the model and the mined history
      if: steps.plan.outputs.job == 'train'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.store }}
        key: jitguard-store-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Gate
      id: gate
      if: steps.plan.outputs.job == 'gate'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JITGUARD: ${{ steps.install.outputs.jitguard }}
        GITHUB_TOKEN: ${{ inputs.token }}
        FAIL_ABOVE: ${{ inputs.fail-above }}
        ADVISORY: ${{ inputs.advisory }}
        COMMENT: ${{ inputs.comment }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        options=(gate)
        switch() {
          case "$2" in
            "") ;;
            true | True | TRUE) options+=("--$1") ;;
            false | False | FALSE) options+=("--no-$1") ;;
            *) echo "::error::jitguard's input $1 must be true or false."; exit 2 ;;
          esac
        }
        switch advisory "$ADVISORY"
        switch comment "$COMMENT"
        [ -z "$FAIL_ABOVE" ] || options+=("--fail-above=$FAIL_ABOVE")
        if [ -n "$SARIF_FILE" ]; then
          "$JITGUARD" "${options[@]}" --no-comment --format sarif "--output=$SARIF_FILE" > /dev/null || [ $? -eq 1 ]
        fi
        "$JITGUARD" "${options[@]}" --format github
