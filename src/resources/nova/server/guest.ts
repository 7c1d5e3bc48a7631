import { type Dict, EMPTY_DICT, isTruthy } from '../../../document/index.ts';
import { collectedMetadata, publishMetadata, startCollecting } from '../../guest/transport/collecting.ts';
import type { Context, Instance } from '../../kit/index.ts';
import type { ServerProps } from './schema.ts';

/** Whether the server's guest has an agent that fetches software deployments. */
export function collects({ user_data_format }: ServerProps): boolean {
  return user_data_format === 'SOFTWARE_CONFIG';
}

/** Sets up the guest's transport. It runs before the user data is made, which tells the agent where to poll. */
export async function connectGuest(context: Context, props: ServerProps): Promise<void> {
  if (collects(props)) await startCollecting(context, props, ['ec2']);
}

export function publish(context: Context, { id }: Instance<ServerProps>): Promise<void> {
  return publishMetadata(context, id);
}

export async function metadata(context: Context, { id, props }: Instance<ServerProps>): Promise<Dict> {
  const collected = await collectedMetadata(context, id);
  return collects(props) || isTruthy(collected.get('deployments') ?? null) ? collected : EMPTY_DICT;
}
