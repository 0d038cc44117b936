export interface AzureEnvironment {
  label: string;
  /** What `az cloud list` calls it. */
  cliName: string;
  authority: string;
  resourceManager: string;
  audience: string;
  /** The names of its public addresses, such as the API server's, end in this. */
  addressDomain: string;
}

const PUBLIC: AzureEnvironment = {
  label: 'Azure',
  cliName: 'AzureCloud',
  authority: 'https://login.microsoftonline.com/',
  resourceManager: 'https://management.azure.com',
  audience: 'https://management.core.windows.net/',
  addressDomain: '.cloudapp.azure.com',
};

/** By the names that the provider knows them under. */
export const ENVIRONMENTS: Record<string, AzureEnvironment> = {
  AzurePublicCloud: PUBLIC,
  AzureUSGovernmentCloud: {
    label: 'Azure Government',
    cliName: 'AzureUSGovernment',
    authority: 'https://login.microsoftonline.us/',
    resourceManager: 'https://management.usgovcloudapi.net',
    audience: 'https://management.core.usgovcloudapi.net/',
    addressDomain: '.cloudapp.usgovcloudapi.net',
  },
  AzureChinaCloud: {
    label: 'Azure in China',
    cliName: 'AzureChinaCloud',
    authority: 'https://login.chinacloudapi.cn/',
    resourceManager: 'https://management.chinacloudapi.cn',
    audience: 'https://management.core.chinacloudapi.cn/',
    addressDomain: '.cloudapp.chinacloudapi.cn',
  },
};

export function environmentOf(variables: Record<string, string> = {}): AzureEnvironment {
  return ENVIRONMENTS[variables.AZURE_ENVIRONMENT ?? ''] ?? PUBLIC;
}
