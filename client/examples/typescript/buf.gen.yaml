version: v2
inputs:
  - directory: ../../../proto
plugins:
  - local: protoc-gen-ts_proto
    out: gen
    opt: [outputServices=grpc-js, importSuffix=.js]
