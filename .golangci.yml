version: "2"
run:
  build-tags: [dds, gazebo]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, unconvert]
  settings:
    depguard:
      rules:
        algorithms:
          files: ["**/algo/**", "!$test"]
          list-mode: strict
          allow: [$gostd, harrier/algo, gonum.org/v1/gonum, github.com/paulmach/orb, golang.org/x/sys]
        ros:
          files: ["**/ros/**", "!**/ros/rclgo/cmd/**", "!$test"]
          deny:
            - {pkg: harrier/algo, desc: the ros package knows nothing of surveys}
            - {pkg: harrier/nodes, desc: the ros package knows nothing of the nodes}
            - {pkg: harrier/worlds, desc: the ros package knows nothing of the simulator}
            - {pkg: harrier/formats, desc: the ros package knows nothing of surveys}
            - {pkg: harrier/survey, desc: the ros package knows nothing of surveys}
        formats:
          files: ["**/formats/**", "**/msgs/**", "!$test"]
          deny:
            - {pkg: harrier/ros, desc: a format knows nothing of a running graph}
            - {pkg: harrier/nodes, desc: a format knows nothing of the nodes}
        flying:
          files: ["**/nodes/**", "**/formats/**", "**/msgs/**", "!$test"]
          deny:
            - {pkg: harrier/worlds, desc: nothing that flies may see the simulator}
            - {pkg: harrier/survey, desc: nothing that flies may see the simulator}
            - {pkg: harrier/bench, desc: nothing that flies may see a benchmark}
            - {pkg: harrier/cmd, desc: imports point away from the command line}
        worlds:
          files: ["**/worlds/**", "!$test"]
          deny:
            - {pkg: harrier/survey, desc: a world does not know who flies in it}
            - {pkg: harrier/bench, desc: a world does not know who flies in it}
            - {pkg: harrier/cmd, desc: imports point away from the command line}
        survey:
          files: ["**/survey/**", "!**/bench/**", "!$test"]
          deny:
            - {pkg: harrier/bench, desc: a survey does not know who measures it}
            - {pkg: harrier/cmd, desc: imports point away from the command line}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
