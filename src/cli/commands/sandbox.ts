import { existsSync } from 'node:fs';
import { displayName } from '../../document/index.ts';
import { stateLocation, withCloud } from '../../operations/index.ts';
import { checkSettings, likenessText, readLikeness, sandboxFiles } from '../../sandbox/index.ts';
import type { CloudFlags } from '../flags.ts';
import { columns, oneLine, printJson, stdout } from '../output/terminal.ts';
import { sessionOptions } from './session.ts';
import { makeFolder, replaceFile } from './sources.ts';

export async function likeCloud(flags: CloudFlags): Promise<void> {
  const options = sessionOptions(flags);
  const { folder } = stateLocation({ env: options.env, sandbox: true });
  const files = sandboxFiles(folder);
  const likeness = await withCloud(options, readLikeness);
  const text = likenessText(likeness);
  checkSettings(files.likeness, text);
  makeFolder(folder, 0o700);
  replaceFile(files.likeness, text);

  const counts = Object.entries(likeness).map(([key, items]) => [key, Object.keys(items).length] as const);
  if (flags.json) return printJson({ file: files.likeness, copied: Object.fromEntries(counts) });
  stdout.line(`Wrote ${oneLine(displayName(files.likeness))}:`);
  const rows = counts.map(([key, number]) => [key.replaceAll('_', ' '), String(number)]);
  for (const line of columns(rows)) stdout.line(`  ${line}`);
  if (existsSync(files.database)) {
    stdout.line(
      `The sandbox keeps what it has already. For the cloud's objects alone, take its stacks down and delete ${oneLine(displayName(files.database))}.`,
    );
  }
}
