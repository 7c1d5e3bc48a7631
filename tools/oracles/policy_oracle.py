#!/usr/bin/python3
"""Generates policy files and credentials from seeds, and prints what oslo.policy decides.

    policy_oracle.py FIRST_SEED LAST_SEED

Each line has `rules`, `callers` and, for each rule, a letter for each caller: y, n, or E where oslo.policy raised.
A rule whose name is in `unparsed` is one that oslo.policy could not parse, and so denies to everybody.
"""
import json
import logging
import random
import sys

from oslo_config import cfg
from oslo_policy import policy

ROLES = ['admin', 'Admin', 'member', 'reader', 'heat_stack_user', 'p1', 'ops:east', '100%']
CHECKS = [
    '@', '!', 'role:ADMIN', 'role:member', 'role:reader', 'role:heat_stack_user', 'role:ops:east', 'role:100%%',
    'role:%(project_id)s', 'role:%(absent)s', 'project_id:%(project_id)s', 'project_id:p1', 'project_id:None',
    'project_id:%(absent)s', 'user_id:u-%(project_id)s', 'is_admin_project:True', 'is_admin_project:true',
    'is_admin_project:False', 'is_admin_project:1', 'system_scope:all', 'system_scope:None', 'roles:admin',
    'absent:None', 'constructor:x', "'p1':%(project_id)s", '"p2":%(project_id)s', 'True:True', '7:7', 'None:None',
    'auth_token_info.token.roles.name:member', 'auth_token_info.token.absent.id:x', 'user_id:',
]
JUNK = ['and', 'or', 'not', '(', ')', 'admin', "'quoted'", 'role:member']


def expression(rng, checks, depth):
    def operand():
        nested = depth > 0 and rng.random() < 0.3
        gap = rng.choice(['', '', ' '])
        text = f'({gap}{expression(rng, checks, depth - 1)}{gap})' if nested else rng.choice(checks)
        return rng.choice(['', '', '', 'not ', 'NOT not ']) + text

    text = operand()
    for _ in range(rng.randrange(4)):
        text += rng.choice([' and ', ' or ', ' AND ', '  Or\t']) + operand()
    return text


def rule(rng, earlier):
    checks = CHECKS + [f'rule:{name}' for name in earlier] * 3
    form = rng.random()
    if form < 0.03:
        return ''
    if form < 0.18:
        return [rng.choice([rng.choice(checks), rng.sample(checks, rng.randrange(3))]) for _ in range(rng.randrange(3))]
    return expression(rng, checks, 2)


def damaged(rng):
    words = expression(rng, CHECKS, 1).split()
    words.insert(rng.randrange(len(words) + 1), rng.choice(JUNK))
    return ' '.join(words)


def caller(rng):
    roles = rng.sample(ROLES, rng.randrange(4))
    project = rng.choice(['p1', 'p2', None])
    credentials = {
        'roles': roles,
        'user_id': rng.choice(['u-p1', 'u-p2', '']),
        'project_id': project,
        'system_scope': None if project else 'all',
        'is_admin_project': rng.random() < 0.5,
        'auth_token_info': {'token': {'roles': [{'name': name} for name in roles]}},
    }
    return {'credentials': credentials, 'target': rng.choice([{'project_id': 'p1'}, {'project_id': 'p2'}, {}])}


class Complaints(logging.Handler):
    count = 0

    def emit(self, record):
        self.count += 1


def case(seed, complaints):
    rng = random.Random(seed)
    rules = {}
    for index in range(6):
        rules[f'r{index}'] = rule(rng, list(rules))
    rules['damaged'] = damaged(rng)
    callers = [caller(rng) for _ in range(6)]

    parsed, unparsed = {}, []
    for name, text in rules.items():
        before = complaints.count
        parsed.update(policy.Rules.from_dict({name: text}))
        if complaints.count > before:
            unparsed.append(name)
    enforcer = policy.Enforcer(cfg.CONF, rules=parsed, use_conf=False)

    def decide(name, asker):
        try:
            return 'y' if enforcer.enforce(name, asker['target'], dict(asker['credentials'])) else 'n'
        except Exception:
            return 'E'

    expect = {name: ''.join(decide(name, asker) for asker in callers) for name in rules}
    return {'seed': seed, 'rules': rules, 'callers': callers, 'unparsed': unparsed, 'expect': expect}


if __name__ == '__main__':
    cfg.CONF([], default_config_files=[])
    handler = Complaints(logging.ERROR)
    logging.getLogger().addHandler(handler)
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        print(json.dumps(case(number, handler), separators=(',', ':')))
