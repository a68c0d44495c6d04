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
  coverage:
    description: An lcov or Cobertura report of the pull request's tests, to find new lines that none ran.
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
        CONTAINER: ${{ job.container.id }}
      run: |
        case "$GITHUB_EVENT_NAME:$GITHUB_REF" in
          pull_request*) job=gate ;;
          # A queue's entry has no labels, so gating it would refuse a risk that was accepted.
          merge_group:*) echo "jitguard gates each pull request before it joins the merge queue."; exit 0 ;;
          schedule:* | "push:refs/heads/$DEFAULT_BRANCH" | "workflow_dispatch:refs/heads/$DEFAULT_BRANCH") job=train ;;
          *) echo "jitguard gates pull requests and trains on the default branch. This run is for neither."; exit 0 ;;
        esac
        fail() { echo "::error::$1"; exit 2; }
        command -v git > /dev/null || fail "jitguard needs git. Install it before the actions/checkout step."
        has_other_owner() { [[ $(LC_ALL=C git rev-parse 2>&1) == *safe.directory* ]]; }
        # A container's user does not own the workspace. Its home, and so this setting, ends with the job.
        if [ -n "$CONTAINER" ] && has_other_owner; then
          git config --global --add safe.directory "$(pwd -P)" || true
        fi
        if has_other_owner; then
          fail "git refuses this clone because another user owns it. In an earlier step, run: git config --global --add safe.directory PATH_OF_THE_CLONE"
        fi
        if ! git_dir=$(git rev-parse --git-common-dir) ||
          { [ "$job" = train ] && [ "$(git rev-parse --is-shallow-repository)" = true ]; }; then
          fail "jitguard needs the whole history. Run actions/checkout first, with fetch-depth: 0."
        fi
        # A cache is found only under the path that saved it, and runners' workspaces differ.
        git_dir=$(cd "$git_dir" && pwd -P)
        workspace=$(cd "$GITHUB_WORKSPACE" && pwd -P)
        echo "job=$job" >> "$GITHUB_OUTPUT"
        echo "store=${git_dir#"$workspace"/}/jitguard" >> "$GITHUB_OUTPUT"

    - id: python
      if: steps.plan.outputs.job != ''
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.15"
        # The job's later steps keep their own Python. The next step supplies what this leaves out.
        update-environment: false

    - name: Install jitguard
      id: install
      if: steps.plan.outputs.job != ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing the pull request's files in place of its own modules.
      run: |
        # Outside GitHub's own runners, this Python finds its shared library only through this variable.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/jitguard"
        bin="$RUNNER_TEMP/jitguard/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/jitguard/Scripts"
        "$bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "jitguard=$bin/jitguard" >> "$GITHUB_OUTPUT"

    - name: Restore the model and the mined history
      if: steps.plan.outputs.job != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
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
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "$JITGUARD" train

    # Only the default branch saves, so no pull request shapes the model that judges it.
    - name: Save the model and the mined history
      if: steps.plan.outputs.job == 'train'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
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
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        FAIL_ABOVE: ${{ inputs.fail-above }}
        ADVISORY: ${{ inputs.advisory }}
        COMMENT: ${{ inputs.comment }}
        COVERAGE: ${{ inputs.coverage }}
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
        [ -z "$COVERAGE" ] || options+=("--coverage=$COVERAGE")
        if [ -n "$SARIF_FILE" ]; then
          "$JITGUARD" "${options[@]}" --no-comment --format sarif "--output=$SARIF_FILE" > /dev/null || [ $? -eq 1 ]
        fi
        "$JITGUARD" "${options[@]}" --format github
