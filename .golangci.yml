version: "2"

run:
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    gocritic:
      # A call made for its side effect goes on a line of its own, not in the header of an if or a switch.
      enabled-checks: [initClause]
    misspell:
      mode: restricted
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^math\.(A?(Sin|Cos|Tan)h?|A(sin|cos|tan)h?|Atan2|Sincos|Hypot|Exp2?|Expm1|Log(2|10|1p)?|Pow|Cbrt|FMA)$
          msg: differs between processors; use package geom
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: the core reads no clock; take the time as an argument
    # The layers of docs/architecture.md. Each may import its own and those below it.
    depguard:
      rules:
        maths:
          list-mode: strict
          files: ["**/geom/*.go", "${config-path}/rig/*.go", "**/internal/{net/bits,store/digest,sim/grid,sim/keyframes}/*.go", "!$test"]
          allow: [$gostd, github.com/gaitnet/gait/geom]
        level:
          list-mode: strict
          files: ["**/level/*.go", "!$test"]
          allow: [$gostd, github.com/gaitnet/gait/geom, github.com/gaitnet/gait/internal/net/bits, github.com/gaitnet/gait/internal/store/digest, github.com/gaitnet/gait/internal/store/format]
        move-and-load:
          list-mode: strict
          files: ["**/move/*.go", "**/internal/sim/{collide,motor,timeline}/*.go", "**/level/load/**", "!$test"]
          allow:
            - $gostd
            - github.com/gaitnet/gait/geom
            - github.com/gaitnet/gait/internal/net/bits
            - github.com/gaitnet/gait/internal/sim/collide
            - github.com/gaitnet/gait/internal/sim/grid
            - github.com/gaitnet/gait/internal/sim/keyframes
            - github.com/gaitnet/gait/rig
            - github.com/gaitnet/gait/internal/sim/rigid$ # load refuses the shapes that the solver would
            - github.com/gaitnet/gait/internal/sim/timeline
            - github.com/gaitnet/gait/internal/tools/tomlfile # load reads terrain files
            - golang.org/x/text
            - github.com/gaitnet/gait/level
            - github.com/gaitnet/gait/move
        nav:
          list-mode: strict
          files: ["${config-path}/nav/**", "!$test"]
          allow:
            - $gostd
            - github.com/gaitnet/gait/geom
            - github.com/gaitnet/gait/internal/store/digest
            - github.com/gaitnet/gait/internal/store/format
            - github.com/gaitnet/gait/internal/sim/collide
            - github.com/gaitnet/gait/internal/sim/motor
            - github.com/gaitnet/gait/level$
            - github.com/gaitnet/gait/move
            - github.com/gaitnet/gait/nav/internal
        internal-and-root:
          list-mode: strict
          files: ["${config-path}/*.go", "${config-path}/internal/**", "!**/internal/store/replaytest/*", "!**/internal/{tools,net/transport}/**", "!$test"]
          allow:
            - $gostd
            - github.com/gaitnet/gait/geom
            - github.com/gaitnet/gait/internal
            - github.com/gaitnet/gait/level
            - github.com/gaitnet/gait/move
            - github.com/gaitnet/gait/nav$
            - github.com/gaitnet/gait/rig
        ends:
          list-mode: strict
          files: ["**/room/*.go", "**/client/*.go", "**/bot/*.go", "${config-path}/physics/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/gaitnet/gait$
            - github.com/gaitnet/gait/geom
            - github.com/gaitnet/gait/internal
            - github.com/gaitnet/gait/level
            - github.com/gaitnet/gait/move
            - github.com/gaitnet/gait/nav$
            - github.com/gaitnet/gait/room/internal
        replay:
          list-mode: strict
          files: ["${config-path}/replay/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/gaitnet/gait$
            - github.com/gaitnet/gait/internal
            - github.com/gaitnet/gait/level$
            - github.com/gaitnet/gait/move
            - github.com/gaitnet/gait/nav$
            - github.com/gaitnet/gait/room
        # A mechanic is added without editing these.
        no-mechanics:
          files: ["**/internal/sim/**", "**/internal/net/**", "**/client/*.go", "**/room/*.go", "!**/room/settings.go", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/internal/mechanics, desc: a mechanic plugs itself in through the game's rules }
        no-observers:
          files: ["**/internal/sim/**", "**/internal/mechanics/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/internal/store/journal, desc: the simulation does not know who watches it }
            - { pkg: github.com/gaitnet/gait/internal/debug, desc: the simulation does not know who watches it }
        no-io:
          files:
            - "${config-path}/*.go"
            - "${config-path}/{room,client,bot,physics,internal,nav,move,level,geom}/**"
            - "!**/level/load/load.go" # load.LevelFile opens a file by name
            - "!**/internal/{tools,net/transport}/**"
            - "!$test"
          deny:
            - { pkg: os, desc: the core does no I/O }
            - { pkg: net/http, desc: the core does no I/O }
            - { pkg: net$, desc: the core does no I/O }
            - { pkg: github.com/gaitnet/gait/internal/tools/build, desc: is a layer above }
        transport:
          files: ["**/transport/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/server, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/dial, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/room, desc: a transport only moves packets }
            - { pkg: github.com/gaitnet/gait/client, desc: a transport only moves packets }
        network-libraries:
          files: ["$all", "!**/transport/**", "!**/bench/**", "!$test"]
          deny:
            - { pkg: github.com/quic-go, desc: stays behind package transport }
            - { pkg: github.com/coder/websocket, desc: stays behind package transport }
        nats:
          files: ["$all", "!${config-path}/cluster/**", "!**/bench/**", "!$test"]
          deny:
            - { pkg: github.com/nats-io, desc: stays behind package cluster }
        below-the-tools:
          files: ["**/transport/**", "**/server/**", "**/dial/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/cluster, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/lab, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/wasm, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/capi, desc: is a layer above }
        below-the-commands:
          files: ["**/transport/**", "**/server/**", "**/dial/**", "**/lab/**", "${config-path}/{cluster,wasm,capi}/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/cli$, desc: is a layer above }
            - { pkg: github.com/gaitnet/gait/examples, desc: is a layer above }
        commands:
          files: ["${config-path}/cli/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/examples, desc: is a layer above }
        games:
          files: ["**/examples/**", "${config-path}/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/gaitnet/gait/internal, desc: examples use only what any game can }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - path: _test\.go$
        linters: [forbidigo]
      - path: ^(server|dial|cluster|internal/tools/build|internal/net/transport|examples/native|cli|cmd|web|wasm|capi)/
        linters: [forbidigo]
        text: reads no clock
      # The benchmark only measures.
      - path: ^bench/
        linters: [forbidigo]
      # Play tests read as scripts.
      - linters: [revive, staticcheck]
        source: '\. ".*/internal/tools/playtest"'
      # These name a Go field, which is capitalised.
      - linters: [staticcheck, revive]
        text: (ST1005|error-strings)

formatters:
  enable: [gofmt]
