packages:
  - packages/*

onlyBuiltDependencies:
  - esbuild
  - node

ignoredBuiltDependencies:
  - onnxruntime-node
  - protobufjs

# A fresh clone needs one command: any script installs first.
verifyDepsBeforeRun: install
