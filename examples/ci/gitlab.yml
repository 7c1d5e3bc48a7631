# Save as .gitlab-ci.yml. docs/ci.md lists the variables that it needs.
variables:
  HEARTH_TARGET: production
  GIT_DEPTH: "0"
  # Each plan is kept under its Git tree, which the merge commit shares whether it is merged, squashed or rebased.
  PLANS: $CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/hearth-plan

default:
  image: node:22
  before_script:
    - npm install --global "$HEARTH_PACKAGE"

validate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - hearth validate --strict

plan:
  needs: [validate]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
  script:
    # The plan of a branch that is not up to date would undo others' work.
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - git merge-base --is-ancestor FETCH_HEAD HEAD
    - plan=$(hearth plan --out hearth.plan --format markdown)
    - |
      curl --fail --silent --show-error --header "JOB-TOKEN: $CI_JOB_TOKEN" \
        --upload-file hearth.plan "$PLANS/$(git rev-parse 'HEAD^{tree}')/hearth.plan"
    - |
      printf '%s' "$plan" | curl --fail --silent --show-error --header "PRIVATE-TOKEN: $COMMENT_TOKEN" \
        --data-urlencode body@- "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"

apply:
  environment: production
  resource_group: hearth-production
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      curl --fail --silent --show-error --location --header "JOB-TOKEN: $CI_JOB_TOKEN" \
        --output hearth.plan "$PLANS/$(git rev-parse 'HEAD^{tree}')/hearth.plan"
    - hearth up --plan hearth.plan --wait 30

# Run a pipeline by hand to finish a failed run, or to take in a rotated secret.
apply-afresh:
  environment: production
  resource_group: hearth-production
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - hearth up --yes --wait 30

drift:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - hearth drift
