version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, modernize, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      ignore-rules: [clas]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: receiver-naming
        - name: context-as-argument
        - name: indent-error-flow
        - name: unused-parameter
    depguard:
      # Imports run one way: cmd, study, then search, storage and trainer, then analysis.
      rules:
        analysis:
          files: ["${base-path}/analysis/**"]
          deny:
            - pkg: github.com/parsetune/parsetune/trainer
            - pkg: github.com/parsetune/parsetune/search
            - pkg: github.com/parsetune/parsetune/storage
            - pkg: github.com/parsetune/parsetune/study
        trainer:
          files: ["${base-path}/trainer/**"]
          deny:
            - pkg: github.com/parsetune/parsetune/search
            - pkg: github.com/parsetune/parsetune/storage
            - pkg: github.com/parsetune/parsetune/study
            - pkg: github.com/c-bata/goptuna
        search-and-storage:
          files: ["${base-path}/search/**", "${base-path}/storage/**"]
          deny:
            - pkg: github.com/parsetune/parsetune/trainer
            - pkg: github.com/parsetune/parsetune/study
        sql:
          files: ["$all", "!${base-path}/storage/**", "!$test"]
          deny:
            - pkg: database/sql
              desc: storage holds the only SQL
        gorgonia:
          files: ["$all", "!**/tensor/reference/**"]
          deny:
            - pkg: gorgonia.org
              desc: a program that only parses must not link Gorgonia
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
