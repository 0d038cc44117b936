export interface AzureEnvironment {
  label: string;
  authority: string;
  resourceManager: string;
  audience: string;
}

const PUBLIC: AzureEnvironment = {
  label: 'Azure',
  authority: 'https://login.microsoftonline.com/',
  resourceManager: 'https://management.azure.com',
  audience: 'https://management.core.windows.net/',
};

/** By the names that the provider knows them under. */
export const ENVIRONMENTS: Record<string, AzureEnvironment> = {
  AzurePublicCloud: PUBLIC,
  AzureUSGovernmentCloud: {
    label: 'Azure Government',
    authority: 'https://login.microsoftonline.us/',
    resourceManager: 'https://management.usgovcloudapi.net',
    audience: 'https://management.core.usgovcloudapi.net/',
  },
  AzureChinaCloud: {
    label: 'Azure in China',
    authority: 'https://login.chinacloudapi.cn/',
    resourceManager: 'https://management.chinacloudapi.cn',
    audience: 'https://management.core.chinacloudapi.cn/',
  },
};

export function environmentOf(variables: Record<string, string> = {}): AzureEnvironment {
  return ENVIRONMENTS[variables.AZURE_ENVIRONMENT ?? ''] ?? PUBLIC;
}
