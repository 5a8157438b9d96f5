name: proxyproof
description: Runs a scenario in the sandbox, and fails the job if a fetch took the wrong route.

inputs:
  scenario:
    description: The scenario file, whose run.command is the program under test.
    required: true
  mode:
    description: run, or matrix to try each kind of customer network.
    default: run
  strict:
    description: Whether the notes of a run or a matrix fail it.
    default: "true"
  out:
    description: The folder for the reports.
    default: proxyproof-out
  artifact:
    description: The name under which the reports are uploaded. Each use in a workflow needs its own.
    default: proxyproof

runs:
  using: composite
  steps:
    - name: Prepare the sandbox
      shell: bash
      # Ubuntu 24.04's AppArmor policy leaves a user namespace without capabilities.
      run: |
        sudo sysctl --ignore -w kernel.apparmor_restrict_unprivileged_userns=0
        sudo apt-get update -qq
        sudo apt-get install -y -qq nftables

    - name: Check the routes
      shell: bash
      # Inputs go through variables, so that the shell never reads them as code.
      env:
        PROXYPROOF_SCENARIO: ${{ inputs.scenario }}
        PROXYPROOF_MODE: ${{ inputs.mode }}
        PROXYPROOF_STRICT: ${{ inputs.strict }}
        PROXYPROOF_OUT: ${{ inputs.out }}
      run: |
        case $PROXYPROOF_MODE:$PROXYPROOF_STRICT in
          run:true | matrix:true) mode=("$PROXYPROOF_MODE" --strict) ;;
          run:false | matrix:false) mode=("$PROXYPROOF_MODE") ;;
          *) echo "::error::mode is run or matrix, and strict is true or false"; exit 2 ;;
        esac
        # The runner's image has this JDK, and the job keeps its own JAVA_HOME.
        export PROXYPROOF_JAVA_HOME=${JAVA_HOME_17_X64:-${JAVA_HOME_17_ARM64:-}}
        "$GITHUB_ACTION_PATH/proxyproof" "${mode[@]}" "$PROXYPROOF_SCENARIO" --out "$PROXYPROOF_OUT"

    - name: Put the verdict on the job page
      if: ${{ !cancelled() }}
      shell: bash
      env:
        PROXYPROOF_OUT: ${{ inputs.out }}
      run: |
        if [ -f "$PROXYPROOF_OUT/summary.md" ]; then
          cat -- "$PROXYPROOF_OUT/summary.md"
        elif [ -d "$PROXYPROOF_OUT" ]; then
          (cd -- "$PROXYPROOF_OUT" && find . -name summary.md -exec cat {} +)
        fi >> "$GITHUB_STEP_SUMMARY"

    - uses: actions/upload-artifact@v7
      if: ${{ !cancelled() }}
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
