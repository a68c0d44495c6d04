- id: jitguard
  name: jitguard
  description: Show the staged change's defect risk and what to read first.
  entry: jitguard hook
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
- id: jitguard-train
  name: jitguard train
  description: "Train on this repository: pre-commit run jitguard-train --hook-stage manual"
  entry: jitguard train
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [manual]
