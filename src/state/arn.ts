import type { StackIdentity } from '../template/index.ts';

const STACK_ARN = /^arn:openstack:heat::[^:]*:stacks\/[^/]+\/([^/]+)(.*)$/;
const ARN_IN_PATH = /^(\/v1\/[^/]+\/stacks\/)(arn(?::|%3A)[^?]*)/i;

/** @returns The stack's id, and the path below the stack, such as `/resources/web`. */
export function parseStackArn(text: string): { readonly id: string; readonly path: string } | undefined {
  const [, id, path = ''] = STACK_ARN.exec(text) ?? [];
  return id === undefined ? undefined : { id, path };
}

/**
 * Escapes the slashes of an ARN in a URL. Clients leave them as they are, but the router needs one segment.
 */
export function escapeArnIn(url: string): string {
  return url.replace(ARN_IN_PATH, (_, before, arn) => before + arn.replaceAll('/', '%2F'));
}

export function stackArn({ name, id, projectId }: StackIdentity): string {
  return `arn:openstack:heat::${projectId}:stacks/${name}/${id}`;
}
