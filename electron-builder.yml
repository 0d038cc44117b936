# `npm run package` adds the current build, the components and the licences.
appId: dev.slipway.Slipway
productName: Slipway
artifactName: slipway-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: assets/icons
# These run as programs of their own, outside the archive.
asarUnpack:
  - dist/*.mjs
extraResources:
  - assets/charms
  - assets/icons
publish: null
# docs/reference/packages.md gives the reasons.
electronFuses:
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  enableCookieEncryption: false
  # Setting a fuse breaks the signature, without which an Apple CPU runs nothing.
  resetAdHocDarwinSignature: true
linux:
  executableName: slipway-app
  category: Development
  extraFiles:
    - from: assets/package/slipway
      to: slipway
appImage:
  # The default is --no-sandbox.
  executableArgs: []
mac:
  category: public.app-category.developer-tools
  hardenedRuntime: true
dmg:
  writeUpdateInfo: false
nsis:
  oneClick: false
  perMachine: false
  allowToChangeInstallationDirectory: true
