import type { Advanced } from '../../simulator/control/contract';
import { printTable } from '../print';

export function printHappenings({ happened, unlisted, now, nextChange }: Advanced): void {
  if (happened.length > 0) {
    printTable(
      ['TIME', 'VM', 'EVENT', 'DETAIL'],
      happened.map(({ time, name, kind, message }) => [time, name, kind, message]),
    );
  }
  if (unlisted > 0) console.log(`… and ${unlisted} more.`);
  const ahead = nextChange ? `The next change is at ${nextChange}.` : 'Nothing is pending.';
  console.log(`The simulated time is ${now}. ${ahead}`);
}
