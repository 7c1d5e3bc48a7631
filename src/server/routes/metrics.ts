import type { Metrics } from '../metrics.ts';
import type { Route } from '../route.ts';

export function metricsRoute(metrics: Metrics): Route {
  return {
    method: 'GET',
    path: '/metrics',
    summary: 'Give the metrics, for Prometheus',
    access: 'public',
    async handle() {
      const { contentType, text } = await metrics.report();
      return { headers: { 'content-type': contentType }, text };
    },
  };
}
