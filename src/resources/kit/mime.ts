import { createHash } from 'node:crypto';

/** The MIME that cloud-init reads: text parts in one `multipart/mixed` message, with bare line feeds. */

export function mimePart(subtype: string, filename: string | undefined, content: string): string {
  const isAscii = Buffer.byteLength(content) === content.length;
  const headers = [
    `Content-Type: text/${/^[!-~]+$/.test(subtype) ? subtype : 'plain'}; charset="${isAscii ? 'us-ascii' : 'utf-8'}"`,
    'MIME-Version: 1.0',
    `Content-Transfer-Encoding: ${isAscii ? '7bit' : 'base64'}`,
    ...(filename ? [`Content-Disposition: attachment; ${filenameParameter(filename)}`] : []),
  ];
  const body = isAscii
    ? content.replace(/\r\n?/g, '\n')
    : Buffer.from(content)
        .toString('base64')
        .replace(/.{1,76}/g, '$&\n');
  return `${headers.join('\n')}\n\n${body}`;
}

export function mimeMessage(parts: readonly string[]): string {
  // A digest of the parts cannot occur in any of them, and gives the same message for the same input.
  const boundary = createHash('sha256').update(parts.join('')).digest('hex').slice(0, 32);
  const head = `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\n`;
  return `${[head, ...(parts.length > 0 ? parts : [''])].join(`\n--${boundary}\n`)}\n--${boundary}--\n`;
}

/** The parts of a multipart message, each with its headers. Any other text has none. */
export function mimePartsOf(message: string): string[] {
  const text = message.replaceAll('\r\n', '\n');
  const [head = ''] = text.split('\n\n', 1);
  const contentType = /^content-type:\s*multipart\/(.*)/im.exec(head.replace(/\n[ \t]+/g, ' '))?.[1] ?? '';
  const [, quoted, bare] = /;\s*boundary=(?:"([^"]+)"|([^;\s]+))/i.exec(contentType) ?? [];
  const boundary = quoted ?? bare;
  if (!boundary) return [];

  const parts: string[][] = [];
  for (const line of text.split('\n')) {
    if (line.trimEnd() === `--${boundary}--`) break;
    if (line.trimEnd() === `--${boundary}`) parts.push([]);
    else parts.at(-1)?.push(line);
  }
  return parts.map((lines) => lines.join('\n')).filter((part) => part !== '');
}

function filenameParameter(filename: string): string {
  if (/^[ -~]*$/.test(filename)) return `filename="${filename.replace(/["\\]/g, '\\$&')}"`;
  return `filename*=utf-8''${Buffer.from(filename).toString('hex').toUpperCase().replace(/../g, '%$&')}`;
}
