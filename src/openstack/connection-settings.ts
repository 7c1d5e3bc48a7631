import { fail } from '../document/index.ts';
import { type Environment, homeOf, type Options } from './config-files.ts';

export interface ConnectionSettings {
  readonly timeoutSeconds: number;
  /** Without it, Hearth finds the rate that the cloud accepts. */
  readonly requestsPerSecond?: number | undefined;
  readonly maxResponseBytes?: number;
  readonly insecure?: boolean;
  /** A PEM file, or a folder of them. */
  readonly caFile?: string | undefined;
  readonly certificateFile?: string | undefined;
  readonly keyFile?: string | undefined;
  readonly httpProxy?: string | undefined;
  readonly httpsProxy?: string | undefined;
  readonly noProxy?: string | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 120;
const TRUE = /^(true|yes|on|1)$/i;
const FALSE = /^(false|no|off|0)$/i;

export function readConnectionSettings(options: Options, env: Environment): ConnectionSettings {
  const timeoutSeconds = Number(options.api_timeout ?? options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(timeoutSeconds > 0 && Number.isFinite(timeoutSeconds))) {
    fail('invalid-cloud-settings', 'The setting "api_timeout" must be a number of seconds above zero.');
  }
  const { verify = 'true', insecure = 'false' } = options;
  const verifyPath = TRUE.test(verify) || FALSE.test(verify) ? undefined : verify;
  const expanded = (path: string | undefined): string | undefined =>
    path?.replace(/^~(?=$|[/\\])/, () => homeOf(env)) || undefined;
  return {
    timeoutSeconds,
    requestsPerSecond: readRate(options),
    insecure: TRUE.test(insecure) || FALSE.test(verify),
    caFile: expanded(options.cacert || verifyPath || env.REQUESTS_CA_BUNDLE || env.CURL_CA_BUNDLE),
    certificateFile: expanded(options.cert),
    keyFile: expanded(options.key),
    httpProxy: env.http_proxy ?? env.HTTP_PROXY,
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
    noProxy: env.no_proxy ?? env.NO_PROXY,
  };
}

function readRate({ rate_limit }: Options): number | undefined {
  if (rate_limit === undefined) return undefined;
  const rate = Number(rate_limit);
  if (!(rate >= 0 && Number.isFinite(rate)))
    fail('invalid-cloud-settings', 'The setting "rate_limit" must be a number of requests a second.');
  // As in the `openstack` client, zero sets no limit.
  return rate || undefined;
}
