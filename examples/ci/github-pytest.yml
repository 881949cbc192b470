# Mutates the cuTile kernels' lines that a pull request changes, with no GPU. Copy to
# .github/workflows/mutants.yml, fill in the settings below, and edit "Install the project".
name: Mutants

on:
  pull_request:
  # A pull request can read the caches of its base branch, but not those of another pull request.
  push:
    branches: [main]

permissions:
  contents: read

env:
  # These are not repository variables, which a pull request from a fork does not get.
  TILEREF_URL: "" # the git URL of tileref-mutate
  TILEREF_REF: "" # the commit to build
  TESTS: tests # the file or folder of the kernels' tests

jobs:
  mutants:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - name: Require the settings
        if: env.TILEREF_URL == '' || env.TILEREF_REF == ''
        run: echo "::error::Set TILEREF_URL and TILEREF_REF in the workflow"; exit 1
      # This is the pull request merged into its base, so HEAD^ is the base.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      # actions/cache itself would save nothing when a survivor fails the job.
      - uses: actions/cache/restore@v4
        id: wheel
        with:
          path: ${{ runner.temp }}/wheel
          key: tileref-wheel-ubuntu-24.04-${{ env.TILEREF_REF }}
      - name: Install what the build needs
        if: steps.wheel.outputs.cache-hit != 'true'
        run: |
          sudo apt-get update
          sudo apt-get install -y libmlir-19-dev llvm-19-dev libxxhash-dev libyaml-dev libjansson-dev
      - name: Build the wheel
        if: steps.wheel.outputs.cache-hit != 'true'
        run: pip wheel --no-deps --wheel-dir "$RUNNER_TEMP/wheel" "git+$TILEREF_URL@$TILEREF_REF"
      - uses: actions/cache/save@v4
        if: steps.wheel.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/wheel
          key: ${{ steps.wheel.outputs.cache-primary-key }}
      - name: Install the wheel
        run: pip install "$RUNNER_TEMP"/wheel/*.whl
      - name: Install the project
        run: pip install -r requirements.txt

      - uses: actions/cache/restore@v4
        id: verdicts
        with:
          path: ${{ runner.temp }}/verdicts
          key: tileref-verdicts-${{ env.TILEREF_REF }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tileref-verdicts-${{ env.TILEREF_REF }}-
      - name: Mutate the changed lines
        run: |
          # The log quotes sources and what tests print, which the runner must not take for commands.
          token=$(cat /proc/sys/kernel/random/uuid)
          echo "::stop-commands::$token"
          trap 'printf "\n::%s::\n" "$token"' EXIT
          pytest "$TESTS" --tileref-mutate --tileref-strict --tileref-since=HEAD^ \
            --tileref-cache="$RUNNER_TEMP/verdicts" --tileref-out="$RUNNER_TEMP/mutants" 2>&1
      - uses: actions/cache/save@v4
        if: always() && steps.verdicts.outcome == 'success'
        with:
          path: ${{ runner.temp }}/verdicts
          key: ${{ steps.verdicts.outputs.cache-primary-key }}

      - name: Annotate the lines and write the job summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUNNER_TEMP/mutants/summary.md" ]; then
            cat "$RUNNER_TEMP/mutants/annotations.txt"
            cat "$RUNNER_TEMP/mutants/summary.md" >>"$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: mutants
          path: ${{ runner.temp }}/mutants
          if-no-files-found: ignore
