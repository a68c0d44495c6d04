- id: jitguard
  name: jitguard
  description: Show the staged change's defect risk and what to read first.
  entry: jitguard hook
  language: python
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
- id: jitguard-push
  name: jitguard pre-push
  description: Show what the CI gate will say of the pushed branch.
  entry: jitguard pre-push
  language: python
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-push]
- id: jitguard-train
  name: jitguard train
  description: "Train on this repository: pre-commit run jitguard-train --hook-stage manual"
  entry: jitguard train
  language: python
  minimum_pre_commit_version: "3.2.0"
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [manual]
