module slipway.invalid/components/nutanix

go 1.26.0

// Only its manifests are used. Its manager imports a module that not every Go proxy serves.
require github.com/nutanix-cloud-native/cluster-api-provider-nutanix v1.10.3
