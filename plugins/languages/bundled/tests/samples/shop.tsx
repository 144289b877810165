import { memo } from 'react';
// A row.
export const Row = <T,>({ item }: Props<T>) => <li title="a">Item {format(item)}<Icon /></li>;
export const Fast = memo(function Slow() {
  return null;
});
