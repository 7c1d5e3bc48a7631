// `describe` and `test` for what reads the corpus. Without the corpus, each is one skipped test that gives the reason.
import { describe, test } from 'vitest';
import { hasCorpus, NO_CORPUS } from './corpus.ts';

const skipped = (title: string) => test(title, ({ skip }) => skip(NO_CORPUS));

export const describeWithCorpus = hasCorpus ? describe : skipped;

export const testWithCorpus = hasCorpus ? test : skipped;
