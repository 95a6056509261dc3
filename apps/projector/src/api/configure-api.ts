import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { Log } from '#infra/log';
import { ProblemFilter } from './problem.filter.js';

const MAX_BODY_BYTES = 16 * 2 ** 20;

export function configureApi(app: NestFastifyApplication): void {
  app.useGlobalFilters(new ProblemFilter(app.get(Log)));
  app
    .getHttpAdapter()
    .getInstance()
    .addHook('onRoute', (route) => {
      if (route.url.startsWith('/api/')) route.bodyLimit ??= MAX_BODY_BYTES;
    });

  const header = new DocumentBuilder()
    .setTitle('paddle-ledger')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'ADMIN_TOKEN or SITE_TOKEN' })
    .build();
  let document: OpenAPIObject | undefined;
  SwaggerModule.setup(
    'api/v1',
    app,
    () => (document ??= SwaggerModule.createDocument(app, header)),
    {
      ui: false,
      raw: ['json'],
      jsonDocumentUrl: 'api/v1/openapi.json',
    },
  );
}
