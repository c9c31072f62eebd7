packages:
  - packages/*

onlyBuiltDependencies:
  - esbuild
  - node
