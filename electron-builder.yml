appId: dev.slipway.Slipway
productName: Slipway
directories:
  output: release
  buildResources: assets/icons
# Every dependency is bundled into dist/.
files:
  - dist/**
  - assets/charms/**
  - assets/icons/**
  - '!dist/.stamps'
  - '!node_modules'
# These run as programs of their own, outside the archive.
asarUnpack:
  - dist/*.mjs
npmRebuild: false
publish: null
linux:
  target: dir
  executableName: slipway
  category: Development
