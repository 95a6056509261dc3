import { Injectable } from '@nestjs/common';
import { type Command, CommandBus, Query, QueryBus } from '@nestjs/cqrs';

export type Operation<Result> = Command<Result> | Query<Result>;

/** Runs a command or a query, so that a caller need not know which bus it belongs to. */
@Injectable()
export class Operations {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  run<Result>(operation: Operation<Result>): Promise<Result> {
    return operation instanceof Query
      ? this.queries.execute(operation)
      : this.commands.execute(operation);
  }
}
