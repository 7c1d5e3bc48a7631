import { Diagnostics } from '../document/index.ts';
import { Inventory } from './inventory.ts';
import { openStorage } from './model/storage.ts';
import { type Settings, settingsFor } from './settings.ts';

/** @param label What to call a file in messages, if not by its path. */
export function openInventory(given: Partial<Settings>, label?: (path: string) => string): Inventory {
  const warnings = new Diagnostics();
  const settings = settingsFor(given, warnings);
  const inventory = new Inventory(settings, { ...openStorage(settings), label });
  for (const warning of warnings.all) inventory.warnings.add(warning);
  return inventory;
}
