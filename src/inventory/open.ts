import { Diagnostics } from '../document/index.ts';
import { findSettings } from './configuration/find.ts';
import { Inventory } from './inventory.ts';
import type { Settings } from './settings.ts';

export function openInventory(given: Partial<Settings>): Inventory {
  const warnings = new Diagnostics();
  const settings = findSettings(given, warnings);
  const inventory = new Inventory(settings);
  for (const warning of warnings.all) inventory.warnings.add(warning);
  return inventory;
}
