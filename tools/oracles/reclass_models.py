#!/usr/bin/env python3
"""reclass_models.py DIALECT FIRST LAST: generated models, each with what the real implementation makes of it.

DIALECT is `reclass` or `kapitan`, and that implementation must be importable as `reclass`. The output has one
case a line, for test/inventory/generated.test.ts. The same seed always gives the same model.
"""
import contextlib
import io
import json
import random
import sys
import tempfile
from pathlib import Path

import reclass
from reclass.core import Core
from reclass.settings import Settings

CLASSES = ['base', 'site', 'app', 'app.web', 'app.db', 'env.dev', 'env.prod', 'role.a.b', 'role.a.c']
NODES = ['one', 'eu/two', 'eu/three.example', '_old/four']
APPLICATIONS = ['ssh', 'ntp', 'web']
SCALARS = ['x', 'y z', '', 1, 2.5, True, None, 'tab\there', '\\${kept}']
SWITCHES = ['compose_node_name', 'allow_none_override', 'allow_scalar_over_dict', 'allow_list_over_scalar']
MAPPINGS = ['\\* base', 'one site', '/^(t|f)/ env.prod', '/^(o)ne$/ app.web', '/(x)ample/ role.a.c']


class Generator:
    """Keys are named after the kind of value that they usually hold, so that most models render."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def chance(self, share):
        return self.random.random() < share

    def some(self, options, most):
        return self.random.sample(options, self.random.randint(0, min(most, len(options))))

    def scalar(self):
        pick = self.random.choice
        if self.chance(0.7):
            return pick(SCALARS)
        names = ['env', '_reclass_:name:short', '_reclass_:name', '_reclass_:environment', 'by:${env}', 'fixed']
        reference = '${%s}' % pick(names + ['absent'] if self.chance(0.1) else names)
        return reference if self.chance(0.4) and 'name}' not in reference else f'<{reference}\t{pick("ab")}>'

    def value(self, kind, depth):
        if self.chance(0.02):
            kind = self.random.choice('slm')
        if kind == 's' or depth > 2:
            return self.scalar()
        if self.chance(0.15):
            return '${fixed:%s}' % kind
        return [self.scalar() for _ in range(self.random.randint(0, 2))] if kind == 'l' else self.map(depth + 1)

    def map(self, depth):
        prefixes = [''] * 34 + ['~'] * 5 + ['=']
        keys = self.some(['s1', 's2', 'l1', 'm1', 'm2'], 3)
        return {self.random.choice(prefixes) + key: self.value(key[0], depth) for key in keys}

    def file(self, name, inheritable):
        classes = [self.mention(name, other) for other in self.some(inheritable, 3)]
        parameters = self.map(0)
        if self.chance(0.35):
            parameters['env'] = self.random.choice(['dev', 'prod'])
        applications = [self.random.choice(['', '', '~']) + each for each in self.some(APPLICATIONS * 2, 3)]
        return {'classes': classes, 'applications': applications, 'parameters': parameters}

    def mention(self, name, other):
        if other.startswith('env.') and self.chance(0.7):
            return 'env.${env}'
        folder, _, stem = other.rpartition('.')
        if folder and folder == name.rpartition('.')[0] and self.chance(0.5):
            return '.' + stem
        return 'absent' if self.chance(0.01) else other

    def model(self):
        # A class inherits only those before it, so that there is no cycle.
        names = ['env.dev', 'env.prod'] + self.random.sample([c for c in CLASSES if 'env' not in c], 7)
        fixed = {'env': 'dev', 'by': {'dev': 1, 'prod': 'p'}, 'fixed': {'l': [1, "it's"], 'm': {'s1': None}}}
        files = {'classes/defaults.yml': {'parameters': fixed}}
        for index, name in enumerate(names):
            path = name.replace('.', '/') + ('/init' if self.chance(0.2) else '')
            files[f'classes/{path}.yml'] = self.file(name, names[:index] if index > 1 else [])
        for path in self.random.sample(NODES, 2):
            node = self.file('', names)
            node['classes'].insert(0, 'defaults')
            if self.chance(0.2):
                node['environment'] = 'staging'
            files[f'nodes/{path}.yml'] = node

        config = {name: self.chance(0.5) for name in self.some(SWITCHES, 3)}
        if self.chance(0.2):
            config['class_mappings'] = ['\\* defaults'] + self.some(MAPPINGS, 2)
        if self.chance(0.2):
            config['ignore_class_notfound'] = True
        return {path: json.dumps(data) for path, data in files.items()}, config


def answer(dialect, files, config):
    """Each node's classes, applications, parameters and environment, or else the name of its error."""
    if dialect == 'kapitan':
        config = {'allow_none_override': True, **config}
    with tempfile.TemporaryDirectory() as folder:
        for path, text in files.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text)
        is_composed = config.get('compose_node_name', False)
        storage = reclass.get_storage('yaml_fs', f'{folder}/nodes', f'{folder}/classes', is_composed)
        core = Core(storage, config.get('class_mappings'), Settings(config))
        return {name: render(core, name) for name in sorted(storage.enumerate_nodes())}


def render(core, name):
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            node = core.nodeinfo(name)
        return {key: node[key] for key in ('classes', 'applications', 'parameters', 'environment')}
    except Exception as error:  # reclass also fails with Python's own errors.
        return type(error).__name__


def main(dialect, first, last):
    for seed in range(int(first), int(last) + 1):
        files, config = Generator(seed).model()
        nodes = answer(dialect, files, config)
        print(json.dumps({'seed': seed, 'files': files, 'config': {'dialect': dialect, **config}, 'nodes': nodes}))


if __name__ == '__main__':
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
