import { agentUserData, cfnToolsUserData, forNova } from '../../guest/user-data.ts';
import { configText } from '../../heat/software-config.ts';
import type { Context } from '../../kit/index.ts';
import type { ServerProps } from './schema.ts';

/** The server's user data as Nova takes it, in base64. */
export async function encodedUserData(context: Context, props: ServerProps): Promise<string | undefined> {
  const text = (await configText(context, props.user_data)) ?? props.user_data;
  switch (props.user_data_format) {
    case 'HEAT_CFNTOOLS':
      return cfnToolsUserData(context, text);
    case 'SOFTWARE_CONFIG':
      return agentUserData(context, text);
    default:
      return forNova(text);
  }
}
