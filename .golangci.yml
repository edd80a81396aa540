version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - intrange
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # Text goes to buffers, whose Flush reports a failure.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These add to a message that is already on a list, and return it only for chaining.
        - (*romgraft/internal/base/diag.Message).Nextf
        - (*romgraft/internal/base/diag.Message).Commandf
        - (*romgraft/internal/base/diag.Message).Pagef
        - (*romgraft/internal/base/diag.Message).TakeSteps
        - (*romgraft/internal/base/diag.Message).Notef
        - (*romgraft/internal/base/diag.Message).Suggest
        - (*romgraft/internal/cpu/asm.Statement).Errorf
        - (*romgraft/internal/cpu/asm.Statement).Report
        - (*romgraft/internal/mod/pack.reader).report
        # Files that are written are closed, and checked, in package outfile.
        - (*os.File).Close
        - (*os.Root).Close
    gocritic:
      disabled-checks:
        - captLocal # L is what Lua's API calls its state
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
        - name: use-any
        - name: var-naming

formatters:
  enable:
    - gofmt
