import { fail, toJson } from '../../document/index.ts';
import { type Context, mimeMessage, mimePart } from '../kit/index.ts';
import { addToIgnition } from './ignition.ts';
import { BOOTHOOK, OUTPUT_LOG, PART_HANDLER, RUNNER } from './scripts.ts';
import { startingMetadata } from './transport/collecting.ts';

/** Nova takes 65,535 characters of base64. */
const MAX_BYTES = 49_149;
export const TOO_LONG = `Nova takes at most ${MAX_BYTES} bytes of user data, with its MIME wrapping.`;

export function isTooLong(userData: string): boolean {
  return Buffer.byteLength(userData) > MAX_BYTES;
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

/** User data as Nova takes it. */
export function forNova(userData: string): string | undefined {
  if (isTooLong(userData)) {
    fail('user-data-too-long', TOO_LONG, { hint: 'Have a short script download the rest.' });
  }
  return userData ? base64(userData) : undefined;
}

/** User data, encoded for Nova, that runs `script` and installs the files that heat-cfntools reads. */
export function cfnToolsUserData(context: Context, script: string): string | undefined {
  const metadata = startingMetadata(context);
  const parts = [
    ...firstParts(),
    dataFile('cfn-userdata', script),
    ...(metadata.size > 0 ? [dataFile('cfn-init-data', toJson(metadata))] : []),
    ...callBacks(context),
    mimePart('x-shellscript', 'run-cfn-userdata', RUNNER),
  ];
  return forNova(mimeMessage(parts));
}

/** User data, encoded for Nova, that adds the agent's first settings to the user's own `text`. */
export function agentUserData(context: Context, text: string): string | undefined {
  const metadata = startingMetadata(context);
  if (metadata.size === 0) return forNova(text);
  const json = toJson(metadata);
  // cloud-init looks inside nested messages, and tells the kind of a plain part by its first line.
  const isMessage = /^(content-type|mime-version):/i.test(text);
  const own = isMessage ? text : mimePart('plain', 'userdata', text);
  const parts = [...firstParts(), dataFile('cfn-init-data', json), ...(text ? [own] : [])];
  return forNova(addToIgnition(text, json) ?? mimeMessage(parts));
}

/** They come before the user's own parts, whose cloud-config therefore wins. */
function firstParts(): string[] {
  return [
    mimePart('cloud-config', 'cloud-config', OUTPUT_LOG),
    mimePart('cloud-boothook', 'boothook.sh', BOOTHOOK),
    mimePart('part-handler', 'part-handler.py', PART_HANDLER),
  ];
}

function dataFile(name: string, content: string): string {
  return mimePart('x-cfninitdata', name, content);
}

/** Tells heat-cfntools, and the boto library under them, where the CFN API is. */
function callBacks({ guests }: Context): string[] {
  const url = guests.service.urls?.cfn;
  if (!url) return [];
  const { hostname, protocol } = new URL(url);
  const boto = [
    '[Boto]',
    `is_secure = ${Number(protocol === 'https:')}`,
    'https_validate_certificates = 1',
    'cfn_region_name = heat',
    `cfn_region_endpoint = ${hostname}`,
  ];
  return [dataFile('cfn-metadata-server', url), dataFile('cfn-boto-cfg', `${boto.join('\n')}\n`)];
}
