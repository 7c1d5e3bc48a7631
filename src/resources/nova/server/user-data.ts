import { fail, fromPlain, isTruthy, toJson } from '../../../document/index.ts';
import { startingMetadata } from '../../guest/transport/collecting.ts';
import { configText } from '../../heat/software-config.ts';
import { type Context, mimeMessage, mimePart } from '../../kit/index.ts';
import { PART_HANDLER, RUNNER } from './guest-scripts.ts';
import { addToIgnition } from './ignition.ts';
import type { ServerProps } from './schema.ts';

/** Nova takes 65,535 characters of base64. */
const MAX_BYTES = 49_149;
export const TOO_LONG = `Nova takes at most ${MAX_BYTES} bytes of user data, with its MIME wrapping.`;

export function isTooLong(userData: string): boolean {
  return Buffer.byteLength(userData) > MAX_BYTES;
}

/** The server's user data as Nova takes it, in base64. */
export async function encodedUserData(context: Context, props: ServerProps): Promise<string | undefined> {
  const text = (await configText(context, props.user_data)) ?? props.user_data;
  const userData = props.user_data_format === 'RAW' ? text : wrap(context, text, props.user_data_format);
  if (isTooLong(userData)) {
    fail('user-data-too-long', TOO_LONG, { hint: 'Have a short script download the rest.' });
  }
  return userData ? base64(userData) : undefined;
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

function wrap(context: Context, text: string, format: string): string {
  const metadata = fromPlain(startingMetadata(context));
  const handler = mimePart('part-handler', 'part-handler.py', PART_HANDLER);
  const initData = isTruthy(metadata) ? [dataFile('cfn-init-data', toJson(metadata))] : [];
  if (format === 'HEAT_CFNTOOLS') {
    const runner = mimePart('x-shellscript', 'run-cfn-userdata', RUNNER);
    return mimeMessage([handler, dataFile('cfn-userdata', text), ...initData, ...callBacks(context), runner]);
  }
  if (initData.length === 0) return text;
  // cloud-init looks inside nested messages, and tells the kind of a plain part by its first line.
  const isMessage = /^(content-type|mime-version):/i.test(text);
  const own = isMessage ? text : mimePart('plain', 'userdata', text);
  return addToIgnition(text, toJson(metadata)) ?? mimeMessage([handler, ...initData, ...(text ? [own] : [])]);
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
  return [dataFile('cfn-metadata-server', `${url}/v1/`), dataFile('cfn-boto-cfg', `${boto.join('\n')}\n`)];
}
