/** Text that an editor must show as it is, though it comes from a user's file. */
export function plain(text: string): string {
  return text.replace(/[\\`*[\]<>&#~|]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}

export function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return fence + padding + text.replace(/\s+/g, ' ') + padding + fence;
}

export function yamlBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}yaml\n${text}\n${fence}`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
