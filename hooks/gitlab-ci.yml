# jitguard for GitLab CI: trains on the default branch and gates merge requests.
# Include this file, and set the variable JITGUARD_SOURCE to what pip should install:
# git+<JITGUARD_GIT_URL>@<COMMIT>. JITGUARD_OPTIONS adds options to the gate, such as --advisory or --coverage FILE.

.jitguard:
  image: python:3.15
  stage: test
  needs: []
  variables:
    GIT_DEPTH: "0"
  cache:
    key: jitguard-store
    # Inside .git, where a merge request cannot commit a model of its own.
    paths: [.git/jitguard/]
    # Otherwise merge requests could not read what the protected default branch saved.
    unprotect: true
  before_script:
    # -I keeps Python from importing the merge request's files in place of its own modules.
    - |
      jitguard_home=$(mktemp -d)
      python3 -I -m venv "$jitguard_home"
      "$jitguard_home/bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check \
        "${JITGUARD_SOURCE:?set this variable to git+URL@COMMIT of jitguard}"

jitguard-train:
  extends: .jitguard
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # GitLab shows a merge request's findings only by comparing them with a report of the target branch.
    - echo '[]' > gl-code-quality-report.json
    - |
      "$jitguard_home/bin/jitguard" train
  artifacts:
    when: always
    # A merge request may branch from an old commit.
    expire_in: never
    reports:
      codequality: gl-code-quality-report.json

jitguard-gate:
  extends: .jitguard
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    policy: pull
  script:
    # The settings come from the target branch's tip, which a merge request's clone may lack.
    - |
      if [ "$CI_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        target="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        git fetch --quiet origin "+refs/heads/$target:refs/remotes/origin/$target"
      fi
    - |
      "$jitguard_home/bin/jitguard" gate --format gitlab --output gl-code-quality-report.json ${JITGUARD_OPTIONS:-}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
