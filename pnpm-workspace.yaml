packages:
  - packages/*

onlyBuiltDependencies:
  - esbuild
  - node

ignoredBuiltDependencies:
  - onnxruntime-node
  - protobufjs

# Nothing here loads these, and they would add 180 MiB to the install.
overrides:
  "@ricky0123/vad-web>onnxruntime-web": "-"
  "pdfjs-dist>@napi-rs/canvas": "-"

# A fresh clone needs one command: any script installs first.
verifyDepsBeforeRun: install
