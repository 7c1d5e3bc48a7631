export const STACK_NAME_RULE = 'Start with a letter, and use at most 255 letters, digits, "_", "." and "-".';

/** Whether Heat would accept this as a stack's name. */
export function isStackName(name: string): boolean {
  return /^[a-zA-Z][\w.-]{0,254}$/.test(name);
}
