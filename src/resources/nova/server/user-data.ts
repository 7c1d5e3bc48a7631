import { fail, fromPlain, isTruthy, toJson, type Value } from '../../../document/index.ts';
import { configText } from '../../heat/software-config.ts';
import { type Context, mimeMessage, mimePart } from '../../kit/index.ts';
import { PART_HANDLER, RUNNER } from './guest-scripts.ts';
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
  const userData = props.user_data_format === 'RAW' ? text : wrap(text, props, fromPlain(context.metadata));
  if (isTooLong(userData)) {
    fail('user-data-too-long', TOO_LONG, { hint: 'Have a short script download the rest.' });
  }
  return userData ? base64(userData) : undefined;
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

function wrap(text: string, { user_data_format }: ServerProps, metadata: Value): string {
  const handler = mimePart('part-handler', 'part-handler.py', PART_HANDLER);
  const initData = isTruthy(metadata) ? [mimePart('x-cfninitdata', 'cfn-init-data', toJson(metadata))] : [];
  if (user_data_format === 'HEAT_CFNTOOLS') {
    const script = mimePart('x-cfninitdata', 'cfn-userdata', text);
    return mimeMessage([handler, script, ...initData, mimePart('x-shellscript', 'run-cfn-userdata', RUNNER)]);
  }
  // With nothing to add, the user's text goes as it is, which also suits guests that run Ignition.
  if (initData.length === 0) return text;
  if (text.trimStart().startsWith('{')) {
    fail('undeployable', "Hearth cannot add the resource's metadata to user data for Ignition yet.");
  }
  // cloud-init looks inside nested messages, and tells the kind of a plain part by its first line.
  const isMessage = /^(content-type|mime-version):/i.test(text);
  return mimeMessage([handler, ...initData, isMessage ? text : mimePart('plain', 'userdata', text)]);
}
