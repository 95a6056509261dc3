import { Get } from '@nestjs/common';
import { Operations } from '../../operation/operations.js';
import { AdminRoutes, Describe, Input } from '../../operation/routes.js';
import { Matches, Search, SearchInput } from './search.query.js';

@AdminRoutes()
export class SearchController {
  constructor(private readonly operations: Operations) {}

  @Get('search')
  @Describe('What has this id, email or invoice number, or a name that starts so', Matches)
  search(@Input() input: SearchInput): Promise<Matches> {
    return this.operations.run(new Search(input));
  }
}
