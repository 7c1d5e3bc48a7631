const NOT_IN_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\r': '&#13;' };

/** Escapes text for an element's content. A character that XML cannot hold becomes U+FFFD. */
export function xmlText(text: string): string {
  return text.replace(NOT_IN_XML, '\ufffd').replace(/[&<>\r]/g, (char) => ENTITIES[char] ?? char);
}

/** Escapes text for an attribute in double quotes, where a parser would turn a tab or a newline into a space. */
export function xmlAttribute(text: string): string {
  return xmlText(text).replace(/["\t\n]/g, (char) => `&#${char.charCodeAt(0)};`);
}
