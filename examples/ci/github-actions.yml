# Copy to .github/workflows/mutants.yml, and fill in TILEREF_REPOSITORY and TILEREF_REF below.
name: Mutants

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # These two are not repository variables, which a pull request from a fork does not get.
  TILEREF_REPOSITORY: "" # the OWNER/NAME that holds tileref-mutate
  TILEREF_REF: "" # the commit to build
  CASES: cases # the folder of your case files
  BASELINE: cases/baseline.json # if this report exists, only new survivors fail
  MIN_SCORE: "" # such as 95, to pass from that score up

jobs:
  tool:
    runs-on: ubuntu-24.04
    steps:
      - name: Require the settings
        if: env.TILEREF_REPOSITORY == '' || env.TILEREF_REF == ''
        run: echo "::error::Set TILEREF_REPOSITORY and TILEREF_REF in the workflow"; exit 1
      - uses: actions/cache@v4
        id: built
        with:
          path: tileref.tar
          key: tileref-mutate-${{ env.TILEREF_REF }}
      - uses: actions/checkout@v4
        if: steps.built.outputs.cache-hit != 'true'
        with:
          repository: ${{ env.TILEREF_REPOSITORY }}
          ref: ${{ env.TILEREF_REF }}
          path: source
      - name: Build
        if: steps.built.outputs.cache-hit != 'true'
        run: |
          source/scripts/run --version
          cmake --build source/build --parallel "$(nproc)"
          cmake --install source/build --prefix "$PWD/tileref" --strip
          tar -cf tileref.tar tileref
      - uses: actions/upload-artifact@v4
        with:
          name: tool
          path: tileref.tar

  shard:
    needs: tool
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tool
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install what Python references import
        run: pip install numpy
      - name: Judge one share
        env:
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
        run: |
          tar -xf tileref.tar
          status=0
          tileref/bin/tileref-mutate "$CASES" --backend cpu --shard "$SHARD" --out shard || status=$?
          # 2, 4 and 5 are verdicts, and the merge gives those.
          case $status in 0 | 2 | 4 | 5) ;; *) exit "$status" ;; esac
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: shard
    # A skipped job would pass as a required check. The merge refuses a missing shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: artifacts
      - name: Merge
        run: |
          tar -xf artifacts/tool/tileref.tar
          options=()
          [ ! -f "$BASELINE" ] || options+=(--baseline "$BASELINE")
          [ -z "$MIN_SCORE" ] || options+=(--min-score "$MIN_SCORE")
          tileref/bin/tileref-mutate merge artifacts/shard-* --strict --out mutants "${options[@]}"
      - name: Annotate the lines and write the job summary
        if: ${{ !cancelled() && hashFiles('mutants/summary.md') != '' }}
        run: |
          cat mutants/annotations.txt
          cat mutants/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('mutants/report.json') != '' }}
        with:
          name: mutants
          path: mutants
      # Delete this step if the repository has no code scanning.
      - name: Upload every survivor to code scanning
        uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('mutants/report.sarif') != '' }}
        with:
          sarif_file: mutants/report.sarif
          category: tileref-mutate
