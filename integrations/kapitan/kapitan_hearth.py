#!/usr/bin/env python3
"""Kapitan, with its inventory rendered by Hearth. Run this file in place of `kapitan`, with Kapitan's Python."""
import logging
import os
import runpy
import sys
from pathlib import Path

from kapitan import cli
from kapitan.errors import InventoryError
from kapitan.inventory import AVAILABLE_BACKENDS, Inventory

hearth = runpy.run_path(str(Path(__file__).resolve().parent.parent / 'hearth_command.py'))
logger = logging.getLogger('kapitan.hearth')


class HearthInventory(Inventory):
    """Stands in for Kapitan's `reclass` back end."""

    dialect = 'kapitan'

    def render_targets(self, targets=None, ignore_class_not_found=False):
        command = [
            os.environ.get('HEARTH_COMMAND', 'hearth'),
            'reclass',
            '--inventory',
            f'--inventory-base-uri={self.inventory_path}',
            f'--dialect={self.dialect}',
            f'--setting=compose_node_name={bool(self.compose_target_name)}',
        ]
        if ignore_class_not_found:
            command.append('--ignore-class-notfound=yes')
        try:
            inventory, warnings = hearth['run'](command)
        except hearth['HearthError'] as error:
            logger.error('%s', error)
            raise InventoryError(str(error)) from error
        if warnings:
            logger.warning('%s', warnings)

        for name, node in inventory['nodes'].items():
            for section in ('parameters', 'classes', 'applications', 'exports'):
                setattr(self.targets[name], section, node[section])


class HearthRsInventory(HearthInventory):
    """Stands in for Kapitan's `reclass-rs` back end."""

    dialect = 'reclass-rs'


# Kapitan has no way to add a back end. Its worker processes import this file too, and so make the same change.
AVAILABLE_BACKENDS['reclass'] = lambda: HearthInventory
AVAILABLE_BACKENDS['reclass-rs'] = lambda: HearthRsInventory

if __name__ == '__main__':
    sys.exit(cli.main())
