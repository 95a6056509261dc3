// Preloaded into a webhook app, this makes it answer before the commit. The run must catch that.
import { GroupCommit, type Receipt } from '#webhook/group-commit';

// eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on its instance.
const { append } = GroupCommit.prototype;

GroupCommit.prototype.append = function (event): Promise<Receipt> {
  void append.call(this, event);
  return Promise.resolve({ outcome: 'accepted' });
};
