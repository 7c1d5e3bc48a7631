let addition = '';

/** Without the same flags, a command that a message suggests could act on another target's stack. */
export function suggestWith(flags: string): void {
  addition = ` ${flags}`;
}

export function withSuggestedFlags(text: string): string {
  return text.replace(/"(hearth [^"]+)"/g, (_quoted, command) => `"${command}${addition}"`);
}
